import { MAX_POLICY_BYTES, sharedCache } from "../../../shared/base/memory.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import { compilePolicy } from "../../../shared/policy/compile.ts";
import { parsePolicy } from "../../../shared/policy/parse.ts";
import type { Policy } from "../../../shared/policy/schema.ts";
import type { Env } from "../../platform/env.ts";
import { logFailure } from "../../platform/failures.ts";
import { readKv } from "../../platform/kv.ts";
import { type Account, homeIn } from "./account.ts";
import type { Tenant } from "./caller.ts";
import { tenantObject } from "./client.ts";
import { openPolicy, policyKey } from "./policy-versions.ts";

interface Compiled {
  tenant: Tenant;
  /** Of the account that it was built for, so that a slow call cannot put an older policy back. */
  revision: number;
  credentialsRevision: number;
}

// By a key of the tenant's, since its id may go to another tenant once it is deleted.
// A policy that the cache would not take would be compiled again by every call.
const cache = sharedCache<string, Compiled>("policies", ({ tenant }) =>
  Math.min(tenant.policy.bytes, MAX_POLICY_BYTES),
);

export const credentialsOf = (account: Account): Map<string, string> =>
  new Map(account.credentials.map(({ name, value }) => [name, value]));

function cached({ keys, policyVersion, credentialsRevision }: Account): Tenant | undefined {
  const known = cache.get(keys.hashing);
  return known?.tenant.policyVersion === policyVersion && known.credentialsRevision === credentialsRevision
    ? known.tenant
    : undefined;
}

/** The tenant with its live policy compiled: the same object until the policy or a credential changes. */
export async function tenantOf(env: Env, account: Account): Promise<Tenant> {
  const known = cached(account);
  if (known) return known;
  const sealed = await fetchPolicy(env, account);
  // A call that was waiting beside this one may have compiled it by now.
  return cached(account) ?? compile(account, sealed);
}

async function fetchPolicy(env: Env, account: Account): Promise<Uint8Array | undefined> {
  const { id, policyVersion } = account;
  if (policyVersion === 0) return undefined;
  const published = await readKv(env, policyKey(account, policyVersion));
  return published ?? (await tenantObject(env, id).policy(policyVersion)).sealed;
}

function compile(account: Account, sealed: Uint8Array | undefined): Tenant {
  const { id, keys, revision, policyVersion, credentialsRevision } = account;
  const credentials = credentialsOf(account);
  const policy = compilePolicy(policyOf(account, sealed), credentials);
  const tenant = { id, generation: homeIn(account).generation, keys, policy, policyVersion, credentials };
  if (revision >= (cache.peek(keys.hashing)?.revision ?? 0)) {
    cache.set(keys.hashing, { tenant, revision, credentialsRevision });
  }
  return tenant;
}

/** Before its first deploy a tenant has the default policy, which names no upstream. */
function policyOf(account: Account, sealed: Uint8Array | undefined): Policy {
  try {
    const result = parsePolicy(sealed ? JSON.parse(openPolicy(account, account.policyVersion, sealed)) : {});
    if (result.ok) return result.policy;
  } catch (error) {
    // Damaged and invalid policies get the same answer, which quotes neither.
    logFailure("a stored policy is damaged", error);
  }
  const cause = `Version ${account.policyVersion} of the tenant's policy cannot be read, so nothing was sent.`;
  throw new Refusal("misconfigured", `${cause} Deploy the policy again, or roll back.`);
}
