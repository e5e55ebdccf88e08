import { Refusal } from "../../base/refusal.ts";
import { applyEdits } from "../../base/text.ts";
import type { SessionState } from "../../decide/state.ts";
import { dataType } from "../../detect/data-types.ts";
import type { EvidenceBook } from "./book.ts";
import { fingerprintsOf, type IsOld } from "./fingerprints.ts";
import {
  keyOf,
  MAX_CONTENT_CHARS,
  MAX_PHRASES_PER_SESSION,
  MAX_PIECES_PER_SESSION,
  type Piece,
  type Submission,
} from "./piece.ts";
import type { PieceNote } from "./piece-set.ts";
import { placeholdersIn, type VaultLookup } from "./words.ts";

export interface Registration {
  piece: Piece;
  /** The prints that tell no more than a value which the conversation had before. */
  old: number[];
  position?: number;
}

/** Refuses pieces that would take a session over its limits. */
export function requireRoom({ own }: EvidenceBook, pieces: number, phrases: number): void {
  const full = (what: string): Refusal =>
    new Refusal("too_large", `A session holds at most ${what} of evidence and of replies to it. Start a new one.`);
  if (own.index.phrases + phrases > MAX_PHRASES_PER_SESSION) throw full(`${MAX_PHRASES_PER_SESSION} phrases`);
  if (own.byKey.size + pieces > MAX_PIECES_PER_SESSION) throw full(`${MAX_PIECES_PER_SESSION} pieces`);
}

export const phrasesOf = ({ fingerprints }: Piece): number =>
  fingerprints.groups.reduce((sum, { prints }) => sum + prints.length, 0);

/** Whether a prompt or the user gave a value. An agent may paste a record before it registers it, so of its pieces only identifiers count. */
const wasGiven =
  ({ vault }: SessionState, isResult: boolean): IsOld =>
  (value) => {
    const row = vault.valueRow(value);
    if (row === undefined) return false;
    const { origin, type } = vault.kind(row);
    return (origin === "user" || origin === "system") && (isResult || dataType(type).kind === "identifier");
  };

/** Settles whom a result is about: the value behind its subject's placeholders, or else the session's own subject. */
export function withSubject(
  submission: Submission,
  ownSubject: string,
  vault: VaultLookup,
  refFor: (subject: string) => string,
): Submission {
  const { subjectId: hidden, subject } = submission;
  if (subject !== "") return submission;
  if (hidden === undefined) return { ...submission, subject: ownSubject };
  const edits = placeholdersIn(hidden, vault).map((marker) => ({
    ...marker,
    text: vault.valueBehind(marker.canonical) ?? "",
  }));
  if (edits.length === 0 || edits.some(({ text }) => text === ""))
    return { ...submission, subject: ownSubject, result: "unnamed" };
  return { ...submission, subject: refFor(applyEdits(hidden, edits)) };
}

/** The pieces that these submissions add to a book. A repeat adds none, and nothing that is registered can be changed. */
export function newPieces(
  submissions: readonly Submission[],
  book: EvidenceBook,
  state: SessionState,
  vault: VaultLookup,
  now: number,
): Registration[] {
  const added = new Map<string, Registration>();
  let phrases = 0;
  for (const { segments, position, subjectId, ...provenance } of submissions) {
    const before = book.own.byId.get(provenance.id) ?? added.get(provenance.id)?.piece;
    if (before && before.digest !== provenance.digest) {
      throw new Refusal(
        "conflict",
        `Evidence "${before.noteName}" is registered already and cannot be changed. An operator can record its subject's consent to another purpose.`,
      );
    }
    if (before) continue;
    if (segments.reduce((sum, { text }) => sum + text.length, 0) > MAX_CONTENT_CHARS) {
      throw new Refusal(
        "too_large",
        `A piece of evidence has at most ${MAX_CONTENT_CHARS} characters. Send it in parts.`,
      );
    }
    const { fingerprints, old } = fingerprintsOf(
      segments,
      vault,
      wasGiven(state, provenance.result !== undefined),
      subjectId,
    );
    const chinese = segments.some(({ text }) => /\p{Script=Han}{4}/u.test(text));
    const key = keyOf(provenance);
    const registeredAt = book.withKey(key)?.registeredAt ?? now;
    const piece = { ...provenance, key, registeredAt, chinese, fingerprints };
    phrases += phrasesOf(piece);
    requireRoom(book, added.size + 1, phrases);
    added.set(provenance.id, { piece, old, position });
  }
  return [...added.values()];
}

export function notesOf({ piece, old }: Registration, book: EvidenceBook, state: SessionState): PieceNote[] {
  const { subject, key } = piece;
  // The subject's evidence had it already, so it has not come only now.
  if (book.withKey(key)) return [{ kind: "piece", subject, piece, after: book.passagesBefore(piece) }];
  const note: PieceNote = { kind: "piece", subject, piece, after: state.passageCount };
  return old.length > 0 ? [note, { kind: "old", subject, key, prints: old }] : [note];
}
