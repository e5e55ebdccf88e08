import { Refusal } from "../../shared/base/refusal.ts";
import type { HeaderList } from "../../shared/read/headers.ts";
import { authenticate } from "../objects/tenant/authenticate.ts";
import type { Caller } from "../objects/tenant/caller.ts";
import type { Env } from "../platform/env.ts";
import { signingKeyIdOf } from "./sigv4.ts";

/** Where SDKs put an API key. */
export const KEY_HEADERS = ["authorization", "x-api-key", "api-key", "x-goog-api-key"];
const KEY_PARAMETER = /(?<=[?&])key=([^&]*)(?:&|$)/;

export interface Identity {
  caller: Caller;
  method: string;
  /** The path and query, less any key. */
  target: string;
  /** The caller's own credential for the upstream, which it sends beside `x-weir-key`. */
  ownHeaders: HeaderList;
  ownParameter?: string;
}

const tokenOf = (value: string): string => signingKeyIdOf(value) ?? value.replace(/^(?:Bearer|token)\s+/i, "");

const withoutKey = (target: string): string => target.replace(KEY_PARAMETER, "").replace(/[?&]$/, "");

/** Finds the agent key and whose it is. */
export async function identify(env: Env, { method, url, headers }: Request): Promise<Identity> {
  const target = url.slice(url.indexOf("/", url.indexOf("//") + 2));
  const sent: HeaderList = [];
  for (const name of KEY_HEADERS) {
    const value = headers.get(name);
    if (value) sent.push([name, value]);
  }
  const parameter = target.includes("key=")
    ? (new URLSearchParams(KEY_PARAMETER.exec(target)?.[0]).get("key") ?? undefined)
    : undefined;
  const explicit = headers.get("x-weir-key");
  // Claude Code may fill two of the places, and only one of them with Weir's key.
  const tokens = explicit
    ? [explicit]
    : [...sent.map(([, value]) => tokenOf(value)), ...(parameter ? [parameter] : [])];
  if (tokens.length === 0) {
    throw new Refusal("unauthorized", "The call has no agent key. Give it as the SDK's API key, or in x-weir-key.");
  }
  for (const token of tokens) {
    const caller = await authenticate(env, token);
    if (!caller) continue;
    const ownHeaders = explicit ? sent.filter(([, value]) => tokenOf(value) !== token) : [];
    const isGeminis = explicit && parameter !== token && /\/models\b/.test(target);
    const ownParameter = isGeminis ? parameter : undefined;
    return {
      caller,
      method,
      target: parameter === token || ownParameter ? withoutKey(target) : target,
      ownHeaders,
      ownParameter,
    };
  }
  throw new Refusal(
    "unauthorized",
    "Weir does not know this agent key. A provider's key goes in the tenant's credentials.",
  );
}
