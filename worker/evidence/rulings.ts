import { refOf } from "../../shared/base/crypto.ts";
import type { Refusal } from "../../shared/base/refusal.ts";
import type { Ruling } from "../../shared/features/evidence/book.ts";
import type { Obstacle, Screening } from "../../shared/features/evidence/outcome.ts";
import type { Decided } from "../gateway/consult.ts";
import type { Exchange } from "../gateway/exchange.ts";
import { askReviewer, awaitingApproval, callersWaitMs } from "../oversight/approvals.ts";

/** The rest are asked once these are settled. */
const ASKED_AT_ONCE = 20;

/** Puts a step's obstacles before a reviewer. What comes back is the rulings, or a refusal while none has been made. */
export async function seekRulings(exchange: Exchange, { obstacles, note }: Screening): Promise<Ruling[] | Refusal> {
  const { tenant, record } = exchange;
  const ask = ({ topic, reason }: Obstacle): ReturnType<typeof askReviewer> =>
    askReviewer(exchange, {
      kind: "evidence",
      topic: refOf(tenant.keys, "conflict", `${record.session} ${topic}`),
      reason: `${reason} The call's purpose is ${record.purpose ?? "not stated"}. A ruling holds for the rest of the session.`,
      waitMs: callersWaitMs(exchange),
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
export async function withRulings(exchange: Exchange, first: Decided, again: () => Promise<Decided>): Promise<Decided> {
  let decided = first;
  while (decided.kind === "refused" && decided.evidence && decided.refusal.code === "approval_required") {
    const rulings = await seekRulings(exchange, decided.evidence);
    if (!Array.isArray(rulings))
      return { ...decided, refusal: { code: rulings.code, message: rulings.message, headers: rulings.headers } };
    exchange.use.rulings = rulings;
    decided = await again();
  }
  return decided;
}
