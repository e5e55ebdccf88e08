import { Buffer } from "node:buffer";
import { seal, unseal } from "../../shared/base/crypto.ts";
import type { Change } from "../../shared/decide/state.ts";
import type { CallRecord } from "../../shared/features/audit/record.ts";

/** Under the 2 MB of a stored value. */
const PART_BYTES = 1_500_000;
const PREFIX = "call:";

/** One call: what it added to the session, sealed, and its audit record until that has been passed on. */
interface Row {
  at: number;
  changes?: Uint8Array;
  /** The sealed changes go on in the next row. */
  continued?: true;
  record?: CallRecord;
}

const keyOf = (sequence: number): string => `${PREFIX}${`${sequence}`.padStart(12, "0")}`;

/** A session's storage. A call costs one row, however much it learns, and waking up replays the rows. */
export class Journal {
  /** When the last call that still has a row was made. */
  lastAt = 0;
  readonly #storage: DurableObjectStorage;
  readonly #label: string;
  #next = 0;

  /** `label` ties the sealed rows to this session. */
  constructor(storage: DurableObjectStorage, label: string) {
    this.#storage = storage;
    this.#label = label;
    for (const [key, row] of storage.kv.list<Row>({ prefix: PREFIX, reverse: true, limit: 1 })) {
      this.#next = Number(key.slice(PREFIX.length)) + 1;
      this.lastAt = row.at;
    }
  }

  *changes(sealingKey: string): Generator<Change> {
    const parts: Uint8Array[] = [];
    for (const [, { changes, continued }] of this.#storage.kv.list<Row>({ prefix: PREFIX })) {
      if (changes) parts.push(changes);
      if (changes && !continued) yield* JSON.parse(unseal(sealingKey, this.#label, Buffer.concat(parts.splice(0))));
    }
  }

  append(sealingKey: string, changes: readonly Change[], record: CallRecord | undefined): void {
    const at = Date.now();
    const sealed = changes.length > 0 ? seal(sealingKey, this.#label, JSON.stringify(changes)) : undefined;
    const rows: Row[] = [];
    for (let start = 0; start < (sealed?.length ?? 0); start += PART_BYTES) {
      // A copy, since a view would be stored with all of its buffer.
      rows.push({ at, changes: new Uint8Array(sealed?.subarray(start, start + PART_BYTES) ?? []), continued: true });
    }
    rows.push({ at, changes: rows.pop()?.changes, record });
    const write = (): void => {
      for (const [index, row] of rows.entries()) this.#storage.kv.put(keyOf(this.#next + index), row);
    };
    if (rows.length > 1) this.#storage.transactionSync(write);
    else write();
    this.#next += rows.length;
    this.lastAt = at;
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
    if (changes || key === keyOf(this.#next - 1)) this.#storage.kv.put(key, { at, changes });
    else this.#storage.kv.delete(key);
  }
}
