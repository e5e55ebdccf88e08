import { seal } from "../../../shared/base/crypto.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import type { Cursor } from "../../../shared/features/evidence/piece-set.ts";
import { openParts, partsOf } from "../../platform/sealed-rows.ts";

/** Which notes give way first when a subject is full: the highest. What an agent has registered with limits never does. */
export const YIELDS = { reply: 1, result: 0, never: -1 } as const;

/** A note on its way to its subject. The same name again is the same note. */
export interface SharedNote {
  name: string;
  json: string;
  yields: (typeof YIELDS)[keyof typeof YIELDS];
}

/** What a subject's evidence has gained since a cursor. If the epoch is another, that is all of it. */
export interface EvidenceUpdate {
  epoch: string;
  notes: [number: number, json: string][];
}

const EPOCH_KEY = "evidence-epoch:v1";
const DROPPED_KEY = "evidence-dropped:v1";
/** About 150,000 telling words. Each of the subject's sessions has to hold it in memory. */
export const MAX_SUBJECT_BYTES = 5_000_000;
/** Of the notes that never give way. The rest is room for the replies to them. */
const MAX_LASTING_BYTES = 4_000_000;

/** `derived` is one of `YIELDS`. `pulled` and `told` are numbers of notes. `shared` says that the session has no evidence that is not here. */
const SCHEMA = `
  CREATE TABLE IF NOT EXISTS evidence_v1 (
    number INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, derived INTEGER NOT NULL,
    continued INTEGER NOT NULL, sealed BLOB NOT NULL);
  CREATE INDEX IF NOT EXISTS evidence_by_name ON evidence_v1 (name);
  CREATE TABLE IF NOT EXISTS followers_v1 (
    ref TEXT PRIMARY KEY, pulled INTEGER NOT NULL DEFAULT 0, told INTEGER NOT NULL DEFAULT 0,
    shared INTEGER NOT NULL DEFAULT 0) WITHOUT ROWID;`;

type Row = { number: number; continued: number; sealed: ArrayBuffer };

/** The evidence about one subject, from all sessions, and how far each of the subject's own sessions has read it. */
export class EvidenceTable {
  readonly #storage: DurableObjectStorage;
  readonly #label: string;
  #knownBytes: number | undefined;

  constructor({ storage, id }: DurableObjectState) {
    this.#storage = storage;
    this.#label = `evidence ${id}`;
  }

  get exists(): boolean {
    return this.#storage.kv.get(EPOCH_KEY) !== undefined;
  }

  /** How many pieces have given way to newer ones. Replies are not counted. */
  get dropped(): number {
    return this.#storage.kv.get<number>(DROPPED_KEY) ?? 0;
  }

