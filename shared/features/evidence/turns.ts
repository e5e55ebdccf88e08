import type { Passage } from "../../decide/call.ts";
import type { SessionState } from "../../decide/state.ts";
import { DIGEST_LENGTH } from "../../read/digest.ts";
import type { EvidenceBook, NamedTurn, Turn } from "./book.ts";
import type { Piece } from "./piece.ts";
import type { Reading } from "./readings.ts";

// What a model wrote inherits what it had seen, and its place in the conversation says what that was:
//
//     call 1, care   U1(record)             noted under U1: saw the record
//     call 2, ads    U1 A1 U2               A1 follows U1, and is withheld with it. Noted under U2: did not see it
//     call 3, ads    U1 A1 U2 A2 U3         A2 follows U2, and passes
//
// A user says "yes" many times, so a note moves to the name of its reply as soon as that comes back.

/** Beyond these, a reply whose evidence has left the conversation is known by its words. */
const MAX_SEEN_IN_TURN = 200;
const NO_TURN: Turn = { seen: [], withheld: [] };

/** Without the count that tells its repeats apart, which changes when a client drops old messages. */
const nameOf = ({ id }: Passage): string => id.slice(0, DIGEST_LENGTH);

export interface Inheritance {
  /** For each passage, the evidence that its model had seen. */
  inherited: (readonly Piece[])[];
  /** The turns of the replies that are new. */
  answered: NamedTurn[];
}

/** A reply inherits what the session noted of its turn, and whatever stands before it and was not withheld then. */
export function inheritanceOf(readings: readonly Reading[], book: EvidenceBook, state: SessionState): Inheritance {
  const before = new Set<Piece>();
  const answered: NamedTurn[] = [];
  let asked: Turn | undefined;
  let ofReply: Piece[] | undefined;
  const inherited = readings.map(({ passage, usages }, index) => {
    if (passage.origin !== "assistant") {
      // Some clients add to a message after it has been answered.
      asked = book.turns.get(nameOf(passage)) ?? (ofReply ? undefined : asked);
      ofReply = undefined;
    } else if (!ofReply) {
      const name = `${index > 0 ? nameOf(readings[index - 1].passage) : ""} ${passage.id}`;
      const known = book.turns.get(name);
      const turn = known ?? (state.firstSent(passage.id) === undefined ? asked : undefined) ?? NO_TURN;
      for (const piece of book.withKeys(turn.seen)) before.add(piece);
      const withheld = new Set(turn.withheld);
      ofReply = [...before].filter(({ key }) => !withheld.has(key));
      if (!known && before.size > 0) answered.push([name, turn]);
    }
    for (const { piece } of usages) for (const origin of book.originsOf(piece)) before.add(origin);
    return ofReply ?? [];
  });
  return { inherited, answered };
}

/** What to note of a call that is leaving, unless the book says that already. */
export function turnOf(
  passages: readonly Passage[],
  seen: Piece[],
  withheld: Piece[],
  book: EvidenceBook,
): NamedTurn[] {
  const last = passages.findLast(({ origin }) => origin !== "envelope" && origin !== "assistant");
  if (!last) return [];
  const turn = { seen: seen.slice(-MAX_SEEN_IN_TURN).map(({ key }) => key), withheld: withheld.map(({ key }) => key) };
  return JSON.stringify(turn) === JSON.stringify(book.turns.get(nameOf(last)) ?? NO_TURN) ? [] : [[nameOf(last), turn]];
}
