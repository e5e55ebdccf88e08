import { Buffer } from "node:buffer";
import { createHmac, randomBytes } from "node:crypto";
import { LRUCache } from "lru-cache";
import { MAX_SECRET_LENGTH } from "../../shared/api/keys.ts";
import type { Env } from "../env.ts";
import type { Account, StoredKey } from "./account.ts";
import { type CachedAccount, cachedAccount, recheckAccount } from "./accounts.ts";
import { digestOf, masterKeys } from "./secrets.ts";
import { fromStorage, readKv } from "./storage.ts";

/** A generated secret names its tenant, so finding it takes no index. */
const GENERATED = /^weir_([\w-]{1,64})_[\da-f]{48}$/;

export const newSecret = (tenant: string): string => `weir_${tenant}_${randomBytes(24).toString("hex")}`;
export const newKeyId = (): string => `key_${randomBytes(8).toString("hex")}`;
export const tenantNamedBy = (secret: string): string | undefined => GENERATED.exec(secret)?.[1];

export interface FoundKey {
  account: Account;
  key: StoredKey;
}

interface Claim {
  tenant: string;
  digest: string;
}

/** Secrets that were accepted before, so that a call need not hash its key. */
const claims = new LRUCache<string, Claim>({ max: 10_000 });

/** Keyed, because a chosen secret may be guessable. */
const pointerKeys = (env: Env, digest: string): string[] =>
  masterKeys(env, "pointers").map((key) => `key:v1:${createHmac("sha256", key).update(digest).digest("base64url")}`);

/** Lets a secret that the operator chose lead to its tenant. The account alone says whether it is valid. */
export async function pointTo(env: Env, claim: Claim, secret?: string): Promise<void> {
  const [current] = pointerKeys(env, claim.digest);
  if ((await fromStorage(env.POLICIES.get(current))) !== claim.tenant) {
    await fromStorage(env.POLICIES.put(current, claim.tenant));
  }
  if (secret) claims.set(secret, claim);
}

async function claimOf(env: Env, secret: string): Promise<Claim | undefined> {
  if (!secret || secret.length > MAX_SECRET_LENGTH) return undefined;
  const digest = digestOf(secret);
  const named = tenantNamedBy(secret);
  if (named) return { tenant: named, digest };
  for (const key of pointerKeys(env, digest)) {
    const tenant = await readKv(env, key);
    if (tenant) return { tenant: Buffer.from(tenant).toString(), digest };
  }
  return undefined;
}

export function keyIn({ account, keysByDigest }: CachedAccount, digest: string): FoundKey | undefined {
  const key = keysByDigest.get(digest);
  return key && (key.digest === digest || Date.now() < (key.retiring?.until ?? 0)) ? { account, key } : undefined;
}

/** The key, of any role, that has this secret. */
export async function findKey(env: Env, secret: string): Promise<FoundKey | undefined> {
  const known = claims.get(secret);
  const claim = known ?? (await claimOf(env, secret));
  const cached = claim && (await cachedAccount(env, claim.tenant));
  if (!claim || !cached) return undefined;
  const found = keyIn(cached, claim.digest) ?? keyIn(await recheckAccount(env, cached), claim.digest);
  if (!found) claims.delete(secret);
  else if (!known) claims.set(secret, claim);
  return found;
}
