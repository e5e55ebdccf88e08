import type { Call, SlotEdit, Verdict } from "../decide/call.ts";
import { labelsOf } from "../decide/decide.ts";
import type { Settled } from "../decide/settle.ts";
import type { SessionState } from "../decide/state.ts";
import type { Terms } from "../decide/terms.ts";
import type { EvidenceBook, Note } from "./book.ts";
import { type CheckedRequest, checkRequest } from "./check-request.ts";
import { addInstruction, placeForInstruction } from "./instruction.ts";
import type { Screening } from "./outcome.ts";
import { withEdits } from "./withhold.ts";
import type { Vault } from "./words.ts";

export interface Screened extends Settled {
  /** To be made durable with the changes. */
  notes: Note[];
}

export const vaultOf = (state: SessionState, terms: Terms): Vault => ({
  labels: labelsOf(terms),
  valueBehind: (placeholder) => state.entryBehind(placeholder)?.value,
});

function refusalOver(evidence: Screening, { terms }: Call, { granted, spent }: SessionState): Verdict {
  const remaining = Math.max(0, terms.limit + granted - spent);
  const code = evidence.obstacles[0].measure === "stop" ? "evidence_discordance" : "approval_required";
  const summary = { cost: 0, remaining, degraded: false, counts: {}, findings: [], values: [] };
  return { kind: "refused", summary, refusal: { code, message: evidence.note }, evidence };
}

const sentNotes = ({ carried }: CheckedRequest, { recipient }: Terms, book: EvidenceBook): Note[] =>
  carried
    .filter(({ id }) => !book.sent.get(recipient)?.has(id))
    .map(({ id, subject }) => ({ kind: "sent", id, subject, upstream: recipient }));

/** The step before the decision: it refuses a call over its evidence, or has `settle` decide what is left of it. */
export async function screen(
  book: EvidenceBook,
  state: SessionState,
  call: Call,
  now: number,
  settle: (call: Call) => Promise<Settled>,
): Promise<Screened> {
  const { terms, claim } = call;
  const leaves = terms.kind !== "agent" && terms.kind !== "display";
  let checked: CheckedRequest | undefined;
  if (leaves && (book.pieces.size > 0 || claim?.cited)) {
    checked = checkRequest(
      call,
      { book, settings: terms.evidence, purpose: claim?.purpose, now },
      vaultOf(state, terms),
    );
    if (!checked) return { verdict: { kind: "incomplete" }, changes: [], notes: [] };
    if (checked.screening.obstacles.length > 0)
      return { verdict: refusalOver(checked.screening, call, state), changes: [], notes: [] };
  }

  const { verdict, changes } = await settle(checked ? { ...call, passages: checked.passages } : call);
  if (verdict.kind !== "passed") return { verdict, changes, notes: [] };
  if (checked?.screening.uses.length) verdict.evidence = checked.screening;
  const notes = checked && terms.history !== undefined ? sentNotes(checked, terms, book) : [];
  const edits = checked?.edits ?? new Map<number, SlotEdit[]>();
  if (terms.history !== undefined) {
    // Added any later, it would change a history that has been sent.
    const place = terms.evidence.citations && state.memoCount === 0 ? placeForInstruction(call) : book.instruction;
    if (place) addInstruction(edits, call, place);
    if (place && place !== book.instruction) notes.push({ kind: "instruction", place });
  }
  for (const [index, added] of edits) verdict.rewrites[index] = withEdits(verdict.rewrites[index], added);
  return { verdict, changes, notes };
}
