import { Refusal } from "../../shared/base/refusal.ts";
import type { Call, Summary } from "../../shared/decide/call.ts";
import type { Excerpt } from "../../shared/decide/excerpt.ts";
import { DAY_SECONDS } from "../../shared/policy/common-schema.ts";
import { toPoints } from "../../shared/policy/price.ts";
import { spread } from "../audit/shards.ts";
import type { Decided } from "../gateway/consult.ts";
import type { Exchange } from "../gateway/exchange.ts";
import { askReviewer, awaitingApproval, callersWaitMs } from "./approvals.ts";

const SAMPLE_LASTS_MS = 7 * DAY_SECONDS * 1000;

function chargedTypes({ findings }: Summary): Record<string, number> {
  const types = new Map<string, number>();
  for (const { type, count, cost } of findings) if (cost > 0) types.set(type, (types.get(type) ?? 0) + count);
  return Object.fromEntries(types);
}

/** Takes an overrun to a reviewer. With a grant the call is decided again; without one, its refusal says how things stand. */
export async function seekGrant(
  exchange: Exchange,
  decided: Decided,
  again: (grant: Call["grant"]) => Promise<Decided>,
): Promise<Decided> {
  if (decided.kind !== "refused" || decided.refusal.code !== "approval_required" || !decided.overrun) return decided;
  const { summary, refusal, overrun } = decided;
  const { id, status } = await askReviewer(exchange, {
    kind: "budget",
    topic: overrun.disclosure,
    reason: refusal.message,
    types: chargedTypes(summary),
    cost: toPoints(summary.cost),
    excerpts: overrun.excerpts,
    once: true,
    waitMs: callersWaitMs(exchange),
  });
  // A twin of this call may have used the grant, and paid for both.
  if (status === "granted" || status === "used") {
    return seekGrant(
      exchange,
      await again(status === "granted" ? { id, disclosure: overrun.disclosure } : undefined),
      again,
    );
  }
  const denied = `${refusal.message} A reviewer has denied it (approval ${id}). Send less personal data.`;
  const { code, message, headers } =
    status === "denied" ? new Refusal("budget_exceeded", denied) : awaitingApproval(refusal.message, id);
  return { ...decided, refusal: { code, message, headers } };
}

/** Sends a share of the sessions that have just become costly to the queue. The choice is by the session's ref. */
export function sampleSession(exchange: Exchange, summary: Summary, excerpts: Excerpt[]): void {
  const { session } = exchange.record;
  const { share } = exchange.tenant.policy.settings.approvals.sample;
  if (session === undefined || spread(session) / 2 ** 32 >= share) return;
  const reason = "This session has spent most of its budget, and was sampled for a look.";
  const facts = { types: chargedTypes(summary), cost: toPoints(summary.cost), excerpts };
  exchange.later(askReviewer(exchange, { kind: "sample", topic: session, reason, lastsMs: SAMPLE_LASTS_MS, ...facts }));
}
