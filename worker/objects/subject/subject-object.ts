import { DurableObject } from "cloudflare:workers";
import type { SubjectView } from "../../../shared/api/sessions.ts";
import { seal, type TenantKeys, unseal } from "../../../shared/base/crypto.ts";
import type { KeptValue } from "../../../shared/decide/settle.ts";
import { type Consent, type Consents, withConsent } from "../../../shared/features/evidence/consent.ts";
import { type Description, describe } from "../../../shared/features/evidence/describe.ts";
import type { Cursor, PieceNote } from "../../../shared/features/evidence/piece-set.ts";
import type { Units } from "../../../shared/policy/price.ts";
import type { Env } from "../../platform/env.ts";
import { returnErrors } from "../../platform/rpc.ts";
import { Turns } from "../../platform/turns.ts";
import { hasTable } from "../fleet/tables.ts";
import type { Stashed } from "../stash/client.ts";
import { StashList } from "../stash/stash-list.ts";
import { EvidenceTable, type EvidenceUpdate, type SharedNote } from "./evidence.ts";

interface Charge {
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
interface ListedSessions {
  own: string[];
  /** Those with evidence about the subject, whoever's they are. */
  watching: string[];
}

interface Followed extends EvidenceUpdate {
  consents: Consents;
  /** Sessions whose evidence has to be fetched first. */
  unshared: string[];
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
  readonly #evidence = new EvidenceTable(this.ctx);
  readonly #stashTurns = new Turns();

  /** A subject that was never written has no tables, and asking about it leaves no database behind. */
  #query<Row extends Record<string, SqlStorageValue>>(query: string, ...bindings: SqlStorageValue[]): Row[] {
    const { sql } = this.ctx.storage;
    this.#hasTables ??= hasTable(sql, "format");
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

  /** Lists a session as the subject's own, and gives it what there is of evidence. A dry run has no session. */
  join(session: string | undefined, keys: TenantKeys, cursor?: Cursor): Followed | undefined {
    if (session !== undefined) this.#join(session);
    if (!this.#hasEvidence()) return undefined;
    if (session !== undefined) {
      this.#watch(session);
      this.#evidence.note(session, "pulled", this.#evidence.latest);
    }
    const unshared = this.#evidence.unshared(this.#refs("watchers"));
    return { ...this.#evidence.since(keys.sealing, cursor), consents: this.#consents(keys), unshared };
  }

  #join(session: string): void {
    this.#write("INSERT OR IGNORE INTO sessions VALUES (?)", session);
  }

  leave(session: string): void {
    this.#query("DELETE FROM sessions WHERE ref = ?", session);
    if (this.#query("SELECT 1 FROM watchers WHERE ref = ?", session).length === 0) this.#evidence.forget(session);
  }

  view(periodSeconds: number): Omit<SubjectView, "ref" | "budget"> & { spent: Units } {
    const keptValues = this.#query<{ count: number }>("SELECT count(*) AS count FROM vault")[0]?.count ?? 0;
    const others = this.#query<{ ref: string }>("SELECT ref FROM watchers EXCEPT SELECT ref FROM sessions");
    return {
      sessions: this.#refs("sessions"),
      otherSessions: others.map(({ ref }) => ref),
      keptValues,
      droppedEvidence: this.#evidence.dropped,
      stashes: this.#stashes.count(),
      spent: this.#spent(periodSeconds),
    };
  }

  #refs(table: "sessions" | "watchers"): string[] {
    return this.#query<{ ref: string }>(`SELECT ref FROM ${table}`).map(({ ref }) => ref);
  }

  hasEvidence(): boolean {
    return this.#hasEvidence();
  }

  #hasEvidence(): boolean {
    return (
      this.#query("SELECT 1 FROM watchers LIMIT 1").length > 0 || (this.#hasTables === true && this.#evidence.exists)
    );
  }

  /** Takes evidence from a session, whoever's it is. `isAll` says that it has no more. Own sessions that are `untold` must hear of it. */
  addEvidence(
    keys: TenantKeys,
    session: string,
    notes: SharedNote[],
    isAll: boolean,
  ): { consents: Consents; untold: string[]; upTo: number; dropped: number } {
    this.#watch(session);
    if (isAll) this.#evidence.note(session, "shared", 1);
    const dropped = this.#evidence.add(keys.sealing, notes);
    const others = notes.length > 0 ? this.#refs("sessions").filter((ref) => ref !== session) : [];
    return {
      consents: this.#consents(keys),
      untold: this.#evidence.untold(others),
      upTo: this.#evidence.latest,
      dropped,
    };
  }

  noteTold(sessions: string[], upTo: number): void {
    for (const session of this.#evidence.exists ? sessions : []) this.#evidence.note(session, "told", upTo);
  }

  listEvidence(keys: TenantKeys): Description[] {
    const { consents } = this.#consents(keys);
    return this.#evidence.since(keys.sealing).notes.flatMap(([, json]) => {
      const note: PieceNote = JSON.parse(json);
      return note.kind === "piece" && !note.piece.from ? [describe(note.piece, consents)] : [];
    });
  }

  /** Notes a session that has evidence about this subject, and so has to hear of their consents. */
  #watch(session: string): void {
    if (this.#query("SELECT 1 FROM watchers WHERE ref = ?", session).length > 0) return;
    this.#write("INSERT INTO watchers VALUES (?)", session);
    this.#evidence.note(session, "shared", 1);
  }

  unwatch(session: string): void {
    this.#query("DELETE FROM watchers WHERE ref = ?", session);
    this.#evidence.forget(session);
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
      this.#evidence.erase();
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
