import type { Handler } from "hono";
import { flushTelemetry } from "../features/telemetry/exporter.ts";
import { finishRefused } from "../pipeline/finish.ts";
import { stopCalls } from "../pipeline/open-calls.ts";
import { isAdminToken } from "../platform/secrets.ts";
import type { Bound } from "./arrival.ts";
import { noSuchRoute } from "./errors.ts";

/**
 * The open request of the `weir` command, which sends its body only when the gateway is to stop. It is made in
 * advance, because a workerd that has had SIGTERM takes no new request, and exits with its last.
 */
export const stop: Handler<Bound> = async ({ req, env, executionCtx }) => {
  const token = req.header("authorization")?.replace(/^Bearer /, "") ?? "";
  if (!env.WEIR_LOCAL || !isAdminToken(env, token)) return noSuchRoute();
  if ((await req.text()).trim() !== "stop") return noSuchRoute();
  await stopCalls(env, executionCtx, finishRefused);
  await flushTelemetry(env, []);
  return new Response(null, { status: 204 });
};
