import type { Call, Decision } from "../../decide/call.ts";
import { labelsOf } from "../../decide/decide.ts";
import { withLabelsOf } from "../../decide/placeholders/placeholder.ts";
import type { Settled } from "../../decide/settle.ts";
import type { SessionState } from "../../decide/state.ts";
import type { EffectivePolicy } from "../../policy/effective.ts";
import type { SegmentEdit } from "../../read/types.ts";
import type { EvidenceBook, Note } from "./book.ts";
import { type CheckedRequest, checkRequest, type EvidenceCall } from "./check-request.ts";
import { type Exposure, exposureOf } from "./exposure.ts";
import { addInstruction, placeForInstruction } from "./instruction.ts";
import type { Screening } from "./outcome.ts";
import type { Setting } from "./trace.ts";
import { turnOf } from "./turns.ts";
import type { EvidenceUse } from "./use.ts";
import { unsigned, withEdits } from "./withhold.ts";
import type { VaultLookup } from "./words.ts";

/** What the check of evidence adds to a decision. */
export interface EvidenceFindings {
  evidence?: Screening;
  registered?: EvidenceUse[];
  /** So many older pieces have given way at their subjects, and now hold only in their own sessions. */
  droppedEvidence?: number;
  /** On a call to a model in a session with evidence. */
  exposure?: Exposure;
}

interface Screened extends Settled {
  decision: Decision & EvidenceFindings;
}

/** `recalled` are values from the subject's memory, by placeholder, that the session has not taken in. */
export const vaultOf = (
  state: SessionState,
  policy: EffectivePolicy,
  book: EvidenceBook,
  recalled?: ReadonlyMap<string, string>,
): VaultLookup => ({
  labels: withLabelsOf(labelsOf(policy), state.types),
  valueBehind: (placeholder) => state.entryBehind(placeholder)?.value || recalled?.get(placeholder),
  erasedWordsBehind: (placeholder) => book.erasedWords.get(state.rowBehind(placeholder) ?? -1),
});

function refusalOver(evidence: Screening, { policy }: Call, { granted, spent }: SessionState): Screened["decision"] {
  const remaining = Math.max(0, policy.limit + granted - spent);
  const code = evidence.obstacles[0].measure === "stop" ? "evidence_discordance" : "approval_required";
  const summary = { cost: 0, remaining, degraded: false, counts: {}, findings: [], values: [], groups: [] };
  return { kind: "refused", summary, refusal: { code, message: evidence.note }, evidence };
}

/** What a model has been sent, for a later call that continues its stored reply or resends its answer. */
function notesOnSent(
  { seen, withheld, answered }: CheckedRequest,
  { policy, passages }: Call,
  book: EvidenceBook,
): Note[] {
  const upstream = policy.recipient;
  const notes = seen
    .filter(({ key }) => !book.sent.get(upstream)?.has(key))
    .map(({ key, subject }): Note => ({ kind: "sent", id: key, subject, upstream }));
  const turns = [...answered, ...turnOf(passages, seen, withheld, book)];
  return turns.length > 0 ? [...notes, { kind: "turns", turns }] : notes;
}

/** The step before the decision: it refuses a call over its evidence, or has `settle` decide what is left of it. */
export async function screen(
  book: EvidenceBook,
  setting: Setting,
  call: EvidenceCall,
  now: number,
  settle: (call: Call) => Promise<Settled>,
): Promise<Screened> {
  const { policy, use } = call;
  const { state } = setting;
  const around = { book, settings: policy.evidence, purpose: use?.purpose, now };
  let checked: CheckedRequest | undefined;
  if (policy.kind !== "agent" && call.passages.length > 0 && (!book.isEmpty || use?.cited)) {
    checked = await checkRequest(call, around, setting);
    if (!checked) return { decision: { kind: "incomplete" }, changes: [] };
    if (checked.screening.obstacles.length > 0)
      return { decision: refusalOver(checked.screening, call, state), changes: [] };
  }

  const { decision, changes }: Screened = await settle(checked ? { ...call, passages: checked.passages } : call);
  if (decision.kind !== "passed") return { decision, changes };
  if (checked?.screening.uses.length) decision.evidence = checked.screening;
  if (checked && policy.kind === "model") decision.exposure = exposureOf(checked, around);
  const edits = checked?.edits ?? new Map<number, SegmentEdit[]>();
  if (policy.history !== undefined) {
    if (checked) setting.keep(notesOnSent(checked, call, book));
    // Added any later, it would change a history that has been sent.
    const place = policy.evidence.citations && state.passageCount === 0 ? placeForInstruction(call) : book.instruction;
    if (place) addInstruction(edits, call, place);
    if (place && place !== book.instruction) setting.keep([{ kind: "instruction", place }]);
  }
  for (const [index, added] of edits) {
    const rewrite = withEdits(decision.rewrites[index], added);
    decision.rewrites[index] = checked?.passages[index].origin === "assistant" ? unsigned(rewrite) : rewrite;
  }
  return { decision, changes };
}
