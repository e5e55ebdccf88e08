import type * as z from "zod";
import type { Principal } from "../../../shared/api/tenants.ts";
import type { ChangeDetails } from "../../../shared/features/audit/entry.ts";
import type { Account } from "../../objects/tenant/account.ts";
import type { Env } from "../../platform/env.ts";

export interface AdminCall<Params, Query, Body> {
  env: Env;
  ctx: Pick<ExecutionContext, "waitUntil">;
  principal: Principal;
  params: Params;
  query: Query;
  body: Body;
  /** Adds to the audit record of this change. Give ids and refs, never a raw value. */
  note(details: ChangeDetails): void;
}

interface Declaration<Params, Query, Body, Result, Extra> {
  /** The operation's id in the OpenAPI document, and the name of its change in the audit log. */
  id: string;
  method: "GET" | "POST" | "PUT" | "DELETE";
  /** With parameters in braces, like `/keys/{id}`. */
  path: string;
  summary: string;
  /** The least role that may call it: reviewer, then admin, then operator. */
  role: Principal["role"];
  /** For a POST that changes nothing. Every other POST, PUT and DELETE is recorded, in its tenant's log or the fleet's. */
  readOnly?: true;
  /** It takes its tenant's log away, so it is recorded in the fleet's. */
  endsTenant?: true;
  params?: z.ZodType<Params>;
  query?: z.ZodType<Query>;
  body?: z.ZodType<Body>;
  /** Left out, the route answers 204, or with the Response that its handler makes. */
  response?: z.ZodType<Result>;
  /** The media type of such a Response. */
  produces?: string;
  handle(call: AdminCall<Params, Query, Body> & Extra): NoInfer<Result | Response | Promise<Result | Response>>;
}

export type AdminRoute = Declaration<unknown, unknown, unknown, unknown, { account?: Account }> & {
  /** Its tenant must exist, and is handed to it. */
  needsAccount?: true;
};

/** Declares a route under /_weir/admin. List it in routes.ts. */
export const adminRoute = <Params, Query, Body, Result = void>(
  route: Declaration<Params, Query, Body, Result, unknown>,
): AdminRoute => route as AdminRoute;

/** Declares a route under /_weir/admin/tenants/{tenant}, for the operator and that tenant's own people. */
export const tenantRoute = <Params, Query, Body, Result = void>(
  route: Declaration<Params, Query, Body, Result, { account: Account }>,
): AdminRoute => ({ ...(route as AdminRoute), path: `/tenants/{tenant}${route.path}`, needsAccount: true });

/** Who a policy's version is listed under. */
export const authorOf = ({ person, keyId }: Principal): string => person ?? keyId;
