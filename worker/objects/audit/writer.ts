import { type AuditRecord, type ChangeRecord, isChange, storedIdOf } from "../../../shared/features/audit/entry.ts";
import { partsOf } from "../../../shared/features/audit/parts.ts";
import type { CallRecord } from "../../../shared/features/audit/record.ts";
import type { Background, Env } from "../../platform/env.ts";
import { logFailure } from "../../platform/failures.ts";
import { MIN_COUNTED_BYTES, Reservation } from "../../platform/memory.ts";
import { isReplaced } from "../fleet/homes.ts";
import { loadAccount, unlessMissing } from "../tenant/accounts.ts";
import type { Tenant } from "../tenant/caller.ts";
import { auditObject, type ShardName, shardOf, shardsOf } from "./client.ts";
import type { NewRecord } from "./log.ts";
import { parkRecords } from "./parked-records.ts";

/** What a crash of the isolate can lose, of calls that disclosed nothing. */
const BATCH_MS = 400;
/** A batch is full at this many records, where one with many values counts as several. */
const BATCH_RECORDS = 1000;
const VALUES_PER_RECORD = 20;
const USES_PER_RECORD = 10;
/** Such a record as objects, and as the JSON that is sent. */
const BYTES_PER_RECORD = 2500;
/** Together under the 30 s that `waitUntil` allows. */
const RETRY_DELAYS_MS = [500, 2000, 6000, 12_000];
/** After this many failures a batch is also parked, where it waits for as long as the log is down. */
const PARK_AFTER_FAILURES = 2;
/** A message is in memory here, on its way and in its shard. This is room for a full batch of short records. */
const MAX_MESSAGE_CHARS = 750_000;

interface Batch {
  tenant: string;
  /** Of the tenant's home, where the batch has to wait for its delivery. */
  generation?: number;
  retentionDays: number;
  hasCollector: boolean;
  records: AuditRecord[];
  weight: number;
  openedAt: number;
  reservation?: Reservation;
}

const open = new Map<string, Batch>();
const undelivered = new Set<Batch>();

function add(batch: Batch, record: CallRecord): void {
  batch.records.push(record);
  batch.weight += 1 + record.values.length / VALUES_PER_RECORD + (record.evidence?.length ?? 0) / USES_PER_RECORD;
  const bytes = batch.weight * BYTES_PER_RECORD;
  if (bytes < MIN_COUNTED_BYTES) return;
  batch.reservation ??= new Reservation(batch.tenant);
  batch.reservation.relay(bytes);
}

function drop(batch: Batch): void {
  undelivered.delete(batch);
  batch.reservation?.release();
}

/** Queues a call's record. The call that opens a batch stays alive to deliver it. */
export function writeRecord(env: Env, ctx: Background, tenant: Tenant, record: CallRecord): void {
  const { generation } = tenant;
  if (isReplaced(tenant.id, generation)) return;
  const now = Date.now();
  const current = open.get(tenant.id);
  // An overdue batch has lost the request that was to deliver it.
  const isOverdue = current && now - current.openedAt > 4 * BATCH_MS;
  if (current?.generation === generation && !isOverdue && current.weight < BATCH_RECORDS) {
    add(current, record);
    return;
  }
  if (isOverdue) ctx.waitUntil(deliver(env, current));
  const { retentionDays, collector } = tenant.policy.settings.audit;
  const hasCollector = collector !== undefined;
  const batch = { tenant: tenant.id, generation, retentionDays, hasCollector, records: [], weight: 0, openedAt: now };
  add(batch, record);
  open.set(tenant.id, batch);
  undelivered.add(batch);
  // A batch that one record has filled would only keep its memory from the next call.
  ctx.waitUntil(scheduler.wait(batch.weight < BATCH_RECORDS ? BATCH_MS : 0).then(() => deliver(env, batch)));
}

/** Makes a call's record durable as it stands. The final record takes its place. */
export async function holdRecord(env: Env, tenant: string, record: CallRecord): Promise<void> {
  const name = { tenant, shard: shardOf(record) };
  for (const part of newRecordsOf(record)) await auditObject(env, name).hold(name, part);
}

