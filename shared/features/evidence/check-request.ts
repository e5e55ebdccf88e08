import { Refusal } from "../../base/refusal.ts";
import type { Call, Passage } from "../../decide/call.ts";
import type { SegmentEdit } from "../../read/types.ts";
import type { Ruling } from "./book.ts";
import {
  type Assessed,
  assess,
  type Circumstances,
  kindOfOutlet,
  nameOfOwner,
  type Outlet,
  type Sighting,
} from "./conflicts.ts";
import { languageOf, notesOn, standIn } from "./notes.ts";
import { type Screening, screeningOf } from "./outcome.ts";
import type { Piece, Submission } from "./piece.ts";
import { blankedOf, type Reading, readingOf } from "./readings.ts";
import type { VaultLookup } from "./words.ts";

/** What a call says of itself that bears on evidence. */
export interface StatedUse {
  purpose?: string;
  /** The ids in x-weir-evidence. */
  cited?: string[];
  /** It carries on from a reply that the provider has stored, whose history Weir cannot withhold. */
  continues?: boolean;
  /** Rulings that the session has not heard of yet. */
  rulings?: Ruling[];
  /** To be registered: what the agent has sent for that, or results that the policy takes for evidence. */
  collected?: Submission[];
}

export interface EvidenceCall extends Call {
  use?: StatedUse;
}

export interface CheckedRequest {
  screening: Screening;
  /** To be decided in the place of the call's own. */
  passages: Passage[];
  /** The notes that take the place of what is withheld, by passage. */
  edits: Map<number, SegmentEdit[]>;
  /** What the recipient gets. */
  carried: Piece[];
}

function sightingsIn(readings: readonly Reading[], { policy, use }: EvidenceCall, { book }: Circumstances): Sighting[] {
  const { kind, upstream, sink } = policy;
  const name = upstream === undefined ? (kind === "store" ? undefined : sink) : nameOfOwner(upstream);
  const outlet: Outlet = { kind: kindOfOutlet(kind as Outlet["kind"], sink), name, sink };
  const cited = new Set(use?.cited);
  const sightings = new Map<Piece, Sighting & { facets: Set<string> }>();
  const sight = (piece: Piece, found: Sighting["found"]): Sighting & { facets: Set<string> } => {
    const sighting = sightings.get(piece) ?? {
      piece,
      outlet,
      place: "request",
      found,
      cited: cited.has(piece.id),
      facets: new Set(),
    };
    sightings.set(piece, sighting);
    return sighting;
  };

  // First, because withholding a quotation does not take back what the provider has.
  for (const id of (use?.continues && book.sent.get(policy.recipient)) || [])
    sight(book.pieces.get(id) as Piece, "stored_reply");
  for (const { match, passage } of readings) {
    for (const [piece, facets] of match.pieces) {
      const sighting = sight(piece, "content");
      if (passage.signed) sighting.found = "signed_reply";
      for (const facet of facets) sighting.facets.add(facet);
      sighting.hasPlaceholders ||= match.hasPlaceholders;
    }
  }
  for (const id of cited) {
    const piece = book.pieces.get(id);
    if (!piece)
      throw new Refusal(
        "invalid_request",
        "x-weir-evidence names an id that this session does not have. Register it first.",
      );
    sight(piece, "citation");
  }
  return [...sightings.values()];
}

function withhold(
  readings: readonly Reading[],
  stopped: readonly Assessed[],
  around: Circumstances,
  vault: VaultLookup,
): Pick<CheckedRequest, "passages" | "edits"> {
  const notes = new Map(notesOn(stopped, around).map((note, index) => [stopped[index].piece, note]));
  const edits = new Map<number, SegmentEdit[]>();
  const passages = readings.map((reading, index) => {
    if (reading.match.pieces.size === 0) return reading.passage;
    const withheld = new Set([...reading.match.pieces.keys()].filter((piece) => notes.has(piece)));
    if (withheld.size === 0) return reading.passage;
    const { passage, quotations } = blankedOf(reading, withheld, around.book, vault);
    const standIns = quotations.map(({ segment, start, end, piece }): SegmentEdit => {
      return [
        segment,
        start,
        end,
        standIn(languageOf(piece, around), withheld.delete(piece) ? notes.get(piece) : undefined),
      ];
    });
    edits.set(index, standIns);
    return passage;
  });
  return { passages, edits };
}

/** Finds the evidence in a call to a model, tool or store. Nothing comes back if it needs the text of history. */
export function checkRequest(
  call: EvidenceCall,
  around: Circumstances,
  vault: VaultLookup,
): CheckedRequest | undefined {
  const readings = call.passages.map((passage) => readingOf(passage, call.policy.history, around.book, vault));
  if (!readings.every((reading) => reading !== undefined)) return undefined;
  const assessed = assess(sightingsIn(readings, call, around), around);

  const stopped = assessed.filter(({ conflict }) => conflict?.measure === "stop");
  // A tool would take a note for data, and what is only cited, stored or signed cannot be cut out.
  const refused = stopped.filter(({ found }) => call.policy.kind === "tool" || found !== "content");
  const blocking = refused.length > 0 ? refused : assessed.filter(({ conflict }) => conflict?.measure === "review");
  const carried = assessed.filter(({ conflict }) => conflict?.measure !== "stop").map(({ piece }) => piece);
  return { screening: screeningOf(assessed, blocking, around), carried, ...withhold(readings, stopped, around, vault) };
}
