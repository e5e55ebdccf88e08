import { DurableObject } from "cloudflare:workers";
import { seal, type TenantKeys, unseal } from "../../shared/base/crypto.ts";
import type { KeptValue } from "../../shared/decide/settle.ts";
import { type Consent, type Consents, withConsent } from "../../shared/features/evidence/book.ts";
import type { Units } from "../../shared/policy/price.ts";
import type { Env } from "../env.ts";

export interface Reservation {
  /** The same again is a retry, and is not charged twice. */
  id: string;
  cost: Units;
  /** A reviewer has granted it, so it may exceed the limit. */
  granted: boolean;
  dryRun: boolean;
  limit: Units;
  periodSeconds: number;
}

const SCHEMA_VERSION = 1;
const SCHEMA = `
  CREATE TABLE IF NOT EXISTS format (version INTEGER PRIMARY KEY);
  INSERT OR IGNORE INTO format VALUES (${SCHEMA_VERSION});
  CREATE TABLE IF NOT EXISTS charges (id TEXT PRIMARY KEY, at INTEGER NOT NULL, cost INTEGER NOT NULL) WITHOUT ROWID;
  CREATE INDEX IF NOT EXISTS charges_by_time ON charges (at);
  CREATE TABLE IF NOT EXISTS vault (placeholder TEXT PRIMARY KEY, sealed BLOB NOT NULL) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS watchers (ref TEXT PRIMARY KEY) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS consents (id INTEGER PRIMARY KEY, sealed BLOB NOT NULL);
  CREATE TABLE IF NOT EXISTS sessions (ref TEXT PRIMARY KEY) WITHOUT ROWID;`;

/** One end user across sessions: their rolling budget, the values in their memory, and which sessions are theirs. */
export class SubjectObject extends DurableObject<Env> {
  #hasTables: boolean | undefined;
  /** The sum of the stored charges, so that a call need not read them all. */
  #charged: Units | undefined;

  /** A subject that was never written has no tables, and asking about it leaves no database behind. */
  #query<Row extends Record<string, SqlStorageValue>>(query: string, ...bindings: SqlStorageValue[]): Row[] {
    const { sql } = this.ctx.storage;
    this.#hasTables ??= sql.exec("SELECT 1 FROM sqlite_master WHERE name = 'format'").toArray().length > 0;
    return this.#hasTables ? sql.exec<Row>(query, ...bindings).toArray() : [];
  }

  #write(query: string, ...bindings: SqlStorageValue[]): void {
    if (!this.#hasTables) this.ctx.storage.sql.exec(SCHEMA);
    this.#hasTables = true;
    this.ctx.storage.sql.exec(query, ...bindings);
  }

  spent(periodSeconds: number): Units {
    const since = Date.now() - periodSeconds * 1000;
    return (
      this.#query<{ total: number }>("SELECT total(cost) AS total FROM charges WHERE at > ?", since)[0]?.total ?? 0
    );
  }

  /** Charges the budget. If that has too little left, it charges nothing and says how much. */
  reserve({ id, cost, granted, dryRun, limit, periodSeconds }: Reservation): Units | undefined {
    const now = Date.now();
    const lapsed = this.#query<{ cost: Units }>(
      "DELETE FROM charges WHERE at <= ? RETURNING cost",
      now - periodSeconds * 1000,
    );
    this.#charged =
      this.#charged === undefined
        ? this.spent(periodSeconds)
        : lapsed.reduce((sum, row) => sum - row.cost, this.#charged);
    if (this.#query("SELECT 1 FROM charges WHERE id = ?", id).length > 0) return undefined;
    const left = Math.max(0, limit - this.#charged);
    if (cost > left && !granted) return left;
    if (dryRun) return undefined;
    this.#write("INSERT INTO charges VALUES (?, ?, ?)", id, now, cost);
    this.#charged += cost;
    return undefined;
  }

  recall(keys: TenantKeys, placeholders: string[]): KeptValue[] {
    const query = "SELECT * FROM vault WHERE placeholder IN (SELECT value FROM json_each(?))";
    return this.#query<{ placeholder: string; sealed: ArrayBuffer }>(query, JSON.stringify(placeholders)).map(
      ({ placeholder, sealed }) => JSON.parse(unseal(keys.sealing, this.#labelOf(placeholder), new Uint8Array(sealed))),
    );
  }

  keep(keys: TenantKeys, values: KeptValue[]): void {
    const before = this.recall(
      keys,
      values.map(({ entry }) => entry.placeholder),
    );
    const ownersBefore = new Map(before.map(({ entry, owners }) => [entry.placeholder, owners]));
    for (const { entry, owners } of values) {
      const known = ownersBefore.get(entry.placeholder);
      if (known && owners.every((owner) => known.includes(owner))) continue;
      const kept: KeptValue = { entry, owners: [...new Set([...(known ?? []), ...owners])] };
      const sealed = seal(keys.sealing, this.#labelOf(entry.placeholder), JSON.stringify(kept));
      this.#write("INSERT OR REPLACE INTO vault VALUES (?, ?)", entry.placeholder, new Uint8Array(sealed).buffer);
    }
  }

  join(session: string): void {
    this.#write("INSERT OR IGNORE INTO sessions VALUES (?)", session);
  }

  leave(session: string): void {
    this.#query("DELETE FROM sessions WHERE ref = ?", session);
  }

  sessions(): string[] {
    return this.#query<{ ref: string }>("SELECT ref FROM sessions").map(({ ref }) => ref);
  }

  /** Notes a session that has evidence about this subject, whoever's session it is. */
  watch(keys: TenantKeys, session: string): Consents {
    this.#write("INSERT OR IGNORE INTO watchers VALUES (?)", session);
    return this.consents(keys);
  }

  unwatch(sessions: string[]): void {
    this.#query("DELETE FROM watchers WHERE ref IN (SELECT value FROM json_each(?))", JSON.stringify(sessions));
  }

  watchers(): string[] {
    return this.#query<{ ref: string }>("SELECT ref FROM watchers").map(({ ref }) => ref);
  }

  consents(keys: TenantKeys): Consents {
    const [row] = this.#query<{ sealed: ArrayBuffer }>("SELECT sealed FROM consents");
    return row
      ? JSON.parse(unseal(keys.sealing, this.#labelOf("consents"), new Uint8Array(row.sealed)))
      : { consents: [], version: 0 };
  }

  consent(keys: TenantKeys, consent: Consent): Consents {
    const all = withConsent(this.consents(keys), consent);
    const sealed = seal(keys.sealing, this.#labelOf("consents"), JSON.stringify(all));
    this.#write("INSERT OR REPLACE INTO consents VALUES (1, ?)", new Uint8Array(sealed).buffer);
    return all;
  }

  keptValues(): number {
    return this.#query<{ count: number }>("SELECT count(*) AS count FROM vault")[0]?.count ?? 0;
  }

  async erase(): Promise<void> {
    this.#hasTables = false;
    this.#charged = undefined;
    await this.ctx.storage.deleteAll();
  }

  #labelOf(placeholder: string): string {
    return `subject ${this.ctx.id} ${placeholder}`;
  }
}