  get #bytes(): number {
    this.#knownBytes ??= this.#bytesWhere("1");
    return this.#knownBytes;
  }

  get latest(): number {
    return this.#query<{ number: number }>("SELECT max(number) AS number FROM evidence_v1")[0]?.number ?? 0;
  }

  /** Returns how many pieces have given way to these. */
  add(sealingKey: string, notes: readonly SharedNote[]): number {
    this.#open();
    const unknown = [...new Map(notes.map((note) => [note.name, note])).values()].filter(
      ({ name }) => this.#query("SELECT 1 FROM evidence_v1 WHERE name = ?", name).length === 0,
    );
    this.#requireRoom(unknown.reduce((sum, { json, yields }) => sum + (yields === YIELDS.never ? json.length : 0), 0));
    for (const { name, json, yields } of unknown) {
      for (const { sealed, continued } of partsOf(seal(sealingKey, this.#label, json))) {
        const values = [name, yields, Number(continued), sealed.buffer as ArrayBuffer];
        const before = this.#bytes;
        this.#query("INSERT INTO evidence_v1 VALUES (NULL, ?, ?, ?, ?)", ...values);
        this.#knownBytes = before + sealed.length;
      }
    }
    return this.#makeRoom();
  }

  #bytesWhere(condition: string): number {
    const query = `SELECT total(length(sealed)) AS bytes FROM evidence_v1 WHERE ${condition}`;
    return this.#query<{ bytes: number }>(query)[0].bytes;
  }

  #requireRoom(lastingBytes: number): void {
    const room = MAX_LASTING_BYTES - lastingBytes;
    if (lastingBytes === 0 || this.#bytes <= room || this.#bytesWhere(`derived = ${YIELDS.never}`) <= room) return;
    throw new Refusal(
      "too_large",
      "A subject holds about 120,000 words of registered evidence, and has no room for this. Do not use the record, or register only the part of it that you need.",
    );
  }

  #makeRoom(): number {
    // The latest stays, whatever it is, since it says how far the notes have come.
    const oldest = `SELECT name FROM evidence_v1 WHERE name != (SELECT name FROM evidence_v1 ORDER BY number DESC LIMIT 1)
      AND derived != ${YIELDS.never} ORDER BY derived DESC, number LIMIT 1`;
    const remove = `DELETE FROM evidence_v1 WHERE name = (${oldest}) RETURNING length(sealed) AS bytes, derived`;
    let dropped = 0;
    while (this.#bytes > MAX_SUBJECT_BYTES) {
      const removed = this.#query<{ bytes: number; derived: number }>(remove);
      if (removed.length === 0) break;
      for (const { bytes } of removed) this.#knownBytes = this.#bytes - bytes;
      if (removed[0].derived !== YIELDS.reply) dropped++;
    }
    if (dropped === 0) return 0;
    if (this.dropped === 0)
      console.warn("weir: a subject's evidence is full, so the oldest holds only in its own session");
    this.#storage.kv.put(DROPPED_KEY, this.dropped + dropped);
    return dropped;
  }

  since(sealingKey: string, cursor?: Cursor): EvidenceUpdate {
    const epoch = this.#storage.kv.get<string>(EPOCH_KEY) ?? "";
    const query = "SELECT number, continued, sealed FROM evidence_v1 WHERE number > ? ORDER BY number";
    const rows = this.#query<Row>(query, cursor?.epoch === epoch ? cursor.upTo : 0);
    const numbers = rows.flatMap(({ number, continued }) => (continued ? [] : [number]));
    const parts = rows.map(({ sealed, continued }) => ({ sealed: new Uint8Array(sealed), continued: continued === 1 }));
    return { epoch, notes: Array.from(openParts(sealingKey, this.#label, parts), (json, at) => [numbers[at], json]) };
  }

  note(session: string, column: "pulled" | "told" | "shared", value: number): void {
    this.#open();
    const change = `${column} = excluded.${column} WHERE ${column} < excluded.${column}`;
    this.#query(
      `INSERT INTO followers_v1 (ref, ${column}) VALUES (?, ?) ON CONFLICT DO UPDATE SET ${change}`,
      session,
      value,
    );
  }

  /** Those of some sessions that do not know that there is more to read. One that was told stays so until it reads. */
  untold(sessions: string[]): string[] {
    return this.#without(sessions, "told > pulled");
  }

  /** Those that may have evidence which release 0.1.0 left with them alone. */
  unshared(sessions: string[]): string[] {
    return this.#without(sessions, "shared = 1");
  }

  forget(session: string): void {
    this.#query("DELETE FROM followers_v1 WHERE ref = ?", session);
  }

  erase(): void {
    this.#query("DROP TABLE evidence_v1; DROP TABLE followers_v1");
    for (const key of [EPOCH_KEY, DROPPED_KEY]) this.#storage.kv.delete(key);
    this.#knownBytes = undefined;
  }

  #without(sessions: string[], condition: string): string[] {
    const rows = this.#query<{ ref: string }>(`SELECT ref FROM followers_v1 WHERE ${condition}`);
    const left = new Set(rows.map(({ ref }) => ref));
    return sessions.filter((ref) => !left.has(ref));
  }

  #open(): void {
    if (this.exists) return;
    this.#storage.sql.exec(SCHEMA);
    this.#storage.kv.put(EPOCH_KEY, crypto.randomUUID());
  }

  #query<Result extends Record<string, SqlStorageValue>>(query: string, ...bindings: SqlStorageValue[]): Result[] {
    return this.exists ? this.#storage.sql.exec<Result>(query, ...bindings).toArray() : [];
  }
}
