import { DurableObject } from "cloudflare:workers";
import type { SessionTotal } from "../../../shared/api/usage.ts";
import { type ChainEnds, type ChainProblem, ChainWalk, type Link } from "../../../shared/features/audit/chain.ts";
import { entryLine } from "../../../shared/features/audit/export.ts";
import { INTERVAL_MS, type Interval, type PeriodRollup } from "../../../shared/features/audit/rollup.ts";
import type { Env } from "../../platform/env.ts";
import { logFailure } from "../../platform/failures.ts";
import { returnErrors } from "../../platform/rpc.ts";
import { loadAccount } from "../tenant/accounts.ts";
import { retentionDaysOf } from "../tenant/authenticate.ts";
import { tenantObject } from "../tenant/client.ts";
import type { ShardName } from "./client.ts";
import type { NewRecord } from "./log.ts";
import type { Found, RecordSearch } from "./search-index.ts";
import { Shard } from "./shard.ts";
import type { SessionSearch } from "./totals.ts";

/** How long a new record waits to be witnessed by its tenant's object. */
const UPKEEP_DELAY_MS = 10 * 60_000;
/** Long work stops after this many pages of about 1 MB, to let new records in. */
const PAGES_PER_TURN = 10;

export interface Verified {
  records: number;
  problems: ChainProblem[];
  /** Where to go on from, unless the chain was followed to its end. */
  next?: Link;
}

/** One shard of a tenant's audit log. */
export class AuditObject extends DurableObject<Env> {
  static {
    returnErrors(AuditObject);
  }

  #shard?: Shard;

  async #open(name: ShardName): Promise<Shard> {
    if (this.#shard) return this.#shard;
    const { keys } = await loadAccount(this.env, name.tenant);
    // An alarm has no caller to say whose it is.
    if (!this.ctx.storage.kv.get("name")) this.ctx.storage.kv.put("name", name);
    this.#shard ??= new Shard(this.ctx.storage, name, keys);
    return this.#shard;
  }

  async #digested(name: ShardName): Promise<Shard> {
    const shard = await this.#open(name);
    shard.appendHeld();
    shard.digest();
    return shard;
  }

  async append(name: ShardName, retentionDays: number, records: NewRecord[]): Promise<void> {
    (await this.#open(name)).append(records);
    await this.#wakeBy(Math.min(Date.now() + UPKEEP_DELAY_MS, records[0].at + retentionDays * INTERVAL_MS.day));
  }

  /** Keeps the record of a call that is under way, until its final one comes. */
  async hold(name: ShardName, record: NewRecord): Promise<void> {
    (await this.#open(name)).hold(record);
    await this.#wakeBy(Date.now() + UPKEEP_DELAY_MS);
  }

  async find(name: ShardName, search: RecordSearch): Promise<Found> {
    return (await this.#digested(name)).index.find(search);
  }

  async usage(name: ShardName, interval: Interval, from: number, to: number): Promise<PeriodRollup> {
    return (await this.#digested(name)).totals.period(interval, from, to);
  }

  async sessions(name: ShardName, search: SessionSearch): Promise<SessionTotal[]> {
    return (await this.#digested(name)).totals.sessions(search);
  }

  async ends(name: ShardName): Promise<ChainEnds> {
    const shard = await this.#open(name);
    shard.appendHeld();
    return shard.log.ends();
  }

  /** The next lines of an export, and the last record among them. */
  async lines(name: ShardName, after: number, upTo: number): Promise<{ text: string; seq: number }> {
    const rows = (await this.#open(name)).log.after(after, upTo);
    return { text: rows.map((row) => entryLine(name.shard, row, row.json)).join(""), seq: rows.at(-1)?.seq ?? upTo };
  }

  /** Follows the chain. At its end it must have run through the links that were `seen` before. */
  async verify(name: ShardName, seen: Link[], from?: Link): Promise<Verified> {
    const shard = await this.#open(name);
    shard.appendHeld();
    const { log } = shard;
    const ends = log.ends();
    const walk = new ChainWalk(name.shard, from && from.seq >= ends.start.seq ? from : ends.start);
    for (let page = 0; page < PAGES_PER_TURN; page++) {
      const rows = log.after(walk.last.seq);
      for (const row of rows) walk.step(row, row.json);
      if (rows.length > 0) continue;
      walk.finish(ends);
      const lost = seen.find((link) => !log.holds(link));
      if (lost && walk.problems.length === 0) {
        walk.report("cut", lost.seq, `The chain once ran through record ${lost.seq}, which is gone or different now.`);
      }
      await this.#beWitnessed(name);
      return { records: walk.records, problems: walk.problems };
    }
    return { records: walk.records, problems: walk.problems, next: walk.last };
  }

  override async alarm(): Promise<void> {
    const name = this.ctx.storage.kv.get("name") as ShardName;
    try {
      await this.#beWitnessed(name);
      await this.#expire(name);
    } catch (error) {
      // The runtime gives up after six retries, and retention must not.
      logFailure("the upkeep of an audit shard failed, and will be tried again", error);
      await this.#wakeBy(Date.now() + UPKEEP_DELAY_MS);
    }
  }

  /** A chain that has lost the link last witnessed may not replace it, however long it has grown since. */
  async #beWitnessed(name: ShardName): Promise<void> {
    const { log } = await this.#open(name);
    const witness = tenantObject(this.env, name.tenant);
    const seen = await witness.witnessed(name.shard);
    if (!seen || log.holds(seen)) await witness.witness(name.shard, log.ends().head);
  }

  async #expire(name: ShardName): Promise<void> {
    const retentionMs = (await retentionDaysOf(this.env, name.tenant)) * INTERVAL_MS.day;
    const shard = await this.#digested(name);
    const now = Date.now();
    let pages = 0;
    while (pages < PAGES_PER_TURN && shard.trim(now - retentionMs)) pages++;
    if (pages === PAGES_PER_TURN) return this.#wakeBy(now);
    const oldest = shard.log.oldestAt();
    // With the last record go all the totals, since no alarm is left to remove them later.
    shard.totals.trim(oldest === undefined ? Number.MAX_SAFE_INTEGER : now - retentionMs);
    if (oldest === undefined) return;
    // At least daily, in case the retention is shortened.
    await this.#wakeBy(Math.min(Math.max(oldest + retentionMs, now + INTERVAL_MS.hour), now + INTERVAL_MS.day));
  }

  async #wakeBy(time: number): Promise<void> {
    const set = await this.ctx.storage.getAlarm();
    if (set === null || set > time) await this.ctx.storage.setAlarm(Math.max(time, Date.now()));
  }
}
