import { DAY_SECONDS } from "../../../shared/policy/common-schema.ts";
import type { Env } from "../../platform/env.ts";
import { logFailure } from "../../platform/failures.ts";
import { objectOf } from "../fleet/address.ts";
import { isReplaced } from "../fleet/homes.ts";
import { unlessMissing } from "../tenant/accounts.ts";
import { auditObject, type ShardName } from "./client.ts";
import type { NewRecord } from "./log.ts";

const KEY = "parked:v1";
const RECORD_PREFIX = `${KEY}:`;
/** The wait before each attempt is as long as the records have waited so far, within these. */
const MIN_WAIT_MS = 2000;
const MAX_WAIT_MS = 60_000;

/** Where parked records are to go. */
export interface Delivery {
  name: ShardName;
  generation?: number;
  retentionDays: number;
  hasCollector: boolean;
}

/** The part of a stash's object that holds them. */
export interface Parking {
  park(delivery: Delivery, records: NewRecord[]): Promise<void>;
}

/** Each call takes a new object, so that none can be as busy or as broken as the shard. */
export const parkRecords = (env: Env, delivery: Delivery, records: NewRecord[]): Promise<void> =>
  objectOf<Parking>(env, "LOCKERS", delivery.name.tenant, crypto.randomUUID()).park(delivery, records);

/** Audit records that wait for a shard of the log which is down. They outlast the isolate that made them. */
export class ParkedRecords {
  readonly #storage: DurableObjectStorage;
  readonly #env: Env;

  constructor(storage: DurableObjectStorage, env: Env) {
    this.#storage = storage;
    this.#env = env;
  }

  put(delivery: Delivery, records: NewRecord[]): Promise<void> {
    this.#storage.kv.put(KEY, { ...delivery, since: Date.now() });
    for (const record of records) this.#storage.kv.put(RECORD_PREFIX + record.requestId, record);
    return this.#storage.setAlarm(Date.now() + MIN_WAIT_MS);
  }

  /** Sends what waits here, if anything does. Where the log is still down, it gives the time of the next attempt. */
  async deliver(): Promise<number | undefined> {
    const parked = this.#storage.kv.get<Delivery & { since: number }>(KEY);
    if (!parked) return undefined;
    const { name, generation, retentionDays, hasCollector, since } = parked;
    const waited = Date.now() - since;
    if (isReplaced(name.tenant, generation) || waited > retentionDays * DAY_SECONDS * 1000) return undefined;
    const records = Array.from(this.#storage.kv.list<NewRecord>({ prefix: RECORD_PREFIX }), ([, record]) => record);
    records.sort((a, b) => a.at - b.at);
    try {
      await auditObject(this.#env, name).append(name, retentionDays, records, hasCollector).catch(unlessMissing);
      return undefined;
    } catch (error) {
      logFailure("the audit log did not take parked records, which will be sent again", error);
      return Date.now() + Math.min(MAX_WAIT_MS, Math.max(MIN_WAIT_MS, waited));
    }
  }
}
