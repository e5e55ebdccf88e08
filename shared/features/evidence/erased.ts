import type { Row, Vault } from "../../decide/vault/vault.ts";
import { canonicalOf } from "../../detect/known/canonical.ts";
import type { EvidenceBook, Note } from "./book.ts";
import { search } from "./phrase-index.ts";
import type { Piece } from "./piece.ts";
import { type HashedWord, hashedWordsOf } from "./words.ts";

// An agent goes on sending a record after its subject is erased, so their session must still know it when it sees it.
// The session keeps the hashes, and gives up the values. With Maria Garcia erased, and Maria Lopez someone else:
//
//     Maria Garcia, Garcia, her email address     erased
//     Maria Lopez, Maria                          stay

/** What a session keeps of its notes about a subject who is erased. */
export function remainsOf(note: Note): Note[] {
  if (note.kind === "consents" || note.kind === "followed") return [];
  if (note.kind !== "piece") return [note];
  const bare = { id: note.piece.noteName, source: "", purpose: "", secondaryPurposes: [], tags: [] };
  return [{ ...note, piece: { ...note.piece, ...bare } }];
}

type Print = [piece: Piece, print: number];

/** The phrases of a text that only erased records have. There are none unless such records have all of its words. */
function erasedPrintsIn(text: string, book: EvidenceBook): Print[] {
  const words = Int32Array.from(hashedWordsOf(text), ([hash]) => hash);
  const covered = new Uint8Array(words.length);
  const prints: Print[] = [];
  search(words, book.indexes, (print, first, last) => {
    const pieces = book.sourcesOf(print).flatMap(({ piece }) => (piece.from ? [] : [piece]));
    if (pieces.some((piece) => book.isErased(piece))) covered.fill(1, first, last + 1);
    if (!pieces.every((piece) => book.isErased(piece))) return;
    for (const piece of pieces) if (!book.isOld(piece, print)) prints.push([piece, print]);
  });
  return covered.includes(0) ? [] : prints;
}

/** The texts in a vault that came only from erased records, and the notes to keep before they are taken out. */
export function erasedValuesIn(vault: Vault, book: EvidenceBook): { texts: Set<string>; notes: Note[] } {
  const rows = Array.from({ length: vault.size }, (_, row) => row).filter((row) => !vault.isErased(row));
  const theirs = new Map<string, Print[]>();
  const partsOf = (row: Row): string[] => vault.parts(row).map(([part]) => vault.text(part));
  for (const row of rows) {
    const text = vault.text(row);
    const spellings = new Set([text, canonicalOf(vault.kind(row).type, text)]);
    const prints = [...spellings].flatMap((spelling) => erasedPrintsIn(spelling, book));
    const isMadeOfTheirs = !vault.hasId(row) && partsOf(row).every((part) => theirs.has(part));
    if (prints.length > 0 || isMadeOfTheirs || theirs.has(vault.text(vault.firstSpelling(row))))
      theirs.set(text, prints);
  }

  const texts = new Set(theirs.keys());
  const freed = new Set<Print>();
  for (const row of rows) {
    const parts = theirs.has(vault.text(row)) ? [] : partsOf(row);
    const shared = parts.filter((part) => theirs.has(part));
    for (const part of shared) texts.delete(part);
    // A value that is mostly theirs may be another way to write it, so its parts keep the record's limits.
    if (2 * shared.length > parts.length) continue;
    for (const print of shared.flatMap((part) => theirs.get(part) ?? [])) freed.add(print);
  }
  const words = rows
    .filter((row) => vault.hasId(row) && texts.has(vault.text(row)))
    .map((row): [Row, HashedWord[]] => [row, hashedWordsOf(vault.text(row))]);
  const old = [...freed].map(([{ subject, key }, print]): Note => ({ kind: "old", subject, key, prints: [print] }));
  return { texts, notes: texts.size > 0 ? [...old, { kind: "erasedValues", words }] : old };
}
