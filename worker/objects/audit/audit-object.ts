import { DurableObject } from "cloudflare:workers";
import type { CollectorStatus } from "../../../shared/api/audit.ts";
import type { SessionTotal } from "../../../shared/api/usage.ts";
import { type ChainEnds, type ChainProblem, ChainWalk, type Link } from "../../../shared/features/audit/chain.ts";
import { entryLine } from "../../../shared/features/audit/export.ts";
import type { Listings } from "../../../shared/features/audit/flows.ts";
import { INTERVAL_MS, type Interval, type PeriodRollup } from "../../../shared/features/audit/rollup.ts";
import type { Env } from "../../platform/env.ts";
import { logFailure } from "../../platform/failures.ts";
import { returnErrors } from "../../platform/rpc.ts";
import { loadAccount } from "../tenant/accounts.ts";
import { loadTenant, retentionDaysOf } from "../tenant/authenticate.ts";
import { tenantObject } from "../tenant/client.ts";
import { auditObject, nextAfter, type ShardName } from "./client.ts";
import { PUSH_DELAY_MS } from "./collector.ts";
import type { NewRecord } from "./log.ts";
import type { Found, RecordSearch } from "./search-index.ts";
import { Shard } from "./shard.ts";
import type { SessionSearch } from "./totals.ts";

/** How long a new record waits to be witnessed by its tenant's object. */
const UPKEEP_DELAY_MS = 10 * 60_000;
/** Long work stops after this many pages of about 1 MB, to let new records in. */
const PAGES_PER_TURN = 10;
/** In shard 0: the shards that full ones have handed records on to. */
const ADDED_KEY = "added:v1";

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
  /** While pushes wake it every few seconds, the rest of its upkeep waits until then. */
  #upkeepAt = 0;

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

  /** Readers learn of the next shard before it is given any record. */
  async #forWriting(name: ShardName): Promise<Shard> {
    const shard = await this.#open(name);
    if (!shard.overflow.hasJustFilled) return shard;
    await auditObject(this.env, { ...name, shard: 0 }).addShard(nextAfter(name).shard);
    shard.overflow.begin(shard.newestAt() + 1);
    return shard;
  }

  addShard(shard: number): void {
    this.ctx.storage.kv.put(ADDED_KEY, [...new Set([...this.#added, shard])]);
  }

  addedShards(): number[] {
    return this.#added;
  }

  get #added(): number[] {
    return this.ctx.storage.kv.get<number[]>(ADDED_KEY) ?? [];
  }

  /** `hasCollector` is what the sender knows. Without it, records are pushed by the next upkeep at the latest. */
  async append(name: ShardName, retentionDays: number, records: NewRecord[], hasCollector = false): Promise<void> {
    const shard = await this.#forWriting(name);
    const { own, passed } = Object.groupBy(records, ({ at }) => (shard.overflow.handsOn(at) ? "passed" : "own"));
    if (own) {
      shard.append(own);
      const delay = hasCollector && !shard.collector.isFailing ? PUSH_DELAY_MS : UPKEEP_DELAY_MS;
      await this.#wakeBy(Math.min(Date.now() + delay, own[0].at + retentionDays * INTERVAL_MS.day));
    }
    const next = nextAfter(name);
    if (passed) await auditObject(this.env, next).append(next, retentionDays, passed, hasCollector);
  }

  /** Keeps the record of a call that is under way, until its final one comes. */
  async hold(name: ShardName, record: NewRecord): Promise<void> {
    const shard = await this.#forWriting(name);
    if (shard.overflow.handsOn(record.at)) return auditObject(this.env, nextAfter(name)).hold(nextAfter(name), record);
    shard.hold(record);
    await this.#wakeBy(Date.now() + UPKEEP_DELAY_MS);
  }

  async find(name: ShardName, search: RecordSearch): Promise<Found> {
    return (await this.#digested(name)).index.find(search);
  }

  async listings(name: ShardName, refs: string[], reach: Pick<RecordSearch, "low" | "high">): Promise<Listings> {
    return (await this.#digested(name)).index.listings(refs, reach);
  }

  async sessionsOf(name: ShardName, subject: string): Promise<string[]> {
    return (await this.#digested(name)).totals.sessionsOf(subject);
  }

  async collectorStatus(name: ShardName): Promise<CollectorStatus> {
    return (await this.#open(name)).collector.status();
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
    // A policy that cannot be read must not hold up retention.
    const isPushing = await this.#push(name).catch(async (error) => {
      logFailure("an audit shard could not push to its collector, and will try again", error);
      await this.#wakeBy(Date.now() + UPKEEP_DELAY_MS);
    });
    if (isPushing && Date.now() < this.#upkeepAt) return this.#wakeBy(this.#upkeepAt);
    try {
      await this.#beWitnessed(name);
      await this.#expire(name);
      // The upkeep may have added the records of calls that a crash cut short.
      if (isPushing && !this.#shard?.collector.isFailing) await this.#push(name);
    } catch (error) {
      // The runtime gives up after six retries, and retention must not.
      logFailure("the upkeep of an audit shard failed, and will be tried again", error);
      await this.#wakeBy(Date.now() + UPKEEP_DELAY_MS);
    }
  }

  /** Says whether the tenant has a collector. */
  async #push(name: ShardName): Promise<boolean> {
    const tenant = await loadTenant(this.env, name.tenant);
    if (!tenant.policy.settings.audit.collector) return false;
    const delay = await (await this.#open(name)).collector.push(tenant);
    if (delay !== undefined) await this.#wakeBy(Date.now() + delay);
    return true;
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
    this.#upkeepAt = now + UPKEEP_DELAY_MS;
    shard.overflow.endIfRoomy();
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
