import { Refusal } from "../../shared/base/refusal.ts";
import { entryOf } from "../../shared/base/tables.ts";
import { applyEdits } from "../../shared/base/text.ts";
import { redactionOf } from "../../shared/decide/placeholders/placeholder.ts";
import type { Ruling } from "../../shared/features/evidence/book.ts";
import type { ReplyText } from "../../shared/features/evidence/check-reply.ts";
import { kindOfOutlet, mayBeWaived } from "../../shared/features/evidence/conflicts.ts";
import { JUDGE_TASK, type JudgeCase } from "../../shared/features/evidence/describe.ts";
import { correction } from "../../shared/features/evidence/notes.ts";
import type { Screening } from "../../shared/features/evidence/outcome.ts";
import { addUses, type EvidenceUse } from "../../shared/features/evidence/use.ts";
import type { Transcript } from "../../shared/reply/context.ts";
import { DISPLAY } from "../gateway/duties.ts";
import type { Exchange } from "../gateway/exchange.ts";
import type { Inspector } from "../gateway/held-reply.ts";
import { prepareTerms } from "../gateway/terms.ts";
import { askJudge } from "../oversight/judge.ts";
import type { Tasks } from "./keeper.ts";
import { shownDescription, shownTerm } from "./names.ts";
import { seekRulings } from "./rulings.ts";
import { askKeeper } from "./tasks.ts";

const MAX_PIECES_JUDGED = 50;

function replyTextOf({ tenant }: Exchange, { use, text }: Transcript): ReplyText {
  if (use.kind !== "arguments") return { text, outlet: { kind: use.reasoning ? "reasoning" : "answer" } };
  const { localTools } = tenant.policy.settings;
  const listed = entryOf(localTools, use.tool);
  const name = listed ? use.tool : shownTerm(tenant, use.tool ?? "unnamed");
  return { text, outlet: { kind: kindOfOutlet("tool", listed?.sink), name, sink: listed?.sink } };
}

/** The judge is another recipient, so it gets no value that a detector finds. No answer counts as a yes. */
async function judgeObjects(exchange: Exchange, { reasoning, answer, evidence }: JudgeCase): Promise<boolean> {
  const { tenant, record, use } = exchange;
  const masked = (text: string): string =>
    applyEdits(
      text,
      tenant.policy.detector.scan(text).map((finding) => ({ ...finding, text: redactionOf(finding.type) })),
    );
  const question = {
    purpose: record.purpose,
    covers: entryOf(tenant.policy.settings.evidence.purposes, use.purpose)?.description,
    evidence: evidence.slice(0, MAX_PIECES_JUDGED).map((description) => {
      const { id, source, purpose, secondaryPurposes, tags, types, consents } = shownDescription(tenant, description);
      return { id, source, purpose, secondaryPurposes, tags, types, consents };
    }),
    reasoning: masked(reasoning),
    answer: masked(answer),
  };
  return (await askJudge(exchange, JUDGE_TASK, [question]))?.[0] !== false;
}

/** Checks one reply: by its words, then by the judge, and again after each ruling. */
async function screenReply(
  exchange: Exchange,
  texts: ReplyText[],
  carried: string[],
  isLast: boolean,
): Promise<{ screening: Screening; waiting?: Refusal }> {
  const { env, tenant, record, use } = exchange;
  const { terms } = prepareTerms(tenant.policy, DISPLAY, exchange.standing);
  let judged: string[] | undefined;
  const check = (more: { rulings?: Ruling[]; forJudge?: string[] }): Promise<Tasks["reply"]["result"]> =>
    askKeeper(env, tenant, record.session as string, "reply", {
      terms,
      purpose: use.purpose,
      step: { texts, cited: use.cited, judged },
      ...more,
    });
  const isReviewable = ({ obstacles }: Screening): boolean =>
    obstacles.length > 0 &&
    obstacles.every(
      ({ measure, rule, reviewed }) =>
        measure === "review" ||
        (isLast && terms.evidence.afterCorrections === "approve" && mayBeWaived(rule) && !reviewed),
    );

  let { screening, judgeCase } = await check({
    forJudge: terms.evidence.judge && carried.length > 0 ? carried : undefined,
  });
  const passable = screening.obstacles.length === 0 || isReviewable(screening);
  if (judgeCase && passable && (await judgeObjects(exchange, judgeCase))) {
    judged = carried;
    ({ screening } = await check({}));
  }
  while (isReviewable(screening)) {
    const rulings = await seekRulings(exchange, screening);
    if (!Array.isArray(rulings)) return { screening, waiting: rulings };
    ({ screening } = await check({ rulings }));
  }
  return { screening };
}

/** Holds the reply to a call that carries evidence, and has the model correct each conflict. */
export function evidenceInspectors(exchange: Exchange): Inspector[] {
  const { record, tenant } = exchange;
  const inRequest = record.evidence?.filter(({ place }) => place === "request") ?? [];
  if (inRequest.length === 0) return [];
  const carried = inRequest.filter(({ action }) => action !== "withheld").map(({ ref }) => ref);
  const { corrections } = tenant.policy.settings.evidence;
  /** The conflicts of earlier rounds, which count as refused until a round is clean. */
  const uncorrected: EvidenceUse[] = [];
  let round = 0;
  let noted: unknown;

  const inspect: Inspector = async (context, mayAskAgain) => {
    const isLast = !mayAskAgain || round >= corrections;
    const texts = context.transcripts.map((transcript) => replyTextOf(exchange, transcript));
    const { screening, waiting } = await screenReply(exchange, texts, carried, isLast);
    const { uses, obstacles, note, language } = screening;
    const forPerson = (use: EvidenceUse): EvidenceUse =>
      use.rule ? { ...use, action: "review", reviewed: true } : use;
    // The same reply comes here twice if the upstream fails to give another.
    if (waiting || context !== noted) addUses(record, waiting ? uses.map(forPerson) : uses);
    noted = context;
    if (waiting) throw waiting;
    if (obstacles.length === 0) {
      for (const use of uncorrected.splice(0)) use.action = "corrected";
      return undefined;
    }
    if (isLast) throw new Refusal("evidence_discordance", `The model's reply is withheld. ${note}`);
    for (const use of uses) if (use.rule) uncorrected.push(use);
    return { askAgain: correction(note, language, round++) };
  };
  return [inspect];
}
