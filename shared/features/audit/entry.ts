import type { Match } from "./flows.ts";
import type { CallRecord } from "./record.ts";
import { groupsOf } from "./result.ts";

export type ChangeDetails = Record<string, string | number | boolean | string[] | undefined>;

/** What a change through the admin API leaves behind. */
export interface ChangeRecord {
  requestId: string;
  at: number;
  /** The key that made it, or `operator`. */
  keyId: string;
  /** Who made it, if they signed in as themselves. */
  person?: string;
  /** The operation's id in the admin API. */
  change: string;
  details: ChangeDetails;
}

export type AuditRecord = CallRecord | ChangeRecord;

export const isChange = (record: AuditRecord): record is ChangeRecord => "change" in record;

/** Tells a stored record from every other, also from the other parts of its call. */
export const storedIdOf = (record: AuditRecord): string =>
  isChange(record) || !record.part ? record.requestId : `${record.requestId}.${record.part}`;

/** A record at its place in a shard's chain. */
export interface AuditEntry<Kind extends AuditRecord = AuditRecord> {
  shard: number;
  seq: number;
  hash: string;
  record: Kind;
  /** In the answer to a search for a value. */
  matches?: Match[];
}

/** Each tenant's log is this many chains, each in its own object, until one is full. It is part of the stored format. */
export const SHARD_COUNT = 8;

/** A listing is found by its resent values, under what the policy decided for them. */
function listedKeysOf(record: CallRecord): Record<string, string[]> {
  const keys: Record<string, string[]> = {};
  for (const [{ fate, decided = fate, resent }, refs] of record.isListing ? groupsOf(record) : []) {
    if (resent) keys[`listed${decided}`] = (keys[`listed${decided}`] ?? []).concat(refs);
  }
  return keys;
}

/**
 * The keys that a record can be found by. To index a new field, add it here and to the query's schema. A stored record
 * must always give the same keys, since retention takes it out of the index by them.
 */
export function indexKeysOf(record: AuditRecord): Record<string, string | readonly string[] | undefined> {
  const common = { request: record.requestId, key: record.keyId };
  if (isChange(record)) return { ...common, kind: "change" };
  const { session, subject, values, verdict, upstream, purpose, traceId } = record;
  const { result, listedIn } = record;
  const keys = {
    ...common,
    request: record.part ? [record.requestId, storedIdOf(record)] : record.requestId,
    kind: "call",
    session,
    subject,
    value: values,
    verdict,
    upstream,
    purpose,
    trace: traceId,
    result,
    ended: result && "1",
    listedIn,
    ...listedKeysOf(record),
  };
  if (!record.evidence) return keys;
  const subjects = new Set([...(subject ? [subject] : []), ...record.evidence.map((use) => use.subject)]);
  return { ...keys, subject: [...subjects], evidence: [...new Set(record.evidence.map(({ ref }) => ref))] };
}
