import { Refusal } from "../../../shared/base/refusal.ts";
import { entryOf } from "../../../shared/base/tables.ts";
import { answersIn } from "../../../shared/features/evidence/answers.ts";
import { isCall, type ReplyText } from "../../../shared/features/evidence/check-reply.ts";
import { citationsIn } from "../../../shared/features/evidence/citations.ts";
import { kindOfOutlet } from "../../../shared/features/evidence/conflicts.ts";
import { isTelling } from "../../../shared/features/evidence/derive.ts";
import { type Exposure, quotedRunsOf } from "../../../shared/features/evidence/exposure.ts";
import { correction } from "../../../shared/features/evidence/notes.ts";
import { pairsIn, QuotationSpotter } from "../../../shared/features/evidence/reasoning.ts";
import type { EvidenceUse } from "../../../shared/features/evidence/use.ts";
import { isStore } from "../../../shared/policy/tools/sinks.ts";
import { isSpoken, QUOTATION, type ReplyContext, type Transcript } from "../../../shared/reply/context.ts";
import type { Decided } from "../../objects/session/client.ts";
import type { CallContext } from "../../pipeline/context.ts";
import type { Inspector, Watcher } from "../../pipeline/hooks.ts";
import { shownTerm } from "./names.ts";
import { screenReply } from "./screen-reply.ts";

function replyTextOf({ tenant }: CallContext, { use, text }: Transcript): ReplyText {
  if (use.kind !== "arguments") return { text, outlet: { kind: use.reasoning ? "reasoning" : "answer" } };
  const { localTools } = tenant.policy.settings;
  const listed = entryOf(localTools, use.tool);
  const name = listed ? use.tool : shownTerm(tenant, use.tool ?? "unnamed");
  return { text, outlet: { kind: kindOfOutlet("tool", listed?.sink), name, sink: listed?.sink } };
}

/** `isData` takes in the sentences of a reply's JSON, since any of them may be a model's. */
function textsOf(call: CallContext, { transcripts }: ReplyContext, isData: boolean): ReplyText[] {
  const isSaid = (transcript: Transcript): boolean => transcript.use.kind === "arguments" || isSpoken(transcript);
  const data = isData ? transcripts.filter((each) => !isSaid(each)).map(({ text }) => text) : [];
  return [...transcripts.filter(isSaid).map((transcript) => replyTextOf(call, transcript)), ...answersIn(data)];
}

function holdsOf({ tenant }: CallContext, { seen, isRestricted, limitsTools }: Exposure): Watcher["holds"] {
  const { evidence, localTools } = tenant.policy.settings;
  if (evidence.judge && isRestricted) return "all";
  const mayStore = seen.length > 0 && Object.values(localTools).some(({ sink }) => isStore(sink ?? ""));
  return limitsTools || mayStore ? "calls" : "nothing";
}

/** A model that saw no evidence can only cite or echo some, and "Done." is nothing to remember. */
function needsCheck(texts: readonly ReplyText[], { seen, withheld, mayEcho }: Exposure): boolean {
  const isExposed = seen.length + withheld.length > 0 || mayEcho;
  return texts.some(
    ({ text, outlet }) => (isExposed && (isCall(outlet) || isTelling(text))) || citationsIn(text).length > 0,
  );
}

/** The session knows what should become of a use. This says what did. */
function asItHappened(use: EvidenceUse, reply: ReplyContext, wentOut: boolean): EvidenceUse {
  const wasCut = (): boolean =>
    reply.transcripts.some(({ incidents }) => incidents.some(({ finding }) => finding.rule === QUOTATION));
  if (use.rule === "quoted_in_reasoning" && (wentOut || use.action === "withheld"))
    return { ...use, action: wasCut() ? "withheld" : "recorded" };
  return wentOut && use.action === "refused" ? { ...use, action: use.rule ? "recorded" : "allowed" } : use;
}

/** Has a reply checked, and the model correct each conflict while that is possible. */
function inspectorOf(call: CallContext, exposure: Exposure, holds: Watcher["holds"], isData: boolean): Inspector {
  const { recorder, tenant } = call;
  const { corrections } = tenant.policy.settings.evidence;
  /** What earlier rounds used. How their conflicts ended is known only with the last round. */
  let earlier: EvidenceUse[] = [];
  let round = 0;
  let inspected: unknown;
  const record = (uses: EvidenceUse[]): void => {
    recorder.usedEvidence([...earlier, ...uses]);
    earlier = [];
  };

  return async (reply, mayAskAgain, isOut = false) => {
    const texts = textsOf(call, reply, isData);
    if (isData && texts.length === 0) return undefined;
    if (round === 0 && holds !== "all" && !needsCheck(texts, exposure)) return undefined;
    const isLast = !mayAskAgain || round >= corrections;
    const { screening, waiting } = await screenReply(call, texts, exposure, isLast).catch((error) => {
      record([]);
      throw error;
    });
    const { obstacles, note, language } = screening;
    if (waiting) {
      record(screening.uses.map((use) => (use.rule ? { ...use, action: "review", reviewed: true } : use)));
      throw waiting;
    }
    const wentOut = ({ place }: EvidenceUse): boolean => isOut && (place !== "tool_call" || holds === "nothing");
    // The same reply comes here twice if the upstream fails to give another.
    const uses = reply === inspected ? [] : screening.uses.map((use) => asItHappened(use, reply, wentOut(use)));
    inspected = reply;
    // No other reply would mend the judge.
    if (obstacles.length > 0 && !isLast && obstacles.every(({ rule }) => rule !== "judge_failed")) {
      earlier = earlier.concat(uses);
      return { askAgain: correction(note, language, round++) };
    }
    if (obstacles.length === 0) earlier = earlier.map((use) => (use.rule ? { ...use, action: "corrected" } : use));
    record(uses);
    if (obstacles.length === 0) return undefined;
    throw new Refusal(
      "evidence_discordance",
      `${isOut ? "The rest of the" : "The"} model's reply is withheld. ${note}`,
    );
  };
}

/** Follows the reply to a call in a session with evidence. */
export function evidenceWatcher(call: CallContext, { exposure }: Decided, isData: boolean): Watcher | undefined {
  if (!exposure || (isData && exposure.seen.length === 0)) return undefined;
  const holds = holdsOf(call, exposure);
  let pairs: Set<number> | undefined;
  const spotQuotations = (): QuotationSpotter => {
    pairs ??= pairsIn(quotedRunsOf(exposure));
    return new QuotationSpotter(pairs);
  };
  return {
    holds,
    inspect: inspectorOf(call, exposure, holds, isData),
    spotQuotations: exposure.quoted ? spotQuotations : undefined,
  };
}
