import { Buffer } from "node:buffer";
import { createHmac, randomBytes } from "node:crypto";
import { MAX_SECRET_CHARS } from "../../../shared/api/keys.ts";
import { sharedCache } from "../../../shared/base/memory.ts";
import type { Env } from "../../platform/env.ts";
import { fromStorage } from "../../platform/failures.ts";
import { listKv, readKv } from "../../platform/kv.ts";
import { digestOf, masterKeys } from "../../platform/secrets.ts";
import type { Account, StoredKey } from "./account.ts";
import { type CachedAccount, cachedAccount, findAccount, recheckAccount } from "./accounts.ts";

/** A generated secret names its tenant, so finding it takes no index. */
const GENERATED = /^weir_([\w-]{1,64})_[\da-f]{48}$/;

export const newSecret = (tenant: string): string => `weir_${tenant}_${randomBytes(24).toString("hex")}`;
export const newKeyId = (): string => `key_${randomBytes(8).toString("hex")}`;
export const tenantNamedBy = (secret: string): string | undefined => GENERATED.exec(secret)?.[1];

interface FoundKey {
  account: Account;
  key: StoredKey;
}

interface KeyPointer {
  tenant: string;
  digest: string;
}

const BYTES_PER_POINTER = 200;

/** Secrets that were accepted before, so that a call need not hash its key. */
const accepted = sharedCache<string, KeyPointer>("lookups", (_, secret) => BYTES_PER_POINTER + secret.length);

const POINTER_PREFIX = "key:v1:";

/** Keyed, because a chosen secret may be guessable. */
const pointerKeys = (env: Env, digest: string): string[] =>
  masterKeys(env, "pointers").map(
    (key) => POINTER_PREFIX + createHmac("sha256", key).update(digest).digest("base64url"),
  );

/** The pointers under a prefix, with their tenants. They are listed, since KV would cache a read that finds nothing. */
async function* pointersUnder(env: Env, prefix: string): AsyncGenerator<{ name: string; tenant: string | null }> {
  for await (const { name, metadata } of listKv<string>(env, prefix)) {
    yield { name, tenant: metadata ?? (await fromStorage(() => env.POLICIES.get(name))) };
  }
}

/** The tenant that has a key with this chosen secret. */
export async function holderOf(env: Env, digest: string): Promise<string | undefined> {
  for (const key of pointerKeys(env, digest)) {
    for await (const { tenant } of pointersUnder(env, key)) {
      if (tenant && keyIn(await findAccount(env, tenant), digest)) return tenant;
    }
  }
  return undefined;
}

/** Lets a secret that the operator chose lead to its tenant. The account alone says whether it is valid. */
export async function pointTo(env: Env, pointer: KeyPointer, secret?: string): Promise<void> {
  const [current] = pointerKeys(env, pointer.digest);
  const { value: stored } = await pointersUnder(env, current).next();
  if (stored?.tenant !== pointer.tenant) {
    await fromStorage(() => env.POLICIES.put(current, pointer.tenant, { metadata: pointer.tenant }));
  }
  if (secret) accepted.set(secret, pointer);
}

export async function deletePointers(env: Env, id: string): Promise<void> {
  for await (const { name, tenant } of pointersUnder(env, POINTER_PREFIX)) {
    if (tenant === id) await fromStorage(() => env.POLICIES.delete(name));
  }
}

async function pointerOf(env: Env, secret: string): Promise<KeyPointer | undefined> {
  if (!secret || secret.length > MAX_SECRET_CHARS) return undefined;
  const digest = digestOf(secret);
  const named = tenantNamedBy(secret);
  if (named) return { tenant: named, digest };
  for (const key of pointerKeys(env, digest)) {
    const tenant = await readKv(env, key);
    if (tenant) return { tenant: Buffer.from(tenant).toString(), digest };
  }
  return undefined;
}

export function keyIn(cached: CachedAccount | undefined, digest: string): FoundKey | undefined {
  const key = cached?.keysByDigest.get(digest);
  if (!cached || !key) return undefined;
  return key.digest === digest || Date.now() < (key.retiring?.until ?? 0)
    ? { account: cached.account, key }
    : undefined;
}

/** The key, of any role, that has this secret. */
export async function findKey(env: Env, secret: string): Promise<FoundKey | undefined> {
  const known = accepted.get(secret);
  const pointer = known ?? (await pointerOf(env, secret));
  const cached = pointer && (await cachedAccount(env, pointer.tenant));
  if (!pointer) return undefined;
  const found = cached && (keyIn(cached, pointer.digest) ?? keyIn(await recheckAccount(env, cached), pointer.digest));
  if (!found) accepted.delete(secret);
  else if (!known) accepted.set(secret, pointer);
  return found;
}
