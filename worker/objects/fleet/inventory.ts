import { waitUntil } from "cloudflare:workers";
import { SHARD_COUNT } from "../../../shared/features/audit/entry.ts";
import type { Env } from "../../platform/env.ts";
import { logFailure } from "../../platform/failures.ts";
import { type Client, clientOf } from "../../platform/rpc.ts";
import { homeName } from "./homes.ts";
import type { InventoryObject } from "./inventory-object.ts";
import { callAt, type ObjectName, type Owner } from "./stubs.ts";

/** Each tenant's inventory is this many objects. It is part of the stored format. */
const SHARDS = 4;
const BATCH_MS = 500;
const MAX_BATCH_NAMES = 2000;

/** Every tenant has these, so its deletion finds them with no list. */
export const FIXED_OBJECTS: readonly ObjectName[] = [
  ...Array.from({ length: SHARD_COUNT }, (_, shard): ObjectName => ["AUDIT", `${shard}`]),
  ["REVIEWS", ""],
];

const isFixed = (name: ObjectName): boolean =>
  FIXED_OBJECTS.some(([binding, part]) => binding === name[0] && part === name[1]);

export const inventoriesOf = (env: Env, owner: Owner): Client<InventoryObject>[] =>
  Array.from({ length: SHARDS }, (_, shard) =>
    clientOf((method, args) => callAt(env, owner, ["INVENTORIES", `${shard}`], method, args)),
  );

/** A ref is a hash, so any of its characters spreads evenly. The few objects that no ref names share the first shard. */
const shardOf = ([, part]: ObjectName): number => (part.charCodeAt(1) || 0) % SHARDS;

export async function addToInventory(env: Env, owner: Owner, names: ObjectName[]): Promise<void> {
  await Promise.all(
    inventoriesOf(env, owner).map((inventory, shard) => {
      const own = names.filter((name) => shardOf(name) === shard);
      return own.length > 0 && inventory.add(owner, own);
    }),
  );
}

interface Batch {
  owner: Owner;
  names: ObjectName[];
  openedAt: number;
}

const open = new Map<string, Batch>();
const undelivered = new Set<Batch>();

const keyOf = ({ tenant, home }: Owner): string => homeName(tenant, home);

/** The fixed objects wake no inventory, unless the deletion may have passed them by already. */
async function listIfNeeded(env: Env, { owner, names }: Batch): Promise<void> {
  if (names.every(isFixed) && (await callAt(env, owner, ["TENANTS", ""], "isInUse", [owner.tenant]))) return;
  await addToInventory(env, owner, names);
}

/** A batch that fails stays, and goes with the next one of its tenant's. */
async function deliver(env: Env, owner: Owner): Promise<void> {
  open.delete(keyOf(owner));
  for (const batch of [...undelivered].filter((other) => keyOf(other.owner) === keyOf(owner))) {
    await listIfNeeded(env, batch);
    undelivered.delete(batch);
  }
}

/** No call waits for the inventory. The one that opens a batch stays alive to deliver it. */
export function listLater(env: Env, owner: Owner, name: ObjectName): void {
  const now = Date.now();
  const current = open.get(keyOf(owner));
  // An overdue batch has lost the request that was to deliver it.
  if (current && current.names.length < MAX_BATCH_NAMES && now - current.openedAt < 4 * BATCH_MS) {
    current.names.push(name);
    return;
  }
  const batch = { owner, names: [name], openedAt: now };
  open.set(keyOf(owner), batch);
  undelivered.add(batch);
  const delivery = scheduler.wait(BATCH_MS).then(() => deliver(env, owner));
  waitUntil(delivery.catch((error) => logFailure("a tenant's inventory did not take a batch", error)));
}

/** Delivers what this isolate still holds for a tenant, or for all. */
export async function flushListings(env: Env, tenant?: string): Promise<void> {
  const due = [...undelivered].filter(({ owner }) => owner.tenant === (tenant ?? owner.tenant));
  const owners = new Map(due.map(({ owner }) => [keyOf(owner), owner]));
  await Promise.all(Array.from(owners.values(), (owner) => deliver(env, owner)));
}
