import { Refusal } from "../../../shared/base/refusal.ts";
import type { Summary } from "../../../shared/decide/call.ts";
import { DAY_SECONDS } from "../../../shared/policy/common-schema.ts";
import { toPoints } from "../../../shared/policy/price.ts";
import { spread } from "../../objects/audit/client.ts";
import type { Additions, Decided } from "../../objects/session/client.ts";
import { type CallContext, later } from "../../pipeline/context.ts";
import { askReviewer, awaitingApproval, callersWaitMs } from "./approvals.ts";

const SAMPLE_LASTS_MS = 7 * DAY_SECONDS * 1000;

function chargedTypes({ findings }: Summary): Record<string, number> {
  const types = new Map<string, number>();
  for (const { type, count, cost } of findings) if (cost > 0) types.set(type, (types.get(type) ?? 0) + count);
  return Object.fromEntries(types);
}

/** Takes an overrun to a reviewer. With a grant the call is decided again; without one, its refusal says how things stand. */
export async function seekGrant(
  call: CallContext,
  decided: Decided,
  again: (more: Additions) => Promise<Decided>,
): Promise<Decided> {
  if (decided.kind !== "refused" || decided.refusal.code !== "approval_required" || !decided.overrun) return decided;
  const { summary, refusal, overrun } = decided;
  const { id, status } = await askReviewer(call, {
    kind: "budget",
    topic: overrun.disclosure,
    reason: refusal.message,
    types: chargedTypes(summary),
    cost: toPoints(summary.cost),
    excerpts: overrun.excerpts,
    // A session remembers what was paid for. Without one, each retry and each later turn needs the grant again.
    once: call.session !== undefined,
    waitMs: callersWaitMs(call),
  });
  // A twin of this call may have used the grant, and paid for both.
  if (status === "granted" || status === "used") {
    return seekGrant(
      call,
      await again(status === "granted" ? { grant: { id, disclosure: overrun.disclosure } } : {}),
      again,
    );
  }
  const denied = `${refusal.message} A reviewer has denied it (approval ${id}). Send less personal data.`;
  const { data } = status === "denied" ? new Refusal("budget_exceeded", denied) : awaitingApproval(refusal.message, id);
  return { ...decided, refusal: data };
}

/** Sends a share of the sessions that have just become costly to the queue. The choice is by the session's ref. */
export function sampleSession(call: CallContext, decided: Decided): void {
  if (decided.kind !== "passed" || !decided.costly) return;
  const { summary, costly: excerpts } = decided;
  const { session } = call;
  const { share } = call.tenant.policy.settings.approvals.sample;
  if (session === undefined || spread(session) / 2 ** 32 >= share) return;
  const reason = "This session has spent most of its budget, and was sampled for a look.";
  const facts = { types: chargedTypes(summary), cost: toPoints(summary.cost), excerpts };
  later(call, askReviewer(call, { kind: "sample", topic: session, reason, lastsMs: SAMPLE_LASTS_MS, ...facts }));
}
