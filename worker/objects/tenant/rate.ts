import { sharedCache } from "../../../shared/base/memory.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import type { Env } from "../../platform/env.ts";
import type { Caller } from "./caller.ts";
import { tenantObject } from "./client.ts";

/** An isolate asks for this share of what it has used so far, so it can strand no more than that. */
const LEASE_GROWTH = 0.25;

/** This isolate's part of a key's current minute. */
interface Allowance {
  limit: number;
  left: number;
  used: number;
  /** Leases on their way. */
  waiting: number;
  /** The tenant's object has no more to give. */
  spent: boolean;
  until: number;
}

const BYTES_PER_ALLOWANCE = 150;
const allowances = sharedCache<string, Allowance>("lookups", () => BYTES_PER_ALLOWANCE);

function allowanceOf(keyId: string, limit: number): Allowance {
  const known = allowances.get(keyId);
  if (known?.limit === limit && Date.now() < known.until) return known;
  const fresh = { limit, left: 0, used: 0, waiting: 0, spent: false, until: Number.POSITIVE_INFINITY };
  allowances.set(keyId, fresh);
  return fresh;
}

async function topUp(env: Env, tenant: string, keyId: string, allowance: Allowance): Promise<void> {
  // If each call of a burst took a full lot, this isolate would starve the others.
  const wanted = allowance.waiting++ > 0 ? 1 : Math.max(1, Math.floor(allowance.used * LEASE_GROWTH));
  const lease = tenantObject(env, tenant).lease(keyId, allowance.limit, wanted);
  const { calls, lastsMs } = await lease.finally(() => allowance.waiting--);
  allowance.left += calls;
  allowance.spent ||= calls < wanted;
  allowance.until = Math.min(allowance.until, Date.now() + lastsMs);
}

/**
 * Holds a key to its calls per minute over all locations. Isolates lease calls from the tenant's object in growing
 * lots, so few calls wait for it, and none once the minute is used up.
 */
export async function checkRate(env: Env, { tenant, key }: Caller): Promise<void> {
  const limit = key.callsPerMinute;
  if (limit === undefined) return;
  const allowance = allowanceOf(key.id, limit);
  if (allowance.left === 0 && !allowance.spent) await topUp(env, tenant.id, key.id, allowance);
  if (allowance.left === 0) {
    const seconds = Math.max(1, Math.ceil((allowance.until - Date.now()) / 1000));
    const message = `This key may make ${limit} calls a minute. Try again in ${seconds} seconds.`;
    throw new Refusal("rate_limited", message, { "retry-after": `${seconds}` });
  }
  allowance.left--;
  allowance.used++;
}
