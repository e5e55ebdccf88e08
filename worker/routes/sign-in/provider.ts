import { isLoopback } from "../../../shared/base/loopback.ts";
import { Refusal } from "../../../shared/base/refusal.ts";

export const PROVIDER_TIMEOUT_MS = 10_000;

/** Whoever could answer in a provider's place could sign in as anyone. */
export function providerUrl(variable: string, text = ""): URL {
  if (/^https:\/\/\w/.test(text) || (/^http:\/\/[\w[]/.test(text) && isLoopback(text))) return new URL(text);
  throw new Refusal("misconfigured", `Set ${variable} to an address that starts with https://.`);
}
