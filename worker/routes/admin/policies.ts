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
import { parseDraft, parseOver } from "../../../shared/policy/base/base.ts";
import { checkParsed } from "../../../shared/policy/check.ts";
import { credentialNames } from "../../../shared/policy/compile.ts";
import { hostsOf } from "../../../shared/policy/hosts.ts";
import type { Policy } from "../../../shared/policy/schema.ts";
import { fleetObject } from "../../objects/fleet/client.ts";
import { baseIn, fetchBase, type LiveBase } from "../../objects/fleet/live-base.ts";
import type { Account } from "../../objects/tenant/account.ts";
import { adoptAccount } from "../../objects/tenant/accounts.ts";
import { tenantObject } from "../../objects/tenant/client.ts";
import { credentialsOf } from "../../objects/tenant/live-policy.ts";
import { openPolicy } from "../../objects/tenant/policy-versions.ts";
import type { Released } from "../../objects/tenant/tenant-object.ts";
import type { Env } from "../../platform/env.ts";
import { InvalidInput } from "../errors.ts";
import { type AdminCall, authorOf, tenantRoute } from "./route.ts";

export async function readVersion(env: Env, account: Account, version: number): Promise<StoredPolicy> {
  if (version === 0) throw new Refusal("not_found", "The tenant has no policy yet. Deploy one first.");
  const stored = tenantObject(env, account.id).policy(version);
  const { sealed, ...view } = await stored;
  return { ...view, policy: JSON.parse(openPolicy(account, version, sealed)) };
}

type ReleaseCall = Pick<AdminCall<unknown, unknown, unknown>, "env" | "principal" | "note"> & { account: Account };

/** Makes a policy live over a base. A stored version is checked like a new one: hosts and rules may have changed since. */
async function releaseOver(
  { env, account, principal }: ReleaseCall,
  { policy: source, version }: { policy: unknown; version?: number },
  baseVersion: number | undefined,
  live: LiveBase | undefined,
  parse: typeof parseDraft,
): Promise<Released & { policy: Policy }> {
  const base = live && baseIn(live.text);
  const checked = checkParsed(parse(base, source));
  if (!checked.ok) throw new InvalidInput("The policy", checked.problems);
  const { policy } = checked;
  const inherited = new Set(base && hostsOf(base.policy).map(({ host }) => host));
  const released = await tenantObject(env, account.id).release(account.id, version ?? JSON.stringify(source), {
    author: authorOf(principal),
    byOperator: principal.role === "operator",
    baseVersion,
    base: live && { name: live.name, revision: live.revision },
    formerBase: account.base?.name,
    destinations: hostsOf(policy).filter(({ host }) => !inherited.has(host)),
    retentionDays: policy.audit.retentionDays,
  });
  adoptAccount(released.account);
  return { ...released, policy };
}

/** Puts another base, or none, under the live policy. Where that is looser than a locked setting, the base applies. */
export async function changeBase(call: ReleaseCall, live: LiveBase | undefined): Promise<Account> {
  const { env, account } = call;
  const { policyVersion: version } = account;
  const own = version > 0 ? await readVersion(env, account, version) : { policy: {}, version };
  const { account: after } = await releaseOver(call, own, version, live, parseOver);
  await fleetObject(env).leaveBases(account.id, live?.name);
  return after;
}

async function release(
  call: ReleaseCall,
  own: { policy: unknown; version?: number },
  baseVersion: number | undefined,
): Promise<Deployment> {
  const { env, account, note } = call;
  const live = account.base && (await fetchBase(env, account.base.name));
  const { account: after, changed, policy } = await releaseOver(call, own, baseVersion, live, parseDraft);
  const credentials = credentialsOf(after);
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
