import { Refusal } from "../../base/refusal.ts";
import type { EvidenceBook } from "./book.ts";
import { fingerprintsOf } from "./fingerprints.ts";
import {
  MAX_CONTENT_CHARS,
  MAX_PHRASES_PER_SESSION,
  MAX_PIECES_PER_SESSION,
  type Piece,
  type Submission,
} from "./piece.ts";
import type { VaultLookup } from "./words.ts";

const full = (what: string): Refusal =>
  new Refusal("too_large", `A session holds at most ${what} of evidence. Start a new one.`);

/** The pieces that these submissions add to a book. A repeat adds none, and nothing that is registered can be changed. */
export function newPieces(
  submissions: readonly Submission[],
  book: EvidenceBook,
  vault: VaultLookup,
  now: number,
): Piece[] {
  const added = new Map<string, Piece>();
  let { phrases } = book.index;
  for (const { segments, ...provenance } of submissions) {
    const before = book.pieces.get(provenance.id) ?? added.get(provenance.id);
    if (before && before.digest !== provenance.digest) {
      throw new Refusal(
        "conflict",
        `Evidence "${before.recordName}" is registered already and cannot be changed. An operator can record its subject's consent to another purpose.`,
      );
    }
    if (before) continue;
    if (segments.reduce((sum, { text }) => sum + text.length, 0) > MAX_CONTENT_CHARS) {
      throw new Refusal(
        "too_large",
        `A piece of evidence has at most ${MAX_CONTENT_CHARS} characters. Send it in parts.`,
      );
    }
    const fingerprints = fingerprintsOf(segments, vault);
    for (const { prints } of fingerprints.groups) phrases += prints.length;
    if (phrases > MAX_PHRASES_PER_SESSION) throw full(`${MAX_PHRASES_PER_SESSION} phrases`);
    if (book.pieces.size + added.size >= MAX_PIECES_PER_SESSION) throw full(`${MAX_PIECES_PER_SESSION} pieces`);
    const chinese = segments.some(({ text }) => /\p{Script=Han}{4}/u.test(text));
    added.set(provenance.id, { ...provenance, registeredAt: now, chinese, fingerprints });
  }
  return [...added.values()];
}
