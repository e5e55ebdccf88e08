import type { Assessed, Circumstances, Conflict } from "./conflicts.ts";
import { joinNotes, type Language, languageOf, notesOn } from "./notes.ts";
import type { Piece } from "./piece.ts";
import { type EvidenceUse, RULES } from "./use.ts";

/** A conflict that keeps a step from going on. */
export interface Obstacle extends Conflict {
  /** For a reviewer. */
  reason: string;
}

/** What the check of one step has found, as plain data. */
export interface Screening {
  uses: EvidenceUse[];
  obstacles: Obstacle[];
  /** The correction note on the obstacles. */
  note: string;
  language: Language;
}

const ACTIONS = { record: "recorded", granted: "granted", cut: "withheld", review: "review" } as const;

export const namesOf = ({ recordName, ref, subject }: Piece): Pick<EvidenceUse, "id" | "ref" | "subject"> => ({
  id: recordName,
  ref,
  subject,
});

function useOf(
  { piece, place, outlet, found, cited, conflict, isLeftOut }: Assessed,
  stopped: "withheld" | "refused",
): EvidenceUse {
  const use = { ...namesOf(piece), place, to: outlet.name, found, cited };
  if (!conflict) return { ...use, action: isLeftOut ? "withheld" : "allowed" };
  const { rule, risk, measure } = conflict;
  const reviewed = conflict.reviewed || measure === "review" || undefined;
  return {
    ...use,
    action: measure === "stop" || isLeftOut ? stopped : ACTIONS[measure],
    kind: RULES[rule].kind,
    rule,
    risk,
    reviewed,
  };
}

/** `blocking` are those of the assessed that cannot be mended by withholding them. */
export function screeningOf(
  assessed: readonly Assessed[],
  blocking: readonly Assessed[],
  around: Circumstances,
): Screening {
  const language = blocking.length > 0 ? languageOf(blocking[0].piece, around) : "en";
  const obstacles = blocking.map(({ piece, place, outlet, conflict }): Obstacle => {
    const { rule, risk } = conflict as Conflict;
    const where = `${place.replace("_", " ")}${outlet.name ? ` to ${outlet.name}` : ""}`;
    return {
      ...(conflict as Conflict),
      reason: `Evidence "${piece.recordName}" in a ${where} breaks the rule ${rule} (risk ${risk}).`,
    };
  });
  const uses = assessed.map((each): EvidenceUse => {
    const use = useOf(each, blocking.length > 0 ? "refused" : "withheld");
    // Nothing of a step that is held up goes anywhere.
    return blocking.length > 0 && use.action !== "review" ? { ...use, action: "refused" } : use;
  });
  return { uses, obstacles, note: joinNotes(notesOn(blocking, around), language), language };
}
