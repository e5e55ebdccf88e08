import type { TenantKeys } from "../../../shared/base/crypto.ts";
import { ChainWalk } from "../../../shared/features/audit/chain.ts";
import { type AuditRecord, isChange } from "../../../shared/features/audit/entry.ts";
import type { CallRecord } from "../../../shared/features/audit/record.ts";
import type { ShardName } from "./client.ts";
import { Collector } from "./collector.ts";
import { Log, type NewRecord, type Row, recordIn } from "./log.ts";
import { Overflow } from "./overflow.ts";
import { type Placed, SearchIndex } from "./search-index.ts";
import { type Counted, Totals } from "./totals.ts";

/** The most that a query may have to digest before it can answer. */
const MAX_UNDIGESTED_RECORDS = 2000;

/**
 * A shard's storage. Appending only extends the chain. The index and the totals are brought up to date from it later,
 * in bulk, and always before they are read.
 */
export class Shard {
  readonly name: ShardName;
  readonly log: Log;
  readonly index: SearchIndex;
  readonly totals: Totals;
  readonly overflow: Overflow;
  readonly collector: Collector;
  readonly #storage: DurableObjectStorage;
  /** The request ids in `held_v1`, so that most batches need not look there. */
  readonly #held: Set<string>;

  constructor(storage: DurableObjectStorage, name: ShardName, keys: TenantKeys) {
    this.name = name;
    this.log = new Log(storage, name, keys);
    this.index = new SearchIndex(storage.sql, this.log);
    this.totals = new Totals(storage.sql);
    this.overflow = new Overflow(storage);
    this.collector = new Collector(storage.kv, this);
    this.#storage = storage;
    storage.sql.exec("CREATE TABLE IF NOT EXISTS held_v1 (requestId PRIMARY KEY, at, json) WITHOUT ROWID");
    const held = storage.sql.exec<{ requestId: string }>("SELECT requestId FROM held_v1");
    this.#held = new Set(Array.from(held, ({ requestId }) => requestId));
  }

  get #digested(): number {
    return this.#storage.kv.get<number>("digested") ?? 0;
  }

  /** When the latest call began of which it has anything. */
  newestAt(): number {
    const { last } = this.#storage.sql.exec<{ last: number | null }>("SELECT max(at) AS last FROM held_v1").one();
    return Math.max(last ?? 0, this.log.newestAt());
  }

  hold({ requestId, at, json }: NewRecord): void {
    this.#storage.sql.exec("INSERT OR REPLACE INTO held_v1 VALUES (?, ?, ?)", requestId, at, json);
    this.#held.add(requestId);
  }

  /** Whoever reads the log must see every disclosure, also of calls that are still open or were cut short by a crash. */
  appendHeld(): void {
    for (const requestId of [...this.#held]) {
      const query = "SELECT at, json FROM held_v1 WHERE requestId = ?";
      const [row] = this.#storage.sql.exec<{ at: number; json: string }>(query, requestId).toArray();
      this.#storage.transactionSync(() => this.log.append([{ requestId, ...row, isCopy: true }]));
      this.#release(requestId);
    }
  }

  #release(requestId: string): void {
    if (this.#held.delete(requestId)) this.#storage.sql.exec("DELETE FROM held_v1 WHERE requestId = ?", requestId);
  }

  append(records: readonly NewRecord[]): void {
    // Copies go last, so that the index knows every record that they might yield to.
    const copies = records.filter(({ isCopy }) => isCopy);
    const own = records.filter(({ isCopy }) => !isCopy);
    const head = this.#storage.transactionSync(() => this.log.append(own));
    for (const { requestId } of own) this.#release(requestId);
    if (head.seq - this.#digested >= MAX_UNDIGESTED_RECORDS) this.digest();
    const unmatched = copies.filter((copy) => !this.log.hasAtItsTime(copy));
    if (unmatched.length === 0) return;
    this.digest();
    const needed = unmatched.filter(({ requestId }) => !this.index.hasRequest(requestId));
    this.#storage.transactionSync(() => this.log.append(needed));
  }

  digest(): void {
    for (let rows = this.log.after(this.#digested); rows.length > 0; rows = this.log.after(this.#digested)) {
      this.#storage.transactionSync(() => {
        const placed = readable(rows);
        this.index.add(placed);
        this.totals.add(placed.flatMap((entry) => this.#counted(entry)));
        this.#storage.kv.put("digested", rows[rows.length - 1].seq);
      });
    }
  }

  #counted({ record, replaces }: Placed & Row): Counted[] {
    if (isChange(record)) return [];
    const copies = replaces === null ? [] : readable(this.log.after(replaces - 1, replaces));
    return [...copies.map((copy): Counted => ({ record: copy.record as CallRecord, sign: -1 })), { record, sign: 1 }];
  }

  /** Removes one page of records from before the cutoff, and says whether it found any. */
  trim(cutoff: number): boolean {
    const { start } = this.log.ends();
    const page = this.log.after(start.seq, this.#digested);
    // The time is read from the record, which the chain covers, so no edit can make it expire early unnoticed.
    const kept = page.findIndex((row) => (recordIn(row)?.at ?? 0) >= cutoff);
    const expired = kept < 0 ? page : page.slice(0, kept);
    if (expired.length === 0) return false;
    const walk = new ChainWalk(this.name.shard, start);
    for (const row of expired) walk.step(row, row.json);
    this.#storage.transactionSync(() => {
      this.index.remove(readable(expired));
      this.log.trim(walk.last, walk.problems.length > 0);
    });
    return true;
  }
}

const readable = (rows: readonly Row[]): (Row & Placed)[] =>
  rows.flatMap((row) => {
    const record: AuditRecord | undefined = recordIn(row);
    return record ? { ...row, record } : [];
  });
