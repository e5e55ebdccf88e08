import { type PhraseGroup, PhraseHash, SHORT_PRINTS } from "./fingerprints.ts";
import type { Piece } from "./piece.ts";
import { type Hashes, plainHash } from "./words.ts";

/** A piece that has a phrase, and what the phrase shows of it. */
export interface PhraseSource extends Omit<PhraseGroup, "prints"> {
  piece: Piece;
}

/** The phrase with this print stands from word `first` to word `last`. */
type PhraseVisitor = (print: number, first: number, last: number) => void;

/** With fewer phrases, few words end one. */
const FILTERED_FROM = 2000;
const NO_SOURCES: readonly PhraseSource[] = [];

/** The phrases of any number of pieces. */
export class PhraseIndex {
  /** Counted once for each piece that has them. */
  phrases = 0;
  /** For each word that ends a phrase, a bit for the length of each such phrase. */
  readonly endings = new Map<number, number>();
  readonly #sources = new Map<number, PhraseSource[]>();
  /** A bit for the end of each print. A print is no small integer, and looking one up takes far longer than this. */
  #filter: Uint8Array | undefined;

  add(piece: Piece): void {
    const { groups, endings } = piece.fingerprints;
    for (const [word, lengths] of endings) this.endings.set(word, (this.endings.get(word) ?? 0) | lengths);
    for (const { facets, prints, value } of groups) {
      // Most phrases have one source, and a group's share one list.
      const alone = [{ piece, facets, value }];
      for (const print of prints) {
        const known = this.#sources.get(print);
        if (known && known.length > 1) known.push(alone[0]);
        else this.#sources.set(print, known ? [...known, ...alone] : alone);
      }
      this.phrases += prints.length;
      if (this.#filter) this.#mark(prints);
    }
    if (this.#filter || this.phrases < FILTERED_FROM) return;
    this.#filter = new Uint8Array(SHORT_PRINTS / 8);
    this.#mark(this.#sources.keys());
  }

  mayHave(short: number): boolean {
    return !this.#filter || (this.#filter[short >> 3] & (1 << (short & 7))) !== 0;
  }

  #mark(prints: Iterable<number>): void {
    for (const print of prints) (this.#filter as Uint8Array)[(print % SHORT_PRINTS) >> 3] |= 1 << (print % 8);
  }

  sourcesOf(print: number): readonly PhraseSource[] {
    return this.#sources.get(print) ?? NO_SOURCES;
  }
}

/** Finds the phrases of some indexes in one pass. They run on from one field into the next, with the keys and without. */
export function search(words: Hashes, all: readonly PhraseIndex[], visit: PhraseVisitor): void {
  const indexes = all.filter(({ phrases }) => phrases > 0);
  const hash = new PhraseHash();
  const mayHave = (short: number): boolean => {
    for (let at = 0; at < indexes.length; at++) if (indexes[at].mayHave(short)) return true;
    return false;
  };
  const lookBack = (last: number, allLengths: number, withKeys: boolean): void => {
    hash.reset();
    // A phrase with no key in it is found without keys.
    let counts = !withKeys;
    for (let first = last, lengths = allLengths; lengths !== 0 && first >= 0; first--) {
      if (words[first] < 0 && !withKeys) continue;
      counts ||= words[first] < 0;
      hash.prepend(plainHash(words[first]));
      const print = lengths & 1 && counts && mayHave(hash.short) ? hash.print : undefined;
      if (print !== undefined && indexes.some((index) => index.sourcesOf(print).length > 0)) visit(print, first, last);
      lengths >>= 1;
    }
  };
  let hasKeys = false;
  for (let last = 0; last < words.length; last++) {
    hasKeys ||= words[last] < 0;
    let lengths = 0;
    for (let at = 0; at < indexes.length; at++) lengths |= indexes[at].endings.get(plainHash(words[last])) ?? 0;
    if (lengths === 0) continue;
    if (words[last] >= 0) lookBack(last, lengths, false);
    if (hasKeys) lookBack(last, lengths, true);
  }
}
