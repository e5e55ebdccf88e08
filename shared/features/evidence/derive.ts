import type { SessionState } from "../../decide/state.ts";
import { Digest } from "../../read/digest.ts";
import type { EvidenceBook } from "./book.ts";
import { isCall, type ReplyStep, type ReplyText } from "./check-reply.ts";
import { requestWordsOf } from "./exposure.ts";
import { fingerprintsOfReply, MIN_PHRASE_WEIGHT, PHRASE_WEIGHT } from "./fingerprints.ts";
import { PhraseIndex, search } from "./phrase-index.ts";
import { type Piece, segmentsOf } from "./piece.ts";
import type { PieceNote } from "./piece-set.ts";
import { phrasesOf, requireRoom } from "./register.ts";
import { type Hashes, hashesOf, readWords, type VaultLookup } from "./words.ts";

/** Notes and records name the evidence that the model saw, and the rules go by that. */
const NO_PROVENANCE = {
  id: "",
  ref: "",
  noteName: "",
  recordName: "",
  digest: "",
  source: "",
  purpose: "",
  secondaryPurposes: [],
  tags: [],
  chinese: false,
};

/** Two or three words of arguments, like a status and a page, are no account of anything. */
const lightestOf = ({ outlet }: ReplyText): number => (isCall(outlet) ? PHRASE_WEIGHT : MIN_PHRASE_WEIGHT);

/** Whether a text has enough words to be known again, or to quote anything. */
export function isTelling(text: string): boolean {
  let weight = 0;
  readWords(text, undefined, (_, added) => (weight += added));
  return weight >= MIN_PHRASE_WEIGHT;
}

/**
 * A text that a model wrote after seeing evidence, as a piece that has that evidence's limits. Phrases that the request
 * held are left out: they have their own origin. Nothing comes back if that leaves none.
 */
function derive(
  written: ReplyText,
  seen: readonly Piece[],
  request: readonly Hashes[],
  vault: VaultLookup,
  now: number,
): Piece | undefined {
  const from = seen.map(({ key }) => key);
  const key = new Digest().add(`${from} `).add(written.text).end();
  const segments = segmentsOf(written.text);
  const pieceWithout = (leftOut?: ReadonlySet<number>): Piece => ({
    ...NO_PROVENANCE,
    key,
    subject: seen[0].subject,
    registeredAt: now,
    from,
    fingerprints: fingerprintsOfReply(segments, vault, lightestOf(written), leftOut),
  });

  const whole = pieceWithout();
  const index = new PhraseIndex();
  index.add(whole);
  const repeated = new Set<number>();
  for (const words of index.phrases > 0 ? request : []) search(words, [index], (print) => repeated.add(print));
  const piece = repeated.size === 0 ? whole : pieceWithout(repeated);
  return piece.fingerprints.whole > 0 ? piece : undefined;
}

/** The notes that a reply adds to a book, and for each of its texts whether that has words of its own. */
export function derivedFrom(
  { texts, exposure }: ReplyStep,
  book: EvidenceBook,
  { subject: own, passageCount: after }: SessionState,
  vault: VaultLookup,
  now: number,
): { notes: PieceNote[]; hasOwnWords: boolean[] } {
  const seen = book.withKeys(exposure.seen);
  const pieces = texts.map((text) =>
    seen.length > 0 ? derive(text, seen, requestWordsOf(exposure), vault, now) : undefined,
  );
  const added = pieces.flatMap((piece) => (piece && !book.own.byKey.has(piece.key) ? [piece] : []));
  requireRoom(
    book,
    added.length,
    added.reduce((sum, piece) => sum + phrasesOf(piece), 0),
  );
  const subjects = [...new Set(seen.map(({ subject }) => subject))].sort(
    (a, b) => Number(b === own) - Number(a === own),
  );
  return {
    notes: added.map((piece) => ({ kind: "piece", subject: piece.subject, subjects, piece, after })),
    hasOwnWords: pieces.map((piece) => piece !== undefined),
  };
}

/**
 * A model ends many replies with "Is there anything else I can help you with?". Where it uses the words of an earlier reply
 * without having seen that reply's evidence, they did not come from there, and are free of it in this session.
 */
export function echoesIn({ texts, exposure }: ReplyStep, book: EvidenceBook, vault: VaultLookup): PieceNote[] {
  if (!exposure.mayEcho) return [];
  const seen = new Set(exposure.seen);
  const echoes = new Map<Piece, Set<number>>();
  for (const { text } of texts) {
    search(hashesOf(segmentsOf(text), vault), book.indexes, (print) => {
      for (const { piece } of book.sourcesOf(print)) {
        if (piece.from?.some((key) => !seen.has(key)) && !book.isOld(piece, print))
          echoes.set(piece, (echoes.get(piece) ?? new Set<number>()).add(print));
      }
    });
  }
  return [...echoes].map(([{ subject, key }, prints]) => ({ kind: "old", subject, key, prints: [...prints] }));
}
