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
import type { Quotation } from "./match.ts";
import { languageOf, notesOn, standIn } from "./notes.ts";
import { type Screening, screeningOf } from "./outcome.ts";
import type { Piece, Submission } from "./piece.ts";
import { blankedOf, type Reading, readingOf } from "./readings.ts";
import { type Setting, trace } from "./trace.ts";
import { type Inheritance, inheritanceOf } from "./turns.ts";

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

interface Traced extends Inheritance {
  readings: readonly Reading[];
}

export interface CheckedRequest extends Traced {
  outlet: Outlet;
  screening: Screening;
  /** To be decided in the place of the call's own. */
  passages: Passage[];
  /** The notes that take the place of what is withheld, by passage. */
  edits: Map<number, SegmentEdit[]>;
  /** What the recipient gets, and what it does not. */
  seen: Piece[];
  withheld: Piece[];
}

/** Of several ways in which a piece is in a call, the first here is named. The first two cannot be cut out. */
const WAYS: Sighting["found"][] = ["stored_reply", "signed_reply", "content", "value", "derived", "citation"];
const CAN_BE_CUT: Sighting["found"][] = ["content", "value", "derived"];

function outletOf({ policy: { kind, upstream, sink } }: EvidenceCall): Outlet {
  const name =
    upstream !== undefined ? nameOfOwner(upstream) : kind === "store" || kind === "display" ? undefined : sink;
  return { kind: kindOfOutlet(kind as Outlet["kind"], sink), name, sink };
}

function sightingsIn({ readings, inherited }: Traced, call: EvidenceCall, { book }: Circumstances): Sighting[] {
  const { policy, use } = call;
  const outlet = outletOf(call);
  const cited = new Set(use?.cited);
  const sightings = new Map<Piece, Sighting & { facets: Set<string> }>();
  const sight = (piece: Piece, found: Sighting["found"]): Sighting & { facets: Set<string> } => {
    let sighting = sightings.get(piece);
    sighting ??= { piece, outlet, place: "request", found, cited: cited.has(piece.id), facets: new Set() };
    if (sighting.found !== found && WAYS.indexOf(found) < WAYS.indexOf(sighting.found)) sighting.found = found;
    sightings.set(piece, sighting);
    return sighting;
  };

  for (const name of (use?.continues && book.sent.get(policy.recipient)) || []) {
    const piece = book.withKey(name) ?? book.withId(name);
    if (piece) sight(piece, "stored_reply");
  }
  for (const [index, { passage, usages, hasPlaceholders }] of readings.entries()) {
    for (const { piece, isQuoted, facets } of usages) {
      const found = piece.from ? "derived" : isQuoted ? "content" : "value";
      for (const origin of book.originsOf(piece)) {
        const sighting = sight(origin, passage.signed ? "signed_reply" : found);
        for (const facet of facets) sighting.facets.add(facet);
        sighting.hasPlaceholders ||= hasPlaceholders;
      }
    }
    for (const piece of inherited[index]) sight(piece, passage.signed ? "signed_reply" : "derived");
  }
  for (const id of policy.kind === "display" ? [] : cited) {
    const piece = book.withId(id);
    if (!piece)
      throw new Refusal(
        "invalid_request",
        "x-weir-evidence names an id that this session does not have. Register it first.",
      );
    sight(piece, "citation");
  }
  return [...sightings.values()];
}

/** A speaker's name, which providers accept only in this form. */
const SPEAKER = /^[\w-]+$/;

/** Every text of a passage. */
const allOf = ({ passage }: Reading, piece: Piece): Quotation[] =>
  passage.segments.flatMap(({ text, isKey, field, findings }, segment) =>
    isKey || (field === "name" && findings.length === 0 && SPEAKER.test(text))
      ? []
      : [{ segment, start: 0, end: text.length, piece }],
  );

