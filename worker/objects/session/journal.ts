import type { Change } from "../../../shared/decide/state.ts";
import { partsOf } from "../../../shared/features/audit/parts.ts";
import type { CallRecord } from "../../../shared/features/audit/record.ts";
import { makeRoom } from "../../platform/memory.ts";
import { openParts, rowKey, rowNumber, type SealedPart, sealParts } from "../../platform/sealed-rows.ts";

const PREFIX = "call:";
/** A large call is sealed a slice at a time, so that neither writing nor replaying it holds all of it as text. */
const CHARS_PER_SEAL = 300_000;
/** The session that the rows come to, and the text of the longest on its way there. */
const MEMORY_PER_STORED_BYTE = 3;

/** One call: what it added to the session, sealed, and its audit record until that has been passed on. */
interface Row {
  at: number;
  changes?: Uint8Array;
  /** The sealed changes go on in the next row. */
  continued?: true;
  record?: CallRecord;
}

/** Lists of changes as JSON. A long change has a list to itself. */
function* slicesOf(changes: readonly Change[]): Generator<string> {
  const slice: string[] = [];
  let chars = 0;
  for (const change of changes) {
    const json = JSON.stringify(change);
    if (slice.length > 0 && chars + json.length > CHARS_PER_SEAL) {
      yield `[${slice.splice(0).join()}]`;
      chars = 0;
    }
    chars += json.length;
    slice.push(json);
  }
  if (slice.length > 0) yield `[${slice.splice(0).join()}]`;
}

/** A session's storage. A usual call costs one row, whatever it learns, and waking up replays the rows. */
export class Journal {
  /** When the last call that still has a row was made. */
  lastAt = 0;
  readonly #storage: DurableObjectStorage;
  readonly #label: string;
  #next = 0;

  constructor({ storage, id }: DurableObjectState) {
    this.#storage = storage;
    // It ties the sealed rows to this session.
    this.#label = `session ${id}`;
    for (const [key, row] of storage.kv.list<Row>({ prefix: PREFIX, reverse: true, limit: 1 })) {
      this.#next = rowNumber(key) + 1;
      this.lastAt = row.at;
    }
  }

  *changes(sealingKey: string): Generator<Change> {
    for (const json of openParts(sealingKey, this.#label, this.#parts())) yield* JSON.parse(json);
  }

  *#parts(): Generator<SealedPart> {
    let bytes = 0;
    for (const [, { changes, continued = false }] of this.#storage.kv.list<Row>({ prefix: PREFIX })) {
      if (!changes) continue;
      bytes += changes.length;
      makeRoom(bytes * MEMORY_PER_STORED_BYTE);
      yield { sealed: changes, continued };
    }
  }

  append(sealingKey: string, changes: readonly Change[], record: CallRecord | undefined): void {
    const at = Date.now();
    const rows: Row[] = [];
    for (const json of slicesOf(changes)) {
      for (const { sealed, continued } of sealParts(sealingKey, this.#label, json)) {
        rows.push({ at, changes: sealed, continued: continued || undefined });
      }
    }
    const [first, ...further] = record ? partsOf(record) : [];
    rows.push({ at, changes: rows.pop()?.changes, record: first });
    for (const part of further) rows.push({ at, record: part });
    const write = (): void => {
      for (const [index, row] of rows.entries()) this.#storage.kv.put(rowKey(PREFIX, this.#next + index), row);
    };
    if (rows.length > 1) this.#storage.transactionSync(write);
    else write();
    this.#next += rows.length;
    this.lastAt = at;
  }

  /** Changes what is stored, all at once. No change may grow, so that each slice fits the rows that it had. */
  rewrite(sealingKey: string, rewritten: (change: Change) => Change): void {
    const { kv } = this.#storage;
    const keys = Array.from(kv.list<Row>({ prefix: PREFIX }), ([key, { changes }]) => (changes ? [key] : [])).flat();
    const rows: [key: string, row: Row][] = [];
    this.#storage.transactionSync(() => {
      for (const key of keys) {
        const last = kv.get<Row>(key) as Row;
        rows.push([key, last]);
        if (last.continued) continue;
        const slice = rows.splice(0);
        const stored = slice.map(([, row]) => ({ sealed: row.changes as Uint8Array, continued: row !== last }));
        const [before] = openParts(sealingKey, this.#label, stored);
        const after = JSON.stringify(JSON.parse(before).map(rewritten));
        if (after === before) continue;
        const parts = [...sealParts(sealingKey, this.#label, after)];
        if (parts.length > slice.length) throw new Error("A rewritten slice of the journal has outgrown its rows");
        for (const [index, [key, row]] of slice.entries())
          kv.put<Row>(key, { ...row, changes: parts[index]?.sealed, continued: parts[index]?.continued || undefined });
      }
    });
  }

  /** The oldest audit records that have not been passed on, from `start`. */
  records(start: string | undefined, limit: number): { key: string; record: CallRecord }[] {
    const found: { key: string; record: CallRecord }[] = [];
    for (const [key, { record }] of this.#storage.kv.list<Row>({ prefix: PREFIX, start })) {
      if (record && found.push({ key, record }) === limit) break;
    }
    return found;
  }

  /** Takes a record out of its row. The last row stays, because it numbers the next and dates the session. */
  release(key: string): void {
    const { at, changes } = this.#storage.kv.get<Row>(key) ?? {};
    if (changes || key === rowKey(PREFIX, this.#next - 1)) this.#storage.kv.put(key, { at, changes });
    else this.#storage.kv.delete(key);
  }
}
