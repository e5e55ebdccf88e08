import type { TenantKeys } from "../../../shared/base/crypto.ts";
import {
  CHAIN_FORMAT,
  type ChainEnds,
  isSigned,
  type Link,
  nextLink,
  ORIGIN,
  signEnds,
} from "../../../shared/features/audit/chain.ts";
import { type AuditRecord, isChange, SHARD_COUNT, storedIdOf } from "../../../shared/features/audit/entry.ts";
import { type ShardName, spread } from "./client.ts";

/**
 * A record's position is its time in these parts of a millisecond, and no two of a tenant's records share one. So one
 * number orders records over all shards, bounds a period and serves as a cursor.
 */
export const POSITIONS_PER_MS = 1024;

export interface NewRecord {
  /** As `storedIdOf` gives it. */
  requestId: string;
  at: number;
  /** Made while the call was under way, in case its final record is never written. */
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

/** Pages are bounded in characters, so that no reader's memory depends on the size of records. */
const PAGE_CHARS = 1_000_000;
/** A cursor left half read would hold the database open, so a page is read in small whole queries. */
const ROWS_PER_QUERY = 16;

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
    const [head] = this.#sql.exec<Row>("SELECT seq, hash FROM records_v1 ORDER BY seq DESC LIMIT 1").toArray();
    const start = head ? (stored?.start ?? ORIGIN) : ORIGIN;
    const forged = Boolean(stored ?? head);
    return signEnds(this.#keys, { format: CHAIN_FORMAT, tenant, shard, start, head: head ?? ORIGIN, forged });
  }

  append(records: readonly NewRecord[]): Link {
    const ends = this.ends();
    let { head } = ends;
    for (const record of records) {
      const place = this.#placeFor(record);
      if (!place) continue;
      head = nextLink(head, record.json);
      // Only a row that Weir did not write can be in the way.
      const insert = "INSERT OR REPLACE INTO records_v1 VALUES (?, ?, ?, ?, ?)";
      this.#sql.exec(insert, head.seq, place.position, head.hash, record.json, place.replaces);
    }
    if (head !== ends.head) this.#store.put("ends", signEnds(this.#keys, { ...ends, head }));
    return head;
  }

  hasAtItsTime(record: NewRecord): boolean {
    return !this.#placeFor(record);
  }

  /** A record always tries the same positions, so it meets its own earlier delivery, if there was one. */
  #placeFor({ requestId, at, isCopy, json }: NewRecord): Pick<Row, "position" | "replaces"> | undefined {
    const offset = ((spread(requestId) >>> 8) * SHARD_COUNT + this.#name.shard) % POSITIONS_PER_MS;
    let replaces: number | null = null;
    for (let position = Math.floor(at) * POSITIONS_PER_MS + offset; ; position += SHARD_COUNT) {
      const row = this.at(position);
      if (!row) return { position, replaces };
      const other = recordIn(row);
      if (!other || storedIdOf(other) !== requestId) continue;
      if (isChange(other) || other.outcome !== "unknown") return undefined;
      // A record only grows, so a longer copy is a later one, made when its call disclosed more.
      if (isCopy && json.length <= row.json.length) return undefined;
      replaces = row.seq;
    }
  }

  /** Whether this is a copy whose call's final record, or a later copy, has come since. That takes one of the next positions. */
  isReplaced(row: Row): boolean {
    if (!row.json.includes('"outcome":"unknown"')) return false;
    for (let next = this.at(row.position + SHARD_COUNT); next; next = this.at(next.position + SHARD_COUNT)) {
      if (next.replaces === row.seq) return true;
    }
    return false;
  }

  /** When the first record in the chain was made. */
  oldestAt(): number | undefined {
    const [row] = this.#sql.exec<Row>("SELECT position FROM records_v1 ORDER BY seq LIMIT 1").toArray();
    return row && Math.floor(row.position / POSITIONS_PER_MS);
  }

  /** When the latest call on record began. */
  newestAt(): number {
    const { last } = this.#sql.exec<{ last: number | null }>("SELECT max(position) AS last FROM records_v1").one();
    return Math.floor((last ?? 0) / POSITIONS_PER_MS);
  }

  /** The next rows of the chain; none at its end. */
  after(seq: number, upTo = Number.MAX_SAFE_INTEGER): Row[] {
    const query = "SELECT * FROM records_v1 WHERE seq > ? AND seq <= ? ORDER BY seq LIMIT ?";
    const page: Row[] = [];
    for (let chars = 0; chars < PAGE_CHARS; ) {
      const rows = this.#sql.exec<Row>(query, page.at(-1)?.seq ?? seq, upTo, ROWS_PER_QUERY).toArray();
      page.push(...rows);
      if (rows.length < ROWS_PER_QUERY) break;
      for (const { json } of rows) chars += json.length;
    }
    return page;
  }

  at(position: number): Row | undefined {
    return this.#sql.exec<Row>("SELECT * FROM records_v1 WHERE position = ?", position).toArray()[0];
  }

  /** Whether the chain still runs through a link that was seen earlier. */
  holds({ seq, hash }: Link): boolean {
    const { start } = this.ends();
    return seq < start.seq || (seq === start.seq ? start : this.after(seq - 1, seq)[0])?.hash === hash;
  }

  /** Removes everything up to a link, which becomes the signed start. Damage among it stays on record. */
  trim({ seq, hash }: Link, wasDamaged: boolean): void {
    const ends = this.ends();
    this.#store.put("ends", signEnds(this.#keys, { ...ends, start: { seq, hash }, forged: ends.forged || wasDamaged }));
    this.#sql.exec("DELETE FROM records_v1 WHERE seq <= ?", seq);
  }
}

/** A damaged row is for verification to report. It must not stop the log. */
export function recordIn({ json }: Pick<Row, "json">): AuditRecord | undefined {
  try {
    const record: AuditRecord = JSON.parse(json);
    return Number.isFinite(record.at) && (isChange(record) || Array.isArray(record.findings)) ? record : undefined;
  } catch {
    return undefined;
  }
}
