import type { Review } from "../../../shared/api/reviews.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import { reviewObject } from "../../objects/review/client.ts";
import type { Matter } from "../../objects/review/queue.ts";
import type { ReviewRequest, ReviewState } from "../../objects/review/review-object.ts";
import { numberHeader } from "../../pipeline/admit.ts";
import type { CallContext } from "../../pipeline/context.ts";
import { mayWait } from "../../platform/memory.ts";

/** Under the ten minutes after which SDKs give up on a call. */
const MAX_WAIT_SECONDS = 300;

export type Ask = Pick<ReviewRequest, "topic" | "once" | "waitMs"> &
  Partial<Pick<ReviewRequest, "lastsMs">> &
  Pick<Matter, "kind" | "reason"> &
  Partial<Pick<Matter, "types" | "cost" | "excerpts">>;

export function reviewRequestOf(
  { tenant, recorder }: CallContext,
  { topic, once, waitMs, lastsMs, ...matter }: Ask,
): ReviewRequest {
  const { approvals, webhook } = tenant.policy.settings;
  const { requestId, keyId, session, subject, upstream, operation } = recorder.record;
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
export function askReviewer(call: CallContext, ask: Ask): Promise<ReviewState> {
  const asked = reviewObject(call.env, call.tenant.id).ask(reviewRequestOf(call, ask));
  if (!ask.waitMs) return asked;
  return new Promise((resolve, reject) => {
    asked.then(resolve, reject);
    call.client.whenCutOff().then(reject);
    call.client.whenLeft(() => reject(new Refusal("approval_required", "The client left before a reviewer ruled.")));
  });
}

/** How long the caller is willing to wait for a ruling, if there is room to keep its call meanwhile. */
export function callersWaitMs({ request, tenant }: CallContext): number {
  const seconds = Math.min(numberHeader(request.headers, "x-weir-wait") ?? 0, MAX_WAIT_SECONDS);
  return mayWait(tenant.id) ? seconds * 1000 : 0;
}

/** The refusal of a call that a reviewer has yet to rule on. */
export function awaitingApproval(reason: string, id: Review["id"]): Refusal {
  const next = `A reviewer has been asked (approval ${id}). Send the same call again once it is granted, or with x-weir-wait: 60 to wait for the ruling.`;
  return new Refusal("approval_required", `${reason} ${next}`, { "x-weir-approval": id });
}
