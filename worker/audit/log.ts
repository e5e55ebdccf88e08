import {
  CHAIN_FORMAT,
  type ChainEnds,
  isSigned,
  type Link,
  nextLink,
  ORIGIN,
  signEnds,
} from "../../shared/audit/chain.ts";
import { SHARD_COUNT } from "../../shared/audit/entry.ts";
import type { CallRecord } from "../../shared/audit/record.ts";
import type { TenantKeys } from "../../shared/crypto/keyring.ts";
import { type ShardName, spread } from "./shards.ts";

/**
 * A record's position is its time in these parts of a millisecond, and no two of a tenant's records share one. So one
 * number orders records over all shards, bounds a period and serves as a cursor.
 */
export const POSITIONS_PER_MS = 1024;

export interface NewRecord {
  requestId: string;
  at: number;
  /** A session's stand-in for a record that may never have been written. */
  isCopy: boolean;
  json: string;
}

export type Row = {
  seq: number;
  position: number;
  hash: string;
  json: string;
  /** The copy that this record came after, and replaces in the totals. */
  replaces: number | null;
};

/** Takes rows until they hold `maxChars`, so that no reader's memory depends on the size of records. */
export function take<T extends { json: string }>(rows: Iterable<T>, maxChars: number): T[] {
  const taken: T[] = [];
  let chars = 0;
  for (const row of rows) {
    taken.push(row);
    chars += row.json.length;
    if (chars >= maxChars) break;
  }
  return taken;
}

const PAGE_CHARS = 1_000_000;

/** One shard's chain of records. */
export class Log {
  readonly #sql: SqlStorage;
  readonly #store: SyncKvStorage;
  readonly #name: ShardName;
  readonly #keys: TenantKeys;

  constructor(storage: DurableObjectStorage, name: ShardName, keys: TenantKeys) {
    this.#sql = storage.sql;
    this.#store = storage.kv;
    this.#name = name;
    this.#keys = keys;
    this.#sql.exec(`CREATE TABLE IF NOT EXISTS records_v1
      (seq INTEGER PRIMARY KEY, position INTEGER UNIQUE, hash, json, replaces)`);
  }

  /** Ends that fail their signature are never signed again as they are: logging goes on, marked for good. */
  ends(): ChainEnds {
    const stored = this.#store.get<ChainEnds>("ends");
    const { tenant, shard } = this.#name;
    if (stored?.tenant === tenant && stored.shard === shard && isSigned(this.#keys, stored)) return stored;
    const [head] = this.#sql.exec<Row>("SELECT seq, hash FROM records_v1 ORDER BY seq DESC LIMIT 1");
    const start = head ? (stored?.start ?? ORIGIN) : ORIGIN;
    const forged = Boolean(stored ?? head);
    return signEnds(this.#keys, { format: CHAIN_FORMAT, tenant, shard, start, head: head ?? ORIGIN, forged });
  }

  append(records: readonly NewRecord[], hasRequest: (requestId: string) => boolean): Link {
    const ends = this.ends();
    let { head } = ends;
    for (const record of records) {
      const place = this.#placeFor(record);
      if (!place || (record.isCopy && hasRequest(record.requestId))) continue;
      head = nextLink(head, record.json);
      // Only a row that Weir did not write can be in the way.
      const insert = "INSERT OR REPLACE INTO records_v1 VALUES (?, ?, ?, ?, ?)";
      this.#sql.exec(insert, head.seq, place.position, head.hash, record.json, place.replaces);
    }
    if (head !== ends.head) this.#store.put("ends", signEnds(this.#keys, { ...ends, head }));
    return head;
  }

  /** A record always tries the same positions, so it meets its own earlier delivery, if there was one. */
  #placeFor({ requestId, at, isCopy }: NewRecord): Pick<Row, "position" | "replaces"> | undefined {
    const slot = ((spread(requestId) >>> 8) * SHARD_COUNT + this.#name.shard) % POSITIONS_PER_MS;
    let replaces: number | null = null;
    for (let position = Math.floor(at) * POSITIONS_PER_MS + slot; ; position += SHARD_COUNT) {
      const [row] = this.#sql.exec<Row>("SELECT seq, json FROM records_v1 WHERE position = ?", position).toArray();
      if (!row) return { position, replaces };
      const other = recordIn<CallRecord>(row);
      if (other?.requestId !== requestId) continue;
      if (isCopy || other.outcome !== "unknown") return undefined;
      replaces = row.seq;
    }
  }

  get(seq: number): Row | undefined {
    return this.#sql.exec<Row>("SELECT * FROM records_v1 WHERE seq = ?", seq).toArray()[0];
  }

  /** The next rows of the chain; none at its end. */
  after(seq: number, upTo = Number.MAX_SAFE_INTEGER): Row[] {
    const query = "SELECT * FROM records_v1 WHERE seq > ? AND seq <= ? ORDER BY seq";
    return take(this.#sql.exec<Row>(query, seq, upTo), PAGE_CHARS);
  }

  /** Whether the chain still runs through a link that was seen earlier. */
  holds({ seq, hash }: Link): boolean {
    const { start } = this.ends();
    return seq < start.seq || (seq === start.seq ? start : this.get(seq))?.hash === hash;
  }

  /** Removes everything up to a link, which becomes the signed start. */
  trim({ seq, hash }: Link): void {
    this.#store.put("ends", signEnds(this.#keys, { ...this.ends(), start: { seq, hash } }));
    this.#sql.exec("DELETE FROM records_v1 WHERE seq <= ?", seq);
  }
}

/** A damaged row is for verification to report. It must not stop the log. */
export function recordIn<T>({ json }: Pick<Row, "json">): T | undefined {
  try {
    return JSON.parse(json) ?? undefined;
  } catch {
    return undefined;
  }
}
