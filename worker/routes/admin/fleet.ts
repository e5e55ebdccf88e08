import {
  fleetChangesQuerySchema,
  fleetChangesSchema,
  fleetUsageQuerySchema,
  fleetUsageSchema,
} from "../../../shared/api/fleet.ts";
import { fleetObject } from "../../objects/fleet/client.ts";
import { loadAccount, unlessMissing } from "../../objects/tenant/accounts.ts";
import { adminRoute } from "./route.ts";
import { listTenants } from "./tenants.ts";
import { readUsage } from "./usage.ts";

export const fleetRoutes = [
  adminRoute({
    id: "getFleetUsage",
    method: "GET",
    path: "/usage",
    summary: "Sum each tenant's calls, cost and tokens over a period, a page of tenants at a time",
    role: "operator",
    query: fleetUsageQuerySchema,
    response: fleetUsageSchema,
    async handle({ env, query: { cursor, limit, interval, ...period } }) {
      const page = await listTenants(env, limit, cursor);
      const rows = page.tenants.map(async ({ id }) => {
        // KV may still list a tenant that has been deleted.
        const account = await loadAccount(env, id).catch(unlessMissing);
        if (!account || account.deleting) return [];
        const { calls, cost, results, tokens } = await readUsage(env, id, period, interval);
        return { id, calls, cost, results, tokens };
      });
      return { tenants: (await Promise.all(rows)).flat(), cursor: page.cursor };
    },
  }),
  adminRoute({
    id: "listFleetChanges",
    method: "GET",
    path: "/changes",
    summary: "List the changes that belong to no tenant's log, newest first",
    role: "operator",
    query: fleetChangesQuerySchema,
    response: fleetChangesSchema,
    handle: async ({ env, query }) => ({ changes: await fleetObject(env).changes(query.limit, query.before) }),
  }),
];
