import { Buffer } from "node:buffer";
import { createHmac } from "node:crypto";
import type { Review } from "../../../shared/api/reviews.ts";
import type { Tenant } from "../tenant/caller.ts";

const TIMEOUT_MS = 10_000;
const BASE64_PREFIX = "whsec_";

/** Tells the tenant's webhook of a new item, signed as the Standard Webhooks specification says. Returns whether it is done with. */
export async function notify({ id: tenant, policy, credentials }: Tenant, review: Review): Promise<boolean> {
  const { webhook } = policy.settings;
  if (!webhook) return true;
  const secret = credentials.get(webhook.secret);
  if (secret === undefined) return false;
  const key = secret.startsWith(BASE64_PREFIX) ? Buffer.from(secret.slice(BASE64_PREFIX.length), "base64") : secret;
  const body = JSON.stringify({ type: review.kind === "alert" ? "alert" : "approval.requested", tenant, data: review });
  const timestamp = `${Math.floor(Date.now() / 1000)}`;
  const signature = createHmac("sha256", key).update(`${review.id}.${timestamp}.${body}`).digest("base64");
  const headers = {
    "content-type": "application/json",
    "webhook-id": review.id,
    "webhook-timestamp": timestamp,
    "webhook-signature": `v1,${signature}`,
  };
  const response = await fetch(webhook.url, {
    method: "POST",
    headers,
    body,
    redirect: "manual",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  await response.body?.cancel();
  return response.ok;
}
