import * as z from "zod";
import {
  deletionSchema,
  type Placement,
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
import { Refusal } from "../../../shared/base/refusal.ts";
import { recordChange } from "../../objects/audit/writer.ts";
import { fleetObject } from "../../objects/fleet/client.ts";
import { type Home, noteHome } from "../../objects/fleet/homes.ts";
import { fetchBase } from "../../objects/fleet/live-base.ts";
import { requireJurisdiction } from "../../objects/fleet/stubs.ts";
import { pointTo } from "../../objects/tenant/access-keys.ts";
import { type Account, accountKey, homeIn } from "../../objects/tenant/account.ts";
import { changeAccount, findAccount } from "../../objects/tenant/accounts.ts";
import { requireNotDeleting } from "../../objects/tenant/changes.ts";
import type { Env } from "../../platform/env.ts";
import { fromStorage } from "../../platform/failures.ts";
import { deleteTenant } from "./deletion.ts";
import { changeBase } from "./policies.ts";
import { adminRoute, tenantRoute } from "./route.ts";

/** Keeps one call well inside a Worker's 1,000 operations on storage. */
const TENANTS_PER_REWRAP = 50;

export function tenantViewOf({
  id,
  createdAt,
  allowedHosts,
  policyVersion,
  base,
  home,
  deleting,
}: Account): TenantView {
  const { jurisdiction, location } = home ?? {};
  return { id, createdAt, allowedHosts, policyVersion, base: base?.name, jurisdiction, location, deleting };
}

/** The home that a tenant has, or is to be created in. */
async function homeFor(env: Env, id: string, wanted: Placement): Promise<Home> {
  const existing = (await findAccount(env, id))?.account;
  if (existing) requireNotDeleting(existing);
  else requireJurisdiction(env, wanted);
  const home = existing ? homeIn(existing) : await fleetObject(env).place(id, wanted);
  const moved = (["jurisdiction", "location"] as const).find((field) => wanted[field] && wanted[field] !== home[field]);
  if (moved) {
    const cause = `A tenant stays where it was created, and this one's ${moved} is ${home[moved] ?? "not set"}.`;
    throw new Refusal("conflict", `${cause} Create another tenant there.`);
  }
  noteHome(id, home);
  return home;
}

export async function listTenants(env: Env, limit: number, cursor?: string): Promise<TenantList> {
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
    summary: "Create a tenant, or change its allowed hosts or base policy",
    role: "operator",
    params: z.object({ tenant: z.string() }),
    body: tenantInputSchema,
    response: tenantSchema,
    async handle(call) {
      const { env, params, body } = call;
      const { allowedHosts, base: name, ...placement } = body;
      call.note({ ...body, base: name === null ? "" : name });
      const base = name ? await fetchBase(env, name) : undefined;
      const home = await homeFor(env, params.tenant, placement);
      const account = await changeAccount(env, params.tenant, { kind: "configure", allowedHosts }, home);
      const keepsBase = name === undefined || base?.name === account.base?.name;
      return tenantViewOf(keepsBase ? account : await changeBase({ ...call, account }, base));
    },
  }),
  adminRoute({
    id: "deleteTenant",
    method: "DELETE",
    path: "/tenants/{tenant}",
    summary: "Delete a tenant with all that it stored; call again until done",
    role: "operator",
    endsTenant: true,
    params: z.object({ tenant: z.string() }),
    response: deletionSchema,
    async handle({ env, params: { tenant }, note }) {
      const deletion = await deleteTenant(env, tenant);
      note({ tenant, ...deletion });
      return deletion;
    },
  }),
  tenantRoute({
    id: "getTenant",
    method: "GET",
    path: "",
    summary: "Read a tenant",
    role: "reviewer",
    response: tenantSchema,
    handle: ({ account }) => tenantViewOf(account),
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
      if (!body.cursor) await fleetObject(env).rewrapBases();
      const { tenants, cursor } = await listTenants(env, TENANTS_PER_REWRAP, body.cursor);
      await Promise.all(tenants.map(({ id }) => rewrap(env, id)));
      return { tenants: tenants.length, cursor };
    },
  }),
];
