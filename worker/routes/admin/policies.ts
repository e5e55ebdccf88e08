import {
  type Deployment,
  deployInputSchema,
  deploymentSchema,
  rollbackInputSchema,
  type StoredPolicy,
  storedPolicySchema,
  versionListQuerySchema,
  versionListSchema,
  versionParamsSchema,
} from "../../../shared/api/policies.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import { checkPolicy } from "../../../shared/policy/check.ts";
import { credentialNames } from "../../../shared/policy/compile.ts";
import type { Account } from "../../objects/tenant/account.ts";
import { adoptAccount } from "../../objects/tenant/accounts.ts";
import { tenantObject } from "../../objects/tenant/client.ts";
import { hostsOf } from "../../objects/tenant/hosts.ts";
import { credentialsOf } from "../../objects/tenant/live-policy.ts";
import { openPolicy } from "../../objects/tenant/policy-versions.ts";
import type { Env } from "../../platform/env.ts";
import { InvalidInput } from "../errors.ts";
import { type AdminCall, tenantRoute } from "./route.ts";

async function readVersion(env: Env, account: Account, version: number): Promise<StoredPolicy> {
  if (version === 0) throw new Refusal("not_found", "The tenant has no policy yet. Deploy one first.");
  const stored = tenantObject(env, account.id).policy(version);
  const { sealed, ...view } = await stored;
  return { ...view, policy: JSON.parse(openPolicy(account, version, sealed)) };
}

type ReleaseCall = Pick<AdminCall<unknown, unknown, unknown>, "env" | "principal" | "note"> & { account: Account };

/** A stored version is checked like a new one: allowed hosts and built-in rules may have changed since. */
async function release(
  { env, account, principal, note }: ReleaseCall,
  { policy: source, version }: { policy: unknown; version?: number },
  baseVersion: number | undefined,
): Promise<Deployment> {
  const checked = checkPolicy(source);
  if (!checked.ok) throw new InvalidInput("The policy", checked.problems);
  const { policy } = checked;
  const { account: after, changed } = await tenantObject(env, account.id).release(
    account.id,
    version ?? JSON.stringify(source),
    {
      author: principal.keyId,
      byOperator: principal.role === "operator",
      baseVersion,
      destinations: hostsOf(policy),
      retentionDays: policy.audit.retentionDays,
    },
  );
  const credentials = credentialsOf(adoptAccount(after));
  const warnings = credentialNames(policy)
    .filter((name) => !credentials.has(name))
    .map((name) => `The policy names the credential ${name}, which is not stored yet.`);
  note({ version: after.policyVersion, changed });
  return { version: after.policyVersion, changed, warnings };
}

export const policyRoutes = [
  tenantRoute({
    id: "getPolicy",
    method: "GET",
    path: "/policy",
    summary: "Read the live policy",
    role: "admin",
    response: storedPolicySchema,
    handle: ({ env, account }) => readVersion(env, account, account.policyVersion),
  }),
  tenantRoute({
    id: "deployPolicy",
    method: "POST",
    path: "/policy",
    summary: "Check a policy, run its samples and make it live",
    role: "admin",
    body: deployInputSchema,
    response: deploymentSchema,
    handle: (call) => release(call, call.body, call.body.baseVersion),
  }),
  tenantRoute({
    id: "listPolicyVersions",
    method: "GET",
    path: "/policy/versions",
    summary: "List policy versions, newest first",
    role: "admin",
    query: versionListQuerySchema,
    response: versionListSchema,
    handle: async ({ env, account, query }) => ({
      live: account.policyVersion,
      versions: await tenantObject(env, account.id).versions(query.limit, query.before),
    }),
  }),
  tenantRoute({
    id: "getPolicyVersion",
    method: "GET",
    path: "/policy/versions/{version}",
    summary: "Read a policy version",
    role: "admin",
    params: versionParamsSchema,
    response: storedPolicySchema,
    handle: ({ env, account, params }) => readVersion(env, account, params.version),
  }),
  tenantRoute({
    id: "rollBackPolicy",
    method: "POST",
    path: "/policy/rollback",
    summary: "Make an earlier version live again",
    role: "admin",
    body: rollbackInputSchema,
    response: deploymentSchema,
    async handle(call) {
      const { env, account, body } = call;
      if (body.version) return release(call, await readVersion(env, account, body.version), body.baseVersion);
      const { parent, version } = await readVersion(env, account, account.policyVersion);
      if (parent === 0) throw new Refusal("conflict", `Version ${version} is the first, so none comes before it.`);
      return release(call, await readVersion(env, account, parent), body.baseVersion ?? version);
    },
  }),
];
