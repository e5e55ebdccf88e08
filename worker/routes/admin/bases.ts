import {
  baseInputSchema,
  baseListSchema,
  baseParamsSchema,
  basePreviewInputSchema,
  basePreviewSchema,
  baseVersionParamsSchema,
  type Rollout,
  rolloutSchema,
  storedBaseSchema,
} from "../../../shared/api/bases.ts";
import { rollbackInputSchema, versionListQuerySchema, versionListSchema } from "../../../shared/api/policies.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import { fleetObject } from "../../objects/fleet/client.ts";
import { checkedText, preview, rollOut } from "./rollout.ts";
import { type AdminCall, adminRoute, authorOf, tenantRoute } from "./route.ts";

async function release(
  { env, principal, params, note }: AdminCall<{ base: string }, unknown, unknown>,
  { policy: source, version }: { policy: unknown; version?: number },
  baseVersion: number | undefined,
): Promise<Rollout> {
  const done = await rollOut(env, { name: params.base, source, version, baseVersion, author: authorOf(principal) });
  note({ base: params.base, version: done.version, tenants: done.checked, changed: done.changed });
  return done;
}

export const baseRoutes = [
  adminRoute({
    id: "listBases",
    method: "GET",
    path: "/bases",
    summary: "List base policies, and how many tenants use each",
    role: "operator",
    response: baseListSchema,
    handle: async ({ env }) => ({ bases: await fleetObject(env).bases() }),
  }),
  adminRoute({
    id: "getBase",
    method: "GET",
    path: "/bases/{base}",
    summary: "Read the live version of a base policy",
    role: "operator",
    params: baseParamsSchema,
    response: storedBaseSchema,
    handle: ({ env, params }) => fleetObject(env).readBase(params.base),
  }),
  adminRoute({
    id: "previewBase",
    method: "POST",
    path: "/bases/{base}/preview",
    summary: "Show what a base policy would change for the tenants that use it",
    role: "operator",
    readOnly: true,
    params: baseParamsSchema,
    body: basePreviewInputSchema,
    response: basePreviewSchema,
    async handle({ env, params, body }) {
      const text = checkedText(body.policy);
      return preview(env, await fleetObject(env).baseWithMembers(params.base), text);
    },
  }),
  adminRoute({
    id: "deployBase",
    method: "POST",
    path: "/bases/{base}",
    summary: "Check a base policy against every tenant that uses it, and make it live for all",
    role: "operator",
    params: baseParamsSchema,
    body: baseInputSchema,
    response: rolloutSchema,
    handle: (call) => release(call, call.body, call.body.baseVersion),
  }),
  adminRoute({
    id: "rollBackBase",
    method: "POST",
    path: "/bases/{base}/rollback",
    summary: "Make an earlier version of a base policy live again for all",
    role: "operator",
    params: baseParamsSchema,
    body: rollbackInputSchema,
    response: rolloutSchema,
    async handle(call) {
      const { env, params, body } = call;
      const { parent, version } = await fleetObject(env).readBase(params.base);
      const wanted = body.version ?? parent;
      if (wanted === 0) throw new Refusal("conflict", `Version ${version} is the first, so none comes before it.`);
      return release(call, await fleetObject(env).readBase(params.base, wanted), body.baseVersion ?? version);
    },
  }),
  adminRoute({
    id: "listBaseVersions",
    method: "GET",
    path: "/bases/{base}/versions",
    summary: "List a base policy's versions, newest first",
    role: "operator",
    params: baseParamsSchema,
    query: versionListQuerySchema,
    response: versionListSchema,
    handle: ({ env, params, query }) => fleetObject(env).baseVersions(params.base, query.limit, query.before),
  }),
  adminRoute({
    id: "getBaseVersion",
    method: "GET",
    path: "/bases/{base}/versions/{version}",
    summary: "Read a version of a base policy",
    role: "operator",
    params: baseVersionParamsSchema,
    response: storedBaseSchema,
    handle: ({ env, params }) => fleetObject(env).readBase(params.base, params.version),
  }),
  adminRoute({
    id: "deleteBase",
    method: "DELETE",
    path: "/bases/{base}",
    summary: "Delete a base policy that no tenant uses",
    role: "operator",
    params: baseParamsSchema,
    handle({ env, params, note }) {
      note(params);
      return fleetObject(env).deleteBase(params.base);
    },
  }),
  tenantRoute({
    id: "getTenantBase",
    method: "GET",
    path: "/base",
    summary: "Read the base policy that the tenant's policy extends",
    role: "admin",
    response: storedBaseSchema,
    handle({ env, account }) {
      if (!account.base) throw new Refusal("not_found", "The tenant has no base policy.");
      return fleetObject(env).readBase(account.base.name);
    },
  }),
];
