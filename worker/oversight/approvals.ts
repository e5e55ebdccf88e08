import type { Review } from "../../shared/api/reviews.ts";
import { Refusal } from "../../shared/base/refusal.ts";
import type { Env } from "../env.ts";
import type { Exchange } from "../gateway/exchange.ts";
import { numberHeader } from "../gateway/naming.ts";
import { unwrap } from "../tenants/storage.ts";
import type { Matter } from "./queue.ts";
import type { Outcome, Petition, ReviewObject } from "./review-object.ts";

/** Under the ten minutes after which SDKs give up on a call. */
const MAX_WAIT_SECONDS = 300;

export const reviewObject = (env: Env, tenant: string): DurableObjectStub<ReviewObject> =>
  env.REVIEWS.getByName(tenant);

export type Ask = Pick<Petition, "topic" | "once" | "waitMs"> &
  Partial<Pick<Petition, "lastsMs">> &
  Pick<Matter, "kind" | "reason"> &
  Partial<Pick<Matter, "types" | "cost" | "excerpts">>;

export function petitionOf({ tenant, record }: Exchange, { topic, once, waitMs, lastsMs, ...matter }: Ask): Petition {
  const { approvals, webhook } = tenant.policy.settings;
  const { requestId, keyId, session, subject, upstream, operation } = record;
  return {
    tenant: tenant.id,
    keys: tenant.keys,
    topic: `${matter.kind} ${topic}`,
    once,
    waitMs,
    lastsMs: lastsMs ?? approvals.expirySeconds * 1000,
    hasWebhook: webhook !== undefined,
    matter: { excerpts: [], ...matter, requestId, keyId, session, subject, destination: `${upstream} ${operation}` },
  };
}

/** Puts something before a reviewer, unless it already is, and says how it stands. `topic` holds no raw value. */
export const askReviewer = (exchange: Exchange, ask: Ask): Promise<Outcome> =>
  unwrap<Outcome>(reviewObject(exchange.env, exchange.tenant.id).ask(petitionOf(exchange, ask)));

/** How long the caller is willing to wait for a ruling. */
export const callersWaitMs = ({ request }: Exchange): number =>
  Math.min(numberHeader(request.headers, "x-weir-wait") ?? 0, MAX_WAIT_SECONDS) * 1000;

/** The refusal of a call that a reviewer has yet to rule on. */
export function awaitingApproval(reason: string, id: Review["id"]): Refusal {
  const next = `A reviewer has been asked (approval ${id}). Send the same call again once it is granted, or with x-weir-wait: 60 to wait for the ruling.`;
  return new Refusal("approval_required", `${reason} ${next}`, { "x-weir-approval": id });
}
