import { type Context, Hono } from "hono";
import { Refusal } from "../../../shared/base/refusal.ts";
import type { ChangeDetails } from "../../../shared/features/audit/entry.ts";
import { name } from "../../../shared/policy/common-schema.ts";
import { recordChange } from "../../objects/audit/writer.ts";
import { fleetObject } from "../../objects/fleet/client.ts";
import { fetchAccount } from "../../objects/tenant/accounts.ts";
import { requireNotDeleting } from "../../objects/tenant/changes.ts";
import { discardBody, requestBody, withBody } from "../../platform/body.ts";
import type { Env } from "../../platform/env.ts";
import type { Bound } from "../arrival.ts";
import { readJson, validate } from "../input.ts";
import { type AdminIdentity, authorize, identify } from "./access.ts";
import { openApiDocument } from "./openapi.ts";
import type { AdminRoute } from "./route.ts";
import { ROUTES } from "./routes.ts";

/** Room for a policy with some 200,000 words in its lists. */
const MAX_BODY_BYTES = 4 * 1024 * 1024;

type Admin = { Bindings: Env; Variables: { identity: AdminIdentity } };

const tooLarge = (): Refusal => new Refusal("too_large", "The admin API takes bodies of up to 4 MiB.");

export const admin = new Hono<Admin>();

admin.use(async (c, next) => {
  await next();
  c.header("cache-control", "no-store");
  c.header("x-content-type-options", "nosniff");
});

let description: object | undefined;
admin.get("/openapi.json", (c) => {
  description ??= openApiDocument(ROUTES);
  return c.json(description);
});

for (const route of ROUTES) {
  admin.on(
    route.method,
    route.path.replace(/\{(\w+)\}/g, ":$1"),
    async (c, next) => {
      const identity = await identify(c as unknown as Context<Bound>);
      authorize(identity.principal, route.role, c.req.param("tenant"));
      c.set("identity", identity);
      return next();
    },
    async (c) => {
      if (!route.body) return serve(route, c);
      const source = { ...requestBody(c.req.param("tenant") ?? "", c.req.raw), maxBytes: MAX_BODY_BYTES, tooLarge };
      try {
        return await withBody(source, (bytes) => serve(route, c, readJson(bytes)));
      } finally {
        if (!c.req.raw.bodyUsed) await discardBody(c.req.raw);
      }
    },
  );
}

async function serve(route: AdminRoute, c: Context<Admin>, body?: unknown): Promise<Response> {
  const { env, executionCtx: ctx, req } = c;
  const { principal, account: own } = c.get("identity");
  const tenant = validate("The tenant's id", name.optional(), req.param("tenant"));
  const account = tenant && route.needsAccount ? (own ?? (await fetchAccount(env, tenant)).account) : undefined;
  const isChange = route.method !== "GET" && !route.readOnly;
  if (account && isChange) requireNotDeleting(account);
  const details: ChangeDetails = {};
  const result = await route.handle({
    env,
    ctx,
    principal,
    params: route.params && validate("The path", route.params, req.param()),
    query: route.query && validate("The query", route.query, req.query()),
    body: route.body && validate("The body", route.body, body),
    account,
    note: (more) => Object.assign(details, more),
  });
  if (isChange) {
    const change = { keyId: principal.keyId, person: principal.person, change: route.id, details };
    await (tenant && !route.endsTenant ? recordChange(env, tenant, change) : fleetObject(env).record(change));
  }
  if (result instanceof Response) return result;
  return route.response ? Response.json(result) : c.body(null, 204);
}