/** `left` is what the recipient still gets. */
function withhold(
  traced: Traced,
  stopped: readonly Assessed[],
  around: Circumstances,
): Pick<CheckedRequest, "passages" | "edits"> & { left: Traced } {
  const { readings, inherited } = traced;
  const left = { ...traced, readings: [...readings], inherited: [...inherited] };
  const notes = new Map(notesOn(stopped, around).map((note, index) => [stopped[index].piece, note]));
  const stoppedOrigin = (piece: Piece): Piece | undefined =>
    around.book.originsOf(piece).find((origin) => notes.has(origin));
  const edits = new Map<number, SegmentEdit[]>();
  const passages = readings.map((reading, index) => {
    if (notes.size === 0) return reading.passage;
    const usages = reading.usages.filter(({ piece }) => stoppedOrigin(piece));
    const repeated = reading.passage.origin === "assistant" && usages.find(({ piece, isMost }) => piece.from && isMost);
    const shapedBy = inherited[index].find((piece) => notes.has(piece)) ?? (repeated ? repeated.piece : undefined);
    if (usages.length === 0 && !shapedBy) return reading.passage;
    left.readings[index] = {
      ...reading,
      usages: shapedBy ? [] : reading.usages.filter(({ piece }) => !stoppedOrigin(piece)),
    };
    if (shapedBy) left.inherited[index] = [];
    const name = `${shapedBy?.key} ${usages.map(({ piece }) => piece.key)}`;
    const { passage, quotations } = blankedOf(reading, name, () =>
      (shapedBy ? allOf(reading, shapedBy) : []).concat(usages.flatMap((usage) => usage.quotations)),
    );
    const noted = new Set<Piece>();
    const standIns = quotations.map(({ segment, start, end, piece }): SegmentEdit => {
      const origin = stoppedOrigin(piece) as Piece;
      const note = noted.has(origin) ? undefined : notes.get(origin);
      noted.add(origin);
      return [segment, start, end, standIn(languageOf(origin, around), note)];
    });
    edits.set(index, standIns);
    return passage;
  });
  return { passages, edits, left };
}

/** Finds the evidence in a call to a model, tool, store or display. Nothing comes back if it needs the text of history. */
export async function checkRequest(
  call: EvidenceCall,
  around: Circumstances,
  setting: Setting,
): Promise<CheckedRequest | undefined> {
  const { kind, history, takesNoNotes } = call.policy;
  const readings = call.passages.map((passage) => readingOf(passage, history, around.book));
  if (!readings.every((reading) => reading !== undefined)) return undefined;
  const outlet = outletOf(call);
  await trace(readings, outlet, around, setting);
  const inheritance =
    kind === "model"
      ? inheritanceOf(readings, around.book, setting.state)
      : { inherited: readings.map(() => []), answered: [] };
  const traced = { readings, ...inheritance };
  const assessed = assess(sightingsIn(traced, call, around), around);

  const stopped = assessed.filter(({ conflict }) => conflict?.measure === "stop");
  // A tool or a screen would take a note for data.
  const refused = stopped.filter(
    ({ found }) => kind === "tool" || kind === "display" || takesNoNotes || !CAN_BE_CUT.includes(found),
  );
  const blocking = refused.length > 0 ? refused : assessed.filter(({ conflict }) => conflict?.measure === "review");
  const { left, ...rewriting } = withhold(traced, blocking.length > 0 ? [] : stopped, around);
  // A summary of two records goes with either, and then the other is not sent either.
  const sent = new Set((stopped.length > 0 ? sightingsIn(left, call, around) : assessed).map(({ piece }) => piece));
  for (const each of assessed) each.isLeftOut = each.conflict?.measure === "stop" || !sent.has(each.piece);
  return {
    ...traced,
    ...rewriting,
    outlet,
    screening: screeningOf(assessed, blocking, around),
    seen: assessed.filter(({ isLeftOut }) => !isLeftOut).map(({ piece }) => piece),
    withheld: assessed.filter(({ isLeftOut }) => isLeftOut).map(({ piece }) => piece),
  };
}
