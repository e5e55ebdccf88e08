import { fnv } from "../../../shared/base/fnv.ts";
import { type AuditRecord, isChange, SHARD_COUNT } from "../../../shared/features/audit/entry.ts";
import type { Env } from "../../platform/env.ts";
import type { Client } from "../../platform/rpc.ts";
import { objectOf } from "../fleet/address.ts";
import type { AuditObject } from "./audit-object.ts";

export interface ShardName {
  tenant: string;
  shard: number;
}

/** It only has to spread ids evenly. */
export function spread(id: string): number {
  const hash = fnv(id);
  return (hash ^ (hash >>> 16)) >>> 0;
}

export const shardFor = (id: string): number => spread(id) % SHARD_COUNT;

let ownShard: number | undefined;

/**
 * A random id, of those that lead to this isolate's shard. Many isolates spread their calls over all shards, while each has
 * one write for a batch of calls without a session, and wakes one object of a quiet tenant's and not eight.
 */
export function newRequestId(): string {
  for (;;) {
    const id = crypto.randomUUID();
    const shard = shardFor(id);
    ownShard ??= shard;
    if (shard === ownShard) return id;
  }
}

/** A session's records share a shard, which can then total its cost. Changes share one, and so have one order. */
export const shardOf = (record: AuditRecord): number =>
  isChange(record) ? 0 : shardFor(record.session ?? record.requestId);

/** Where a full shard hands its records on to. */
export const nextAfter = ({ tenant, shard }: ShardName): ShardName => ({ tenant, shard: shard + SHARD_COUNT });

/** The shards that records are sent to. */
export const shardsOf = (tenant: string): ShardName[] =>
  Array.from({ length: SHARD_COUNT }, (_, shard) => ({ tenant, shard }));

export const auditObject = (env: Env, { tenant, shard }: ShardName): Client<AuditObject> =>
  objectOf(env, "AUDIT", tenant, `${shard}`);
