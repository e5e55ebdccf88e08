import { Refusal } from "../../../shared/base/refusal.ts";
import { entryOf } from "../../../shared/base/tables.ts";
import { applyEdits } from "../../../shared/base/text.ts";
import { redactionOf } from "../../../shared/decide/placeholders/placeholder.ts";
import type { Ruling } from "../../../shared/features/evidence/book.ts";
import type { ReplyText } from "../../../shared/features/evidence/check-reply.ts";
import { kindOfOutlet, mayBeWaived } from "../../../shared/features/evidence/conflicts.ts";
import { JUDGE_TASK, type JudgeCase } from "../../../shared/features/evidence/describe.ts";
import { correction } from "../../../shared/features/evidence/notes.ts";
import type { Screening } from "../../../shared/features/evidence/outcome.ts";
import type { EvidenceUse } from "../../../shared/features/evidence/use.ts";
import { DISPLAY } from "../../../shared/policy/effective.ts";
import type { Transcript } from "../../../shared/reply/context.ts";
import { type Decided, SessionClient } from "../../objects/session/client.ts";
import type { CheckedReply } from "../../objects/session/evidence.ts";
import type { CallContext } from "../../pipeline/context.ts";
import { preparePolicy } from "../../pipeline/effective-policy.ts";
import type { Inspector } from "../../pipeline/hooks.ts";
import { askJudge } from "../oversight/judge.ts";
import { shownDescription, shownTerm } from "./names.ts";
import { seekRulings } from "./rulings.ts";
import { statedUseOf } from "./stated-use.ts";

const MAX_PIECES_JUDGED = 50;

function replyTextOf({ tenant }: CallContext, { use, text }: Transcript): ReplyText {
  if (use.kind !== "arguments") return { text, outlet: { kind: use.reasoning ? "reasoning" : "answer" } };
  const { localTools } = tenant.policy.settings;
  const listed = entryOf(localTools, use.tool);
  const name = listed ? use.tool : shownTerm(tenant, use.tool ?? "unnamed");
  return { text, outlet: { kind: kindOfOutlet("tool", listed?.sink), name, sink: listed?.sink } };
}

/** The judge is another recipient, so it gets no value that a detector finds. No answer counts as a yes. */
async function judgeObjects(call: CallContext, { reasoning, answer, evidence }: JudgeCase): Promise<boolean> {
  const { tenant, recorder } = call;
  const masked = (text: string): string =>
    applyEdits(
      text,
      tenant.policy.detector.scan(text).map((finding) => ({ ...finding, text: redactionOf(finding.type) })),
    );
  const question = {
    purpose: recorder.record.purpose,
    covers: entryOf(tenant.policy.settings.evidence.purposes, statedUseOf(call).purpose)?.description,
    evidence: evidence.slice(0, MAX_PIECES_JUDGED).map((description) => {
      const { id, source, purpose, secondaryPurposes, tags, types, consents } = shownDescription(tenant, description);
      return { id, source, purpose, secondaryPurposes, tags, types, consents };
    }),
    reasoning: masked(reasoning),
    answer: masked(answer),
  };
  return (await askJudge(call, JUDGE_TASK, [question]))?.[0] !== false;
}

/** Checks one reply: by its words, then by the judge, and again after each ruling. */
async function screenReply(
  call: CallContext,
  texts: ReplyText[],
  carried: string[],
  isLast: boolean,
): Promise<{ screening: Screening; waiting?: Refusal }> {
  const { env, tenant, session, limits } = call;
  const use = statedUseOf(call);
  const { policy } = preparePolicy(tenant.policy, DISPLAY, limits);
  let judged: string[] | undefined;
  const check = (more: { rulings?: Ruling[]; forJudge?: string[] }): Promise<CheckedReply> =>
    new SessionClient(env, tenant, session as string).checkReply({
      policy,
      purpose: use.purpose,
      step: { texts, cited: use.cited, judged },
      ...more,
    });
  const isReviewable = ({ obstacles }: Screening): boolean =>
    obstacles.length > 0 &&
    obstacles.every(
      ({ measure, rule, reviewed }) =>
        measure === "review" ||
        (isLast && policy.evidence.afterCorrections === "approve" && mayBeWaived(rule) && !reviewed),
    );

  let { screening, judgeCase } = await check({
    forJudge: policy.evidence.judge && carried.length > 0 ? carried : undefined,
  });
  const passable = screening.obstacles.length === 0 || isReviewable(screening);
  if (judgeCase && passable && (await judgeObjects(call, judgeCase))) {
    judged = carried;
    ({ screening } = await check({}));
  }
  while (isReviewable(screening)) {
    const rulings = await seekRulings(call, screening);
    if (!Array.isArray(rulings)) return { screening, waiting: rulings };
    ({ screening } = await check({ rulings }));
  }
  return { screening };
}

/** Holds the reply to a call that carries evidence, and has the model correct each conflict. */
export function evidenceInspectors(call: CallContext, decided: Decided): Inspector[] {
  const { recorder, tenant } = call;
  const inRequest = decided.evidence?.uses.filter(({ place }) => place === "request") ?? [];
  if (inRequest.length === 0) return [];
  const carried = inRequest.filter(({ action }) => action !== "withheld").map(({ ref }) => ref);
  const { corrections } = tenant.policy.settings.evidence;
  /** What earlier rounds used. How their conflicts ended is known only with the last round. */
  let earlier: EvidenceUse[] = [];
  let round = 0;
  let inspected: unknown;
  const record = (uses: EvidenceUse[]): void => {
    recorder.usedEvidence([...earlier, ...uses]);
    earlier = [];
  };

  const inspect: Inspector = async (reply, mayAskAgain) => {
    const isLast = !mayAskAgain || round >= corrections;
    const texts = reply.transcripts.map((transcript) => replyTextOf(call, transcript));
    const { screening, waiting } = await screenReply(call, texts, carried, isLast).catch((error) => {
      record([]);
      throw error;
    });
    const { obstacles, note, language } = screening;
    if (waiting) {
      record(screening.uses.map((use) => (use.rule ? { ...use, action: "review", reviewed: true } : use)));
      throw waiting;
    }
    // The same reply comes here twice if the upstream fails to give another.
    const uses = reply === inspected ? [] : screening.uses;
    inspected = reply;
    if (obstacles.length > 0 && !isLast) {
      earlier = earlier.concat(uses);
      return { askAgain: correction(note, language, round++) };
    }
    if (obstacles.length === 0) earlier = earlier.map((use) => (use.rule ? { ...use, action: "corrected" } : use));
    record(uses);
    if (obstacles.length > 0) throw new Refusal("evidence_discordance", `The model's reply is withheld. ${note}`);
    return undefined;
  };
  return [inspect];
}
