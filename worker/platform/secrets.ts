import { Buffer } from "node:buffer";
import { createHash, createHmac } from "node:crypto";
import { seal, unseal } from "../../shared/base/crypto.ts";
import { Refusal } from "../../shared/base/refusal.ts";
import type { Env } from "./env.ts";

const REQUIRED = ["WEIR_MASTER_SECRET", "WEIR_ADMIN_TOKEN"] as const;
const MIN_MASTER_SECRET_LENGTH = 16;

export function requireSecrets(env: Env): void {
  if (env.WEIR_ADMIN_TOKEN && env.WEIR_MASTER_SECRET?.length >= MIN_MASTER_SECRET_LENGTH) return;
  const missing = REQUIRED.filter((name) => !env[name]);
  const cause = missing.length
    ? `Weir is missing ${missing.join(" and ")}`
    : `WEIR_MASTER_SECRET has fewer than ${MIN_MASTER_SECRET_LENGTH} characters`;
  throw new Refusal("misconfigured", `${cause}. Set a long random value with "wrangler secret put".`);
}

/** Keys for one use of the master secret: the current one first, then the previous one during a rotation. */
export const masterKeys = (env: Env, use: string): string[] =>
  [env.WEIR_MASTER_SECRET, env.WEIR_PREVIOUS_MASTER_SECRET].flatMap((secret) =>
    secret ? createHmac("sha256", secret).update(use).digest("base64url") : [],
  );

export const sealWithMaster = (env: Env, use: string, label: string, text: string): Uint8Array =>
  seal(masterKeys(env, use)[0], label, text);

export function openWithMaster(env: Env, use: string, label: string, sealed: Uint8Array): string {
  let cause: unknown;
  for (const key of masterKeys(env, use)) {
    try {
      return unseal(key, label, sealed);
    } catch (error) {
      // It may be sealed under the previous secret.
      cause = error;
    }
  }
  throw new Refusal(
    "misconfigured",
    "The tenant's stored settings cannot be read. If WEIR_MASTER_SECRET was changed, " +
      "set WEIR_PREVIOUS_MASTER_SECRET to its old value and finish the rotation.",
  ).because(cause);
}

export const digestOf = (secret: string): string => createHash("sha256").update(secret).digest("base64url");

export const isAdminToken = (env: Env, token: string): boolean =>
  crypto.subtle.timingSafeEqual(Buffer.from(digestOf(token)), Buffer.from(digestOf(env.WEIR_ADMIN_TOKEN)));
