import { Buffer } from "node:buffer";
import type { Context } from "hono";
import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import type { Env } from "../../platform/env.ts";
import { openWithMaster, sealWithMaster } from "../../platform/secrets.ts";
import type { Bound } from "../arrival.ts";

/** How long each cookie lasts. */
const SECONDS = { "weir-sign-in": 600, "weir-person": 8 * 3600 };
type Name = keyof typeof SECONDS;

/** Agents' calls lie outside it, so no upstream is ever sent one. */
const PATH = "/_weir";

/** Behind a proxy, a request does not say by which address the browser knows the gateway. */
export const publicOrigin = ({ env, req }: Context<Bound>): string => new URL(env.WEIR_PUBLIC_URL || req.url).origin;

/** A change of these settings signs everyone out. */
const labelOf = (env: Env, name: Name): string =>
  JSON.stringify([name, env.WEIR_OIDC_ISSUER, env.WEIR_OIDC_CLIENT_ID, env.WEIR_ROLES]);

export function writeCookie(c: Context<Bound>, name: Name, value: object): void {
  const text = JSON.stringify({ value, until: Date.now() + SECONDS[name] * 1000 });
  const sealed = Buffer.from(sealWithMaster(c.env, "cookies", labelOf(c.env, name), text)).toString("base64url");
  const secure = publicOrigin(c).startsWith("https:");
  setCookie(c, name, sealed, { path: PATH, httpOnly: true, sameSite: "Lax", secure, maxAge: SECONDS[name] });
}

/** One that has expired, or that Weir did not write, is as good as none. */
export function readCookie<Value>(c: Context<Bound>, name: Name): Value | undefined {
  const sealed = Buffer.from(getCookie(c, name) ?? "", "base64url");
  try {
    const { value, until } = JSON.parse(openWithMaster(c.env, "cookies", labelOf(c.env, name), sealed));
    return Date.now() < until ? value : undefined;
  } catch {
    return undefined;
  }
}

export const clearCookie = (c: Context<Bound>, name: Name): void => void deleteCookie(c, name, { path: PATH });
