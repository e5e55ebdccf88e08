import { DurableObject } from "cloudflare:workers";
import { seal, type TenantKeys, unseal } from "../../../shared/base/crypto.ts";
import type { KeptValue } from "../../../shared/decide/settle.ts";
import { type Consent, type Consents, withConsent } from "../../../shared/features/evidence/book.ts";
import type { Units } from "../../../shared/policy/price.ts";
import type { Env } from "../../platform/env.ts";
import { returnErrors } from "../../platform/rpc.ts";
import { Turns } from "../../platform/turns.ts";
import type { Stashed } from "../stash/client.ts";
import { StashList } from "../stash/stash-list.ts";

export interface Charge {
  /** The same again is a retry, and is not charged twice. */
  id: string;
  cost: Units;
  /** A reviewer has granted it, so it may exceed the limit. */
  granted: boolean;
  dryRun: boolean;
  limit: Units;
  periodSeconds: number;
}

/** The sessions that hold something of a subject's. */
export interface ListedSessions {
  own: string[];
  /** Those with evidence about the subject, whoever's they are. */
  watching: string[];
}

/** An erasure that was given up stops holding back the subject's memory after this long. */
const ERASURE_MS = 60_000;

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
  static {
    returnErrors(SubjectObject);
  }

  #hasTables: boolean | undefined;
  /** The sum of the stored charges, so that a call need not read them all. */
  #charged: Units | undefined;
  #erasingUntil = 0;
  readonly #stashes = new StashList(this.ctx.storage, this.env);
  readonly #stashTurns = new Turns();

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

  #spent(periodSeconds: number): Units {
    const since = Date.now() - periodSeconds * 1000;
    return (
      this.#query<{ total: number }>("SELECT total(cost) AS total FROM charges WHERE at > ?", since)[0]?.total ?? 0
    );
  }

  /** Charges the budget. If that has too little left, it charges nothing and says how much. */
  reserve({ id, cost, granted, dryRun, limit, periodSeconds }: Charge): Units | undefined {
    const now = Date.now();
    const lapsed = this.#query<{ cost: Units }>(
      "DELETE FROM charges WHERE at <= ? RETURNING cost",
      now - periodSeconds * 1000,
    );
    this.#charged =
      this.#charged === undefined
        ? this.#spent(periodSeconds)
        : lapsed.reduce((sum, row) => sum - row.cost, this.#charged);
    if (this.#query("SELECT 1 FROM charges WHERE id = ?", id).length > 0) return undefined;
    const left = Math.max(0, limit - this.#charged);
    if (cost > left && !granted) return left;
    if (dryRun) return undefined;
    this.#write("INSERT INTO charges VALUES (?, ?, ?)", id, now, cost);
    this.#charged += cost;
    return undefined;
  }

  /** A session that is given values is listed in the same step, so that no erasure can come between the two. */
  recall(keys: TenantKeys, placeholders: string[], session?: string): KeptValue[] {
    const values = Date.now() < this.#erasingUntil ? [] : this.#values(keys, placeholders);
    if (session !== undefined && values.length > 0) this.#join(session);
    return values;
  }

  #values(keys: TenantKeys, placeholders: string[]): KeptValue[] {
    const query = "SELECT * FROM vault WHERE placeholder IN (SELECT value FROM json_each(?))";
    return this.#query<{ placeholder: string; sealed: ArrayBuffer }>(query, JSON.stringify(placeholders)).map(
      ({ placeholder, sealed }) => JSON.parse(unseal(keys.sealing, this.#labelOf(placeholder), new Uint8Array(sealed))),
    );
  }

  keep(keys: TenantKeys, values: KeptValue[]): void {
    const before = this.#values(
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
    this.#join(session);
  }

  #join(session: string): void {
    this.#write("INSERT OR IGNORE INTO sessions VALUES (?)", session);
  }

  leave(session: string): void {
    this.#query("DELETE FROM sessions WHERE ref = ?", session);
  }

  view(periodSeconds: number): { sessions: string[]; keptValues: number; spent: Units } {
    const keptValues = this.#query<{ count: number }>("SELECT count(*) AS count FROM vault")[0]?.count ?? 0;
    return { sessions: this.#refs("sessions"), keptValues, spent: this.#spent(periodSeconds) };
  }

  #refs(table: "sessions" | "watchers"): string[] {
    return this.#query<{ ref: string }>(`SELECT ref FROM ${table}`).map(({ ref }) => ref);
  }

  /** Notes a session that has evidence about this subject, whoever's session it is. */
  watch(keys: TenantKeys, session: string): Consents {
    this.#write("INSERT OR IGNORE INTO watchers VALUES (?)", session);
    return this.#consents(keys);
  }

  unwatch(session: string): void {
    this.#query("DELETE FROM watchers WHERE ref = ?", session);
  }

  consents(keys: TenantKeys): Consents {
    return this.#consents(keys);
  }

  #consents(keys: TenantKeys): Consents {
    const [row] = this.#query<{ sealed: ArrayBuffer }>("SELECT sealed FROM consents");
    return row
      ? JSON.parse(unseal(keys.sealing, this.#labelOf("consents"), new Uint8Array(row.sealed)))
      : { consents: [], version: 0 };
  }

  /** Returns the sessions that have to hear of it, too. */
  consent(keys: TenantKeys, consent: Consent): Consents & Pick<ListedSessions, "watching"> {
    const all = withConsent(this.#consents(keys), consent);
    const sealed = seal(keys.sealing, this.#labelOf("consents"), JSON.stringify(all));
    this.#write("INSERT OR REPLACE INTO consents VALUES (1, ?)", new Uint8Array(sealed).buffer);
    return { ...all, watching: this.#refs("watchers") };
  }

  stash(stashed: Stashed): Promise<void> {
    return this.#stashTurns.take(() => this.#stashes.add(stashed));
  }

  /** From here until `finishErasure`, no session is given a value of the subject's. */
  beginErasure(): ListedSessions {
    this.#erasingUntil = Date.now() + ERASURE_MS;
    return { own: this.#refs("sessions"), watching: this.#refs("watchers") };
  }

  /** A session that has been opened since the erasure began stays listed, for the next one to find. */
  finishErasure(): Promise<void> {
    return this.#stashTurns.take(async () => {
      await this.#stashes.erase();
      for (const table of ["charges", "vault", "consents"]) this.#query(`DELETE FROM ${table}`);
      this.#charged = undefined;
      this.#erasingUntil = 0;
      if (this.#refs("sessions").length + this.#refs("watchers").length > 0) return;
      this.#hasTables = false;
      await this.ctx.storage.deleteAll();
    });
  }

  #labelOf(placeholder: string): string {
    return `subject ${this.ctx.id} ${placeholder}`;
  }
}
