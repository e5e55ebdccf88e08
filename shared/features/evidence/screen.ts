import type { Call, Decision } from "../../decide/call.ts";
import { labelsOf } from "../../decide/decide.ts";
import type { Settled } from "../../decide/settle.ts";
import type { SessionState } from "../../decide/state.ts";
import type { EffectivePolicy } from "../../policy/effective.ts";
import type { SegmentEdit } from "../../read/types.ts";
import type { EvidenceBook, Note } from "./book.ts";
import { type CheckedRequest, checkRequest, type EvidenceCall } from "./check-request.ts";
import { addInstruction, placeForInstruction } from "./instruction.ts";
import type { Screening } from "./outcome.ts";
import type { EvidenceUse } from "./use.ts";
import { withEdits } from "./withhold.ts";
import type { VaultLookup } from "./words.ts";

/** What the check of evidence adds to a decision. */
export interface EvidenceFindings {
  evidence?: Screening;
  registered?: EvidenceUse[];
}

export interface Screened extends Settled {
  decision: Decision & EvidenceFindings;
  /** To be made durable with the changes. */
  notes: Note[];
}

export const vaultOf = (state: SessionState, policy: EffectivePolicy): VaultLookup => ({
  labels: labelsOf(policy),
  valueBehind: (placeholder) => state.entryBehind(placeholder)?.value,
});

function refusalOver(evidence: Screening, { policy }: Call, { granted, spent }: SessionState): Screened["decision"] {
  const remaining = Math.max(0, policy.limit + granted - spent);
  const code = evidence.obstacles[0].measure === "stop" ? "evidence_discordance" : "approval_required";
  const summary = { cost: 0, remaining, degraded: false, counts: {}, findings: [], values: [], groups: [] };
  return { kind: "refused", summary, refusal: { code, message: evidence.note }, evidence };
}

const sentNotes = ({ carried }: CheckedRequest, { recipient }: EffectivePolicy, book: EvidenceBook): Note[] =>
  carried
    .filter(({ id }) => !book.sent.get(recipient)?.has(id))
    .map(({ id, subject }) => ({ kind: "sent", id, subject, upstream: recipient }));

/** The step before the decision: it refuses a call over its evidence, or has `settle` decide what is left of it. */
export async function screen(
  book: EvidenceBook,
  state: SessionState,
  call: EvidenceCall,
  now: number,
  settle: (call: Call) => Promise<Settled>,
): Promise<Screened> {
  const { policy, use } = call;
  const leaves = policy.kind !== "agent" && policy.kind !== "display";
  let checked: CheckedRequest | undefined;
  if (leaves && (book.pieces.size > 0 || use?.cited)) {
    checked = checkRequest(
      call,
      { book, settings: policy.evidence, purpose: use?.purpose, now },
      vaultOf(state, policy),
    );
    if (!checked) return { decision: { kind: "incomplete" }, changes: [], notes: [] };
    if (checked.screening.obstacles.length > 0)
      return { decision: refusalOver(checked.screening, call, state), changes: [], notes: [] };
  }

  const { decision, changes }: Omit<Screened, "notes"> = await settle(
    checked ? { ...call, passages: checked.passages } : call,
  );
  if (decision.kind !== "passed") return { decision, changes, notes: [] };
  if (checked?.screening.uses.length) decision.evidence = checked.screening;
  const notes = checked && policy.history !== undefined ? sentNotes(checked, policy, book) : [];
  const edits = checked?.edits ?? new Map<number, SegmentEdit[]>();
  if (policy.history !== undefined) {
    // Added any later, it would change a history that has been sent.
    const place = policy.evidence.citations && state.passageCount === 0 ? placeForInstruction(call) : book.instruction;
    if (place) addInstruction(edits, call, place);
    if (place && place !== book.instruction) notes.push({ kind: "instruction", place });
  }
  for (const [index, added] of edits) decision.rewrites[index] = withEdits(decision.rewrites[index], added);
  return { decision, changes, notes };
}
