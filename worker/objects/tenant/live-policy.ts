import { MAX_POLICY_BYTES, sharedCache } from "../../../shared/base/memory.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import { parseOver } from "../../../shared/policy/base/base.ts";
import { compilePolicy } from "../../../shared/policy/compile.ts";
import type { Policy } from "../../../shared/policy/schema.ts";
import type { Env } from "../../platform/env.ts";
import { logFailure } from "../../platform/failures.ts";
import { readKv } from "../../platform/kv.ts";
import { baseIn, cachedBase, type LiveBase } from "../fleet/live-base.ts";
import { type Account, homeIn } from "./account.ts";
import { fetchAccount } from "./accounts.ts";
import type { Tenant } from "./caller.ts";
import { tenantObject } from "./client.ts";
import { openPolicy, policyKey } from "./policy-versions.ts";

interface Compiled {
  tenant: Tenant;
  /** Of the account that it was built for, so that a slow call cannot put an older policy back. */
  revision: number;
  credentialsRevision: number;
  baseRevision?: number;
}

// By a key of the tenant's, since its id may go to another tenant once it is deleted.
// A policy that the cache would not take would be compiled again by every call.
const cache = sharedCache<string, Compiled>("policies", ({ tenant }) =>
  Math.min(tenant.policy.bytes, MAX_POLICY_BYTES),
);

export const credentialsOf = (account: Account): Map<string, string> =>
  new Map(account.credentials.map(({ name, value }) => [name, value]));

function cached({ keys, policyVersion, credentialsRevision }: Account, base?: LiveBase): Tenant | undefined {
  const known = cache.get(keys.hashing);
  const isCurrent = known?.credentialsRevision === credentialsRevision && known.baseRevision === base?.revision;
  return isCurrent && known.tenant.policyVersion === policyVersion ? known.tenant : undefined;
}

/** The tenant with its live policy compiled: the same object until the policy, its base or a credential changes. */
export async function tenantOf(env: Env, account: Account): Promise<Tenant> {
  const base = account.base && (await cachedBase(env, account.base));
  const known = cached(account, base);
  if (known) return known;
  const sealed = await fetchPolicy(env, account);
  // A call that was waiting beside this one may have compiled it by now.
  const tenant = cached(account, base) ?? compile(account, base, sealed);
  if (tenant) return tenant;
  // A base that came through KV sooner than the account was checked against a later policy than this one.
  const current = base && (await fetchAccount(env, account.id)).account;
  if (current && current.revision > account.revision) return tenantOf(env, current);
  const cause = `Version ${account.policyVersion} of the tenant's policy cannot be read, so nothing was sent.`;
  throw new Refusal("misconfigured", `${cause} Deploy the policy again, or roll back.`);
}

async function fetchPolicy(env: Env, account: Account): Promise<Uint8Array | undefined> {
  const { id, policyVersion } = account;
  if (policyVersion === 0) return undefined;
  const published = await readKv(env, policyKey(account, policyVersion));
  return published ?? (await tenantObject(env, id).policy(policyVersion)).sealed;
}

function compile(account: Account, base: LiveBase | undefined, sealed: Uint8Array | undefined): Tenant | undefined {
  const { id, keys, revision, policyVersion, credentialsRevision } = account;
  const settings = policyOf(account, base, sealed);
  if (!settings) return undefined;
  const credentials = credentialsOf(account);
  const policy = compilePolicy(settings, credentials);
  const { generation } = homeIn(account);
  const tenant = {
    id,
    generation,
    keys,
    policy,
    policyVersion,
    base: base && `${base.name}@${base.version}`,
    credentials,
  };
  if (revision >= (cache.peek(keys.hashing)?.revision ?? 0)) {
    cache.set(keys.hashing, { tenant, revision, credentialsRevision, baseRevision: base?.revision });
  }
  return tenant;
}

/** Before its first deploy a tenant has its base as it is, or else the default policy, which names no upstream. */
function policyOf(account: Account, live: LiveBase | undefined, sealed: Uint8Array | undefined): Policy | undefined {
  const base = live && baseIn(live.text);
  try {
    const result = parseOver(base, sealed ? JSON.parse(openPolicy(account, account.policyVersion, sealed)) : {});
    return result.ok ? result.policy : undefined;
  } catch (error) {
    // Damaged and invalid policies get the same answer, which quotes neither.
    logFailure("a stored policy is damaged", error);
    return undefined;
  }
}
