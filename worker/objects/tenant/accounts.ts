import { sharedCache } from "../../../shared/base/memory.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import type { Env } from "../../platform/env.ts";
import { type Copy, checkedNow, keptFresh } from "../../platform/freshness.ts";
import { readKv } from "../../platform/kv.ts";
import { findHome, type Home, noteHome } from "../fleet/homes.ts";
import { type Account, accountKey, homeIn, openAccount, type StoredKey } from "./account.ts";
import type { AccountChange } from "./changes.ts";
import { tenantObject } from "./client.ts";

/** However many unknown keys name a tenant, an isolate asks its object no more often than this. */
const RECHECK_INTERVAL_MS = 1000;
const BYTES_PER_ACCOUNT = 600;

export interface CachedAccount extends Copy {
  account: Account;
  keysByDigest: Map<string, StoredKey>;
  recheckAt: number;
}

// Only values are shared between requests, never promises: one would hang if the request that made it were cancelled.
const cache = sharedCache<string, CachedAccount>(
  "accounts",
  ({ account }) => BYTES_PER_ACCOUNT + 2 * JSON.stringify(account).length,
);

const isNewer = (account: Account, than: Account): boolean =>
  (homeIn(account).generation - homeIn(than).generation || account.revision - than.revision) > 0;

function remember(account: Account): CachedAccount {
  noteHome(account.id, homeIn(account));
  const known = cache.get(account.id);
  const times = checkedNow();
  if (known && !isNewer(account, known.account)) return Object.assign(known, times);
  const keysByDigest = new Map<string, StoredKey>();
  for (const key of account.accessKeys) if (key.retiring) keysByDigest.set(key.retiring.digest, key);
  for (const key of account.accessKeys) keysByDigest.set(key.digest, key);
  const entry = { account, keysByDigest, recheckAt: known?.recheckAt ?? 0, ...times };
  cache.set(account.id, entry);
  return entry;
}

async function refresh(env: Env, id: string): Promise<CachedAccount | undefined> {
  const sealed = await readKv(env, accountKey(id));
  if (sealed) return remember(openAccount(env, id, sealed));
  // KV caches misses, so it can lack a tenant that this isolate knows to exist.
  return cache.has(id) ? findAccount(env, id) : undefined;
}

/** The account as this location knows it, with no I/O while the copy is fresh. */
export const cachedAccount = (env: Env, id: string): CachedAccount | Promise<CachedAccount | undefined> =>
  keptFresh(cache.get(id), () => refresh(env, id));

/** Throws any error but the one for a tenant that does not exist. */
export function unlessMissing(error: unknown): undefined {
  if (!(error instanceof Refusal && error.code === "not_found")) throw error;
}

/** The account as it is now, from its object. */
export async function fetchAccount(env: Env, id: string): Promise<CachedAccount> {
  const read = async (): Promise<CachedAccount> => remember(await tenantObject(env, id).read(id));
  try {
    return await read();
  } catch (error) {
    unlessMissing(error);
    // It may have been created anew, in a home that this isolate has not heard of.
    cache.delete(id);
    await findHome(env, id);
    return read();
  }
}

/** The same, for a tenant that may have been deleted. */
export const findAccount = (env: Env, id: string): Promise<CachedAccount | undefined> =>
  fetchAccount(env, id).catch(unlessMissing);

/** For an id that Weir itself recorded. */
export const loadAccount = async (env: Env, id: string): Promise<Account> =>
  ((await cachedAccount(env, id)) ?? (await fetchAccount(env, id))).account;

/** Looks past KV's lag, for a key that may have been issued moments ago. */
export async function recheckAccount(env: Env, known: CachedAccount): Promise<CachedAccount | undefined> {
  if (Date.now() < known.recheckAt) return known;
  known.recheckAt = Date.now() + RECHECK_INTERVAL_MS;
  return findAccount(env, known.account.id);
}

/** Puts an account that its object has just returned into effect on this isolate. */
export function adoptAccount(account: Account): Account {
  remember(account);
  return account;
}

export const changeAccount = async (env: Env, id: string, change: AccountChange, home?: Home): Promise<Account> =>
  adoptAccount(await tenantObject(env, id).change(id, change, home));

export const forgetAccount = (id: string): void => void cache.delete(id);
