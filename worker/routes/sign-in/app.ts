import { type Context, Hono } from "hono";
import type { SignInOptions } from "../../../shared/api/sign-in.ts";
import type { Principal } from "../../../shared/api/tenants.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import type { Env } from "../../platform/env.ts";
import { asRefusal } from "../../platform/failures.ts";
import type { Bound } from "../arrival.ts";
import { clearCookie, publicOrigin, readCookie, writeCookie } from "./cookies.ts";
import type { Attempt } from "./oidc.ts";
import { principalFor } from "./roles.ts";

// The libraries are loaded by the first sign-in, so that they cost the Worker's start nothing.

function methodOf(env: Env): SignInOptions["method"] {
  if (env.WEIR_ACCESS_TEAM) return "access";
  return env.WEIR_OIDC_ISSUER ? "oidc" : undefined;
}

/** The person behind a request from the console, if there is one. */
export async function signedIn(c: Context<Bound>): Promise<Principal | undefined> {
  const method = methodOf(c.env);
  if (method === "oidc") return readCookie(c, "weir-person");
  const token = method && c.req.header("cf-access-jwt-assertion");
  const claims = token && (await (await import("./access.ts")).accessClaims(c.env, token));
  return claims ? principalFor(c.env, claims) : undefined;
}

const callbackOf = (c: Context<Bound>): string => `${publicOrigin(c)}/_weir/sign-in/callback`;

/** A browser is sent to these, so they refuse in plain text. */
export const signIn = new Hono<Bound>().onError((error, c) => {
  const { message, status } = asRefusal(error);
  return c.text(message, status as 400);
});

signIn.use(async (c, next) => {
  c.header("cache-control", "no-store");
  await next();
});

signIn.get("/", (c) => c.json<SignInOptions>({ method: methodOf(c.env) }));

signIn.get("/start", async (c) => {
  const { url, attempt } = await (await import("./oidc.ts")).begin(c.env, callbackOf(c));
  writeCookie(c, "weir-sign-in", attempt);
  return c.redirect(url);
});

signIn.get("/callback", async (c) => {
  const attempt = readCookie<Attempt>(c, "weir-sign-in");
  if (!attempt)
    throw new Refusal("unauthorized", "This sign-in has expired, or began in another browser. Start again.");
  clearCookie(c, "weir-sign-in");
  const claims = await (await import("./oidc.ts")).complete(c.env, callbackOf(c), new URL(c.req.url), attempt);
  writeCookie(c, "weir-person", principalFor(c.env, claims));
  return c.redirect("/_weir/console");
});

signIn.delete("/", (c) => {
  clearCookie(c, "weir-person");
  return c.body(null, 204);
});
