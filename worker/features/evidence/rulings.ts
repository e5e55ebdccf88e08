import { refOf } from "../../../shared/base/crypto.ts";
import type { Refusal } from "../../../shared/base/refusal.ts";
import type { Ruling } from "../../../shared/features/evidence/book.ts";
import type { Obstacle, Screening } from "../../../shared/features/evidence/outcome.ts";
import type { Additions, Decided } from "../../objects/session/client.ts";
import type { CallContext } from "../../pipeline/context.ts";
import { askReviewer, awaitingApproval, callersWaitMs } from "../oversight/approvals.ts";

/** The rest are asked once these are settled. */
const ASKED_AT_ONCE = 20;

/** Puts a step's obstacles before a reviewer. What comes back is the rulings, or a refusal while none has been made. */
export async function seekRulings(call: CallContext, { obstacles, note }: Screening): Promise<Ruling[] | Refusal> {
  const { tenant, session, recorder } = call;
  const ask = ({ topic, reason }: Obstacle): ReturnType<typeof askReviewer> =>
    askReviewer(call, {
      kind: "evidence",
      topic: refOf(tenant.keys, "conflict", `${session} ${topic}`),
      reason: `${reason} The call's purpose is ${recorder.record.purpose ?? "not stated"}. A ruling holds for the rest of the session.`,
      waitMs: callersWaitMs(call),
      // The session hears of a ruling with its next call, however late that is.
      lastsMs: tenant.policy.settings.sessions.idleSeconds * 1000,
    });
  const asked = obstacles.slice(0, ASKED_AT_ONCE);
  const outcomes = await Promise.all(asked.map(ask));
  const rulings = outcomes.flatMap(({ status }, index): Ruling[] =>
    status === "granted" || status === "denied" ? [[asked[index].topic, status]] : [],
  );
  return rulings.length > 0 ? rulings : awaitingApproval(note, outcomes[0].id);
}

/** Decides a call again for as long as reviewers have ruled on what holds it up. */
export async function withRulings(
  call: CallContext,
  first: Decided,
  again: (more: Additions) => Promise<Decided>,
): Promise<Decided> {
  let decided = first;
  while (decided.kind === "refused" && decided.evidence && decided.refusal.code === "approval_required") {
    const rulings = await seekRulings(call, decided.evidence);
    if (!Array.isArray(rulings)) return { ...decided, refusal: rulings.data };
    decided = await again({ rulings });
  }
  return decided;
}
