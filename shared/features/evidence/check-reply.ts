import { Attribution } from "./attribute.ts";
import { citationsIn } from "./citations.ts";
import { assess, type Circumstances, holdsUp, type Outlet, type Sighting } from "./conflicts.ts";
import type { Exposure } from "./exposure.ts";
import { matchOf } from "./match.ts";
import { type Screening, screeningOf } from "./outcome.ts";
import { isUnrestricted, type Piece, segmentsOf } from "./piece.ts";
import { hashesOf, type VaultLookup } from "./words.ts";

/** One text of a reply as the model wrote it, and where it is going. */
export interface ReplyText {
  text: string;
  outlet: Outlet;
}

export interface ReplyStep {
  texts: ReplyText[];
  exposure: Omit<Exposure, "quoted">;
  /** The ids in the request's x-weir-evidence. */
  cited?: string[];
  /** What came of asking the judge, unless it had no objection. */
  judged?: "objected" | "failed";
}

export const isCall = ({ kind }: Outlet): boolean => kind !== "reasoning" && kind !== "answer";

const placeOf = (outlet: Outlet): Sighting["place"] =>
  isCall(outlet) ? "tool_call" : (outlet.kind as "reasoning" | "answer");

/** The restricted pieces that could have shaped a reply. */
export const piecesToJudge = ({ exposure }: ReplyStep, { book }: Circumstances): Piece[] => [
  ...book.withKeys(exposure.seen).filter((piece) => !isUnrestricted(piece)),
  ...book.withKeys(exposure.withheld),
];

/**
 * Finds the evidence that a reply quotes or cites, or that a tool call of it inherits. `hasOwnWords` says of each text
 * whether it adds to what the request said. The texts are one step, so any conflict holds up all of them.
 */
export function checkReply(
  step: ReplyStep,
  hasOwnWords: readonly boolean[],
  given: Circumstances,
  vault: VaultLookup,
): Screening {
  const { texts, cited = [], judged, exposure } = step;
  const around = { ...given, judgeFailed: judged === "failed" };
  const { book } = around;
  const listed = new Set(texts.flatMap(({ text, outlet }) => (isCall(outlet) ? [] : citationsIn(text))));
  const sightings: Sighting[] = [];
  const sight = (piece: Piece, outlet: Outlet, found: Sighting["found"], more?: Partial<Sighting>): void => {
    const isCited = listed.has(piece.id) || cited.includes(piece.id);
    sightings.push({ piece, outlet, place: placeOf(outlet), found, cited: isCited, ...more });
  };

  // What a model says with no evidence near it is its own, unless it cites some.
  const mayQuote = exposure.seen.length + exposure.withheld.length + listed.size > 0;
  for (const [index, { text, outlet }] of mayQuote ? texts.entries() : []) {
    const segments = segmentsOf(text);
    const match = matchOf(segments, hashesOf(segments, vault), book, vault);
    const usages = match ? new Attribution(around, outlet).usagesIn(match, () => false) : [];
    for (const { piece, isQuoted, facets } of usages)
      sight(piece, outlet, isQuoted ? "content" : "value", { facets, hasPlaceholders: match?.hasPlaceholders });
    const used = new Set(usages.map(({ piece }) => piece));
    for (const piece of isCall(outlet) && hasOwnWords[index] ? book.withKeys(exposure.seen) : [])
      if (!used.has(piece)) sight(piece, outlet, "derived");
  }
  for (const piece of [...listed].flatMap((id) => book.withId(id) ?? []))
    sight(piece, { kind: "reasoning" }, "citation");
  for (const piece of judged ? piecesToJudge(step, around) : []) sight(piece, { kind: "reasoning" }, "judge");

  const assessed = assess(sightings, around);
  const heldUp = assessed.filter(({ conflict }) => holdsUp(conflict));
  const stopped = heldUp.filter(({ conflict }) => conflict?.measure === "stop");
  return screeningOf(assessed, stopped.length > 0 ? stopped : heldUp, around);
}
