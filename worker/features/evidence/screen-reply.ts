import type { Refusal } from "../../../shared/base/refusal.ts";
import { entryOf } from "../../../shared/base/tables.ts";
import { applyEdits } from "../../../shared/base/text.ts";
import { redactionOf } from "../../../shared/decide/placeholders/placeholder.ts";
import type { ReplyStep, ReplyText } from "../../../shared/features/evidence/check-reply.ts";
import { mayBeWaived } from "../../../shared/features/evidence/conflicts.ts";
import type { Exposure } from "../../../shared/features/evidence/exposure.ts";
import { JUDGE_TASK, type JudgeCase } from "../../../shared/features/evidence/judge-case.ts";
import type { Screening } from "../../../shared/features/evidence/outcome.ts";
import { DISPLAY } from "../../../shared/policy/effective.ts";
import { SessionClient } from "../../objects/session/client.ts";
import type { CheckedReply, ReplyToCheck } from "../../objects/session/evidence.ts";
import type { CallContext } from "../../pipeline/context.ts";
import { preparePolicy } from "../../pipeline/effective-policy.ts";
import { askJudge } from "../oversight/judge.ts";
import { shownDescription } from "./names.ts";
import { seekRulings } from "./rulings.ts";
import { statedUseOf } from "./stated-use.ts";

/** The judge is another recipient, so it gets no value that a detector finds. */
async function judge(
  call: CallContext,
  { reasoning, answer, calls, evidence }: JudgeCase,
): Promise<ReplyStep["judged"]> {
  const { tenant, recorder } = call;
  const masked = (text: string): string =>
    applyEdits(
      text,
      tenant.policy.detector.scan(text).map((finding) => ({ ...finding, text: redactionOf(finding.type) })),
    );
  const question = {
    purpose: recorder.record.purpose,
    covers: entryOf(tenant.policy.settings.evidence.purposes, statedUseOf(call).purpose)?.description,
    evidence: evidence.map((description) => {
      const { id, source, purpose, secondaryPurposes, tags, types, consents } = shownDescription(tenant, description);
      return { id, source, purpose, secondaryPurposes, tags, types, consents };
    }),
    reasoning: masked(reasoning),
    answer: masked(answer),
    calls: masked(calls) || undefined,
  };
  const answers = await askJudge(call, JUDGE_TASK, [question]);
  return !answers ? "failed" : answers[0] ? "objected" : undefined;
}

/** Checks one reply: by its words and origin, then by the judge, and again after each ruling. */
export async function screenReply(
  call: CallContext,
  texts: ReplyText[],
  { quoted: _, ...exposure }: Exposure,
  isLast: boolean,
): Promise<{ screening: Screening; waiting?: Refusal }> {
  const { env, tenant, session, limits } = call;
  const { purpose, cited } = statedUseOf(call);
  const { policy } = preparePolicy(tenant.policy, DISPLAY, limits);
  const step: ReplyStep = { texts, exposure, cited };
  const check = (more: Partial<ReplyToCheck>): Promise<CheckedReply> =>
    new SessionClient(env, tenant, session as string).checkReply({ policy, purpose, step, ...more });
  const mayAppeal = (): boolean =>
    (isLast || step.judged === "failed") && policy.evidence.afterCorrections === "approve";
  const isReviewable = ({ obstacles }: Screening): boolean =>
    obstacles.length > 0 &&
    obstacles.every(
      ({ measure, rule, reviewed }) => measure === "review" || (mayAppeal() && mayBeWaived(rule) && !reviewed),
    );

  let { screening, judgeCase } = await check({ forJudge: policy.evidence.judge && exposure.isRestricted });
  if (judgeCase && (screening.obstacles.length === 0 || isReviewable(screening))) {
    step.judged = await judge(call, judgeCase);
    if (step.judged) ({ screening } = await check({}));
  }
  while (isReviewable(screening)) {
    const rulings = await seekRulings(call, screening);
    if (!Array.isArray(rulings)) return { screening, waiting: rulings };
    ({ screening } = await check({ rulings }));
  }
  return { screening };
}
