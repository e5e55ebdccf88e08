import { Hono } from "hono";
import { HOOKS } from "../features/hooks.ts";
import { requireRunning } from "../pipeline/open-calls.ts";
import { serve } from "../pipeline/serve.ts";
import type { Env } from "../platform/env.ts";
import { requireSecrets } from "../platform/secrets.ts";
import { admin } from "./admin/app.ts";
import { agent } from "./agent/app.ts";
import { consoleFiles } from "./console/app.ts";
import { errorResponse, noSuchRoute } from "./errors.ts";
import { redeemTicket } from "./files/ticket.ts";
import { signIn } from "./sign-in/app.ts";
import { stop } from "./stop.ts";
import { upstreamEndpoint } from "./upstreams.ts";

/** Weir's own routes have a router to themselves, so their number and middleware cost a gateway call nothing. */
const own = new Hono<{ Bindings: Env }>().basePath("/_weir").onError(errorResponse).notFound(noSuchRoute);
own.use((c, next) => {
  requireSecrets(c.env);
  return next();
});
own.get("/health", (c) => {
  requireRunning();
  return c.json({ status: "ok" });
});
own.post("/stop", stop);
own.route("/admin", admin);
own.route("/sign-in", signIn);
own.route("/console", consoleFiles);
own.get("/console/", (c) => c.redirect("/_weir/console"));
own.route("/v1", agent);

const OWN_URL = /^[^/]*\/\/[^/]*\/_weir(?:[/?]|$)/;

export const app = {
  fetch: (request, env, background) =>
    OWN_URL.test(request.url)
      ? own.fetch(request, env, background)
      : serve({ request: redeemTicket(env, request), env, background, hooks: HOOKS }, upstreamEndpoint),
} satisfies ExportedHandler<Env>;
