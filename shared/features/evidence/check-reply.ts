import { assess, type Circumstances, type Outlet, type Sighting } from "./conflicts.ts";
import { citationsIn } from "./notes.ts";
import { type Screening, screeningOf } from "./outcome.ts";
import { type Piece, segmentsOf } from "./piece.ts";
import { tidyQuotations, withoutQuotations } from "./withhold.ts";
import type { VaultLookup } from "./words.ts";

/** One text of a reply as the model wrote it, and where it is going. */
export interface ReplyText {
  text: string;
  outlet: Outlet;
}

export interface ReplyStep {
  texts: ReplyText[];
  /** The ids in the request's x-weir-evidence. */
  cited?: string[];
  /** The refs of the pieces that the judge has found misused. */
  judged?: string[];
}

const placeOf = ({ kind }: Outlet): Sighting["place"] =>
  kind === "reasoning" || kind === "answer" ? kind : "tool_call";

export const piecesByRef = ({ book }: Circumstances, refs: readonly string[]): Piece[] => {
  const wanted = new Set(refs);
  return wanted.size === 0 ? [] : [...book.pieces.values()].filter(({ ref }) => wanted.has(ref));
};

/** Finds the evidence that a reply quotes or cites. Its texts are one step, so any conflict holds up all of them. */
export function checkReply(
  { texts, cited = [], judged = [] }: ReplyStep,
  around: Circumstances,
  vault: VaultLookup,
): Screening {
  const { book } = around;
  const listed = new Set(
    texts.flatMap(({ text, outlet }) => (placeOf(outlet) === "tool_call" ? [] : citationsIn(text))),
  );
  const isCited = ({ id }: Piece): boolean => listed.has(id) || cited.includes(id);
  const sightings = texts.flatMap(({ text, outlet }) => {
    const { pieces, hasPlaceholders } = book.index.match(segmentsOf(text), vault);
    return [...pieces].map(([piece, facets]): Sighting => {
      return {
        piece,
        outlet,
        place: placeOf(outlet),
        found: "content",
        cited: isCited(piece),
        facets,
        hasPlaceholders,
      };
    });
  });
  const inReasoning = (piece: Piece, found: Sighting["found"]): void => {
    sightings.push({ piece, outlet: { kind: "reasoning" }, place: "reasoning", found, cited: isCited(piece) });
  };
  for (const id of listed) if (book.pieces.has(id)) inReasoning(book.pieces.get(id) as Piece, "citation");
  for (const piece of piecesByRef(around, judged)) inReasoning(piece, "judge");

  const assessed = assess(sightings, around);
  const stopped = assessed.filter(({ conflict }) => conflict?.measure === "stop");
  const blocking = stopped.length > 0 ? stopped : assessed.filter(({ conflict }) => conflict?.measure === "review");
  return screeningOf(assessed, blocking, around);
}

/** A text with each quotation of evidence replaced by the evidence's id. */
export function withoutEvidence(text: string, { book }: Circumstances, vault: VaultLookup): string {
  const segments = [{ text, findings: [] }];
  const quotations = tidyQuotations(
    segments,
    book.index.locate(segments, vault, () => true),
  );
  return withoutQuotations(segments, quotations, ({ piece }) => `[evidence ${piece.recordName}]`)[0].text;
}