async function deliver(env: Env, batch: Batch): Promise<void> {
  if (open.get(batch.tenant) === batch) open.delete(batch.tenant);
  let isParked = false;
  for (let failures = 0; undelivered.has(batch); failures++) {
    try {
      await send(env, batch);
    } catch (error) {
      if (failures + 1 >= PARK_AFTER_FAILURES) isParked ||= await park(env, batch);
      if (failures === RETRY_DELAYS_MS.length) {
        drop(batch);
        if (!isParked)
          logFailure(`up to ${batch.records.length} audit records of tenant ${batch.tenant} were lost`, error);
        return;
      }
      logFailure("the audit log did not take a batch, which will be sent again", error);
      await scheduler.wait(RETRY_DELAYS_MS[failures]);
    }
  }
}

/** Says whether all of the batch is now stored elsewhere. What the log takes twice, it keeps once. */
async function park(env: Env, { tenant, generation, retentionDays, hasCollector, records }: Batch): Promise<boolean> {
  if (isReplaced(tenant, generation)) return true;
  try {
    await forEachMessage(tenant, records, (name, message) =>
      parkRecords(env, { name, generation, retentionDays, hasCollector }, message),
    );
    return true;
  } catch (error) {
    logFailure("a batch of audit records could not be parked", error);
    return false;
  }
}

async function send(env: Env, batch: Batch): Promise<void> {
  // The records of a deleted tenant must not reach the log of the next tenant with its id.
  if (!isReplaced(batch.tenant, batch.generation))
    await appendRecords(env, batch.tenant, batch.retentionDays, batch.records, batch.hasCollector);
  drop(batch);
}

/** Delivers what this isolate still holds for a tenant, so that a query sees the calls that came before it; or for all. */
export async function flushRecords(env: Env, tenant?: string): Promise<void> {
  const due = [...undelivered].filter((batch) => batch.tenant === (tenant ?? batch.tenant));
  for (const batch of due) open.delete(batch.tenant);
  await Promise.all(due.map((batch) => send(env, batch)));
}

/** The change has happened by now, so a log that is down delays the answer but does not turn it into an error. */
export async function recordChange(
  env: Env,
  tenant: string,
  change: Omit<ChangeRecord, "requestId" | "at">,
): Promise<void> {
  const { retentionDays } = await loadAccount(env, tenant);
  const at = Date.now();
  const batch = {
    tenant,
    retentionDays,
    hasCollector: false,
    records: [{ requestId: crypto.randomUUID(), at, ...change }],
    weight: 1,
    openedAt: at,
  };
  undelivered.add(batch);
  await deliver(env, batch);
}

/** Stores records durably. Sending one again is harmless, and an `unknown` copy yields to the call's own record. */
export async function appendRecords(
  env: Env,
  tenant: string,
  retentionDays: number,
  records: readonly AuditRecord[],
  hasCollector = false,
): Promise<void> {
  await forEachMessage(tenant, records, (name, message) =>
    auditObject(env, name).append(name, retentionDays, message, hasCollector),
  ).catch(unlessMissing);
}

async function forEachMessage(
  tenant: string,
  records: readonly AuditRecord[],
  take: (name: ShardName, message: NewRecord[]) => Promise<void>,
): Promise<void> {
  const shards = records.map(shardOf);
  await Promise.all(
    shardsOf(tenant).map(async (name) => {
      const own = records.filter((_, index) => shards[index] === name.shard);
      for (const message of messagesOf(own)) await take(name, message);
    }),
  );
}

function* messagesOf(records: AuditRecord[]): Generator<NewRecord[]> {
  let message: NewRecord[] = [];
  let chars = 0;
  for (const record of records) {
    for (const next of newRecordsOf(record)) {
      if (chars > MAX_MESSAGE_CHARS) {
        yield message;
        [message, chars] = [[], 0];
      }
      message.push(next);
      chars += next.json.length;
    }
  }
  if (message.length > 0) yield message;
}

function* newRecordsOf(record: AuditRecord): Generator<NewRecord> {
  const isCopy = !isChange(record) && record.outcome === "unknown";
  for (const part of isChange(record) ? [record] : partsOf(record))
    yield { requestId: storedIdOf(part), at: part.at, isCopy, json: JSON.stringify(part) };
}
