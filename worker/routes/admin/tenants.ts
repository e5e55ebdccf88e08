import * as z from "zod";
import {
  principalSchema,
  rewrapInputSchema,
  rewrapSchema,
  type TenantList,
  type TenantView,
  tenantInputSchema,
  tenantListQuerySchema,
  tenantListSchema,
  tenantSchema,
} from "../../../shared/api/tenants.ts";
import { recordChange } from "../../objects/audit/writer.ts";
import { pointTo } from "../../objects/tenant/access-keys.ts";
import { type Account, accountKey } from "../../objects/tenant/account.ts";
import { changeAccount } from "../../objects/tenant/accounts.ts";
import type { Env } from "../../platform/env.ts";
import { fromStorage } from "../../platform/failures.ts";
import { adminRoute, tenantRoute } from "./route.ts";

/** Keeps one call well inside a Worker's 1,000 operations on storage. */
const TENANTS_PER_REWRAP = 50;

const viewOf = ({ id, createdAt, allowedHosts, policyVersion }: Account): TenantView => ({
  id,
  createdAt,
  allowedHosts,
  policyVersion,
});

async function listTenants(env: Env, limit: number, cursor?: string): Promise<TenantList> {
  const prefix = accountKey("");
  const page = await fromStorage(() => env.POLICIES.list({ prefix, limit, cursor }));
  const tenants = page.keys.map(({ name }) => ({ id: name.slice(prefix.length) }));
  return { tenants, cursor: page.list_complete ? undefined : page.cursor };
}

/** Any change seals an account under the current master secret, even one that sets nothing. */
async function rewrap(env: Env, tenant: string): Promise<void> {
  const { accessKeys } = await changeAccount(env, tenant, { kind: "configure" });
  for (const { chosen } of accessKeys) if (chosen) await pointTo(env, { tenant, digest: chosen });
  await recordChange(env, tenant, { keyId: "operator", change: "rewrap", details: {} });
}

export const tenantRoutes = [
  adminRoute({
    id: "whoami",
    method: "GET",
    path: "/whoami",
    summary: "Say whose key this is",
    role: "reviewer",
    response: principalSchema,
    handle: ({ principal }) => principal,
  }),
  adminRoute({
    id: "listTenants",
    method: "GET",
    path: "/tenants",
    summary: "List tenants by id; a tenant's own people see only theirs",
    role: "reviewer",
    query: tenantListQuerySchema,
    response: tenantListSchema,
    handle: ({ env, principal: { tenant }, query }) =>
      tenant ? { tenants: [{ id: tenant }] } : listTenants(env, query.limit, query.cursor),
  }),
  adminRoute({
    id: "putTenant",
    method: "PUT",
    path: "/tenants/{tenant}",
    summary: "Create a tenant, or change its allowed hosts",
    role: "operator",
    params: z.object({ tenant: z.string() }),
    body: tenantInputSchema,
    response: tenantSchema,
    async handle({ env, params, body, note }) {
      note(body);
      return viewOf(await changeAccount(env, params.tenant, { kind: "configure", ...body }));
    },
  }),
  tenantRoute({
    id: "getTenant",
    method: "GET",
    path: "",
    summary: "Read a tenant",
    role: "reviewer",
    response: tenantSchema,
    handle: ({ account }) => viewOf(account),
  }),
  adminRoute({
    id: "rewrap",
    method: "POST",
    path: "/master-secret/rewrap",
    summary: "Move tenants from the previous master secret to the current one",
    role: "operator",
    body: rewrapInputSchema,
    response: rewrapSchema,
    async handle({ env, body }) {
      const { tenants, cursor } = await listTenants(env, TENANTS_PER_REWRAP, body.cursor);
      await Promise.all(tenants.map(({ id }) => rewrap(env, id)));
      return { tenants: tenants.length, cursor };
    },
  }),
];
