import type { Span } from "../../base/text.ts";
import type { Segment } from "../../read/types.ts";
import { PhraseHash } from "./fingerprints.ts";
import type { Piece } from "./piece.ts";
import { readWords, type VaultLookup } from "./words.ts";

interface PhraseSource {
  piece: Piece;
  facets: string[];
}

/** The pieces that a text quotes, each with the facets that it shows. */
export interface Match {
  pieces: Map<Piece, Set<string>>;
  /** The text holds placeholders that stand for known values. */
  hasPlaceholders: boolean;
}

export interface Quotation extends Span {
  segment: number;
  piece: Piece;
}

/** A power of two, and more words than a phrase has. */
const RECENT = 32;
const [hashes, starts, ends, segmentsOfWords] = Array.from({ length: 4 }, () => new Int32Array(RECENT));

/** A phrase has been found that ends with word number `last`, whose place is in the arrays above. */
type PhraseVisitor = (print: number, owners: PhraseSource[], last: number, length: number) => void;

/** Finds the phrases of any number of pieces in one pass over a text. */
export class PhraseIndex {
  /** Counted once for each piece that has them. */
  phrases = 0;
  readonly #owners = new Map<number, PhraseSource[]>();
  readonly #endings = new Map<number, number>();

  add(piece: Piece): void {
    const { groups, endings } = piece.fingerprints;
    for (const [word, lengths] of endings) this.#endings.set(word, (this.#endings.get(word) ?? 0) | lengths);
    for (const { facets, prints } of groups) {
      const owner = { piece, facets };
      for (const print of prints) if (!this.#owners.get(print)?.push(owner)) this.#owners.set(print, [owner]);
      this.phrases += prints.length;
    }
  }

  match(segments: readonly Segment[], vault: VaultLookup): Match {
    const found = new Set<PhraseSource[]>();
    const hasPlaceholders = this.#search(segments, vault, (_, owners) => found.add(owners));
    const counts = new Map<Piece, number>();
    for (const owners of found) for (const { piece } of owners) counts.set(piece, (counts.get(piece) ?? 0) + 1);
    const countOf = (piece: Piece): number => counts.get(piece) as number;

    // Records of one form share phrases. Those belong to the subject whose record is quoted more fully.
    const pieces = new Map<Piece, Set<string>>();
    for (const owners of found) {
      const best = owners.reduce((a, b) => (countOf(b.piece) > countOf(a.piece) ? b : a)).piece;
      for (const { piece } of owners) {
        const explained =
          piece.subject !== best.subject && countOf(piece) < Math.min(countOf(best), piece.fingerprints.whole);
        if (!explained && !pieces.has(piece)) pieces.set(piece, new Set());
      }
    }
    for (const owners of found)
      for (const { piece, facets } of owners) for (const facet of facets) pieces.get(piece)?.add(facet);
    return { pieces, hasPlaceholders };
  }

  /** Where the wanted pieces are quoted. Quotations may overlap, and are in no order. */
  locate(segments: readonly Segment[], vault: VaultLookup, wanted: (piece: Piece) => boolean): Quotation[] {
    const quotations: Quotation[] = [];
    const pieces = new Map<number, Piece | undefined>();
    const latest = new Map<number, Quotation>();
    this.#search(segments, vault, (print, owners, last, length) => {
      if (!pieces.has(print)) pieces.set(print, owners.find((owner) => wanted(owner.piece))?.piece);
      const piece = pieces.get(print);
      if (!piece) return;
      const words = Array.from({ length }, (_, index) => (last - length + 1 + index) % RECENT);
      // Keys stay, so that JSON keeps its shape, unless they are all there is.
      const values = words.filter((word) => !segments[segmentsOfWords[word]].isKey);
      let previous: Quotation | undefined;
      for (const word of values.length > 0 ? values : words) {
        const [segment, start, end] = [segmentsOfWords[word], starts[word], ends[word]];
        let open = latest.get(segment);
        if (!open || (open !== previous && (open.piece !== piece || start < open.start || start > open.end))) {
          open = { segment, start, end, piece };
          latest.set(segment, open);
          quotations.push(open);
        }
        open.end = Math.max(open.end, end);
        previous = open;
      }
    });
    return quotations;
  }

  /** Phrases run on from one segment into the next, with the keys between them and without. */
  #search(segments: readonly Segment[], vault: VaultLookup, visit: PhraseVisitor): boolean {
    const hash = new PhraseHash();
    let hasPlaceholders = false;
    for (const withKeys of segments.some(({ isKey }) => isKey) ? [false, true] : [false]) {
      let last = -1;
      for (const [segment, { text, isKey }] of segments.entries()) {
        if (isKey && !withKeys) continue;
        const expanded = readWords(text, vault, (word, _, start, end) => {
          const at = ++last % RECENT;
          hashes[at] = word;
          starts[at] = start;
          ends[at] = end;
          segmentsOfWords[at] = segment;
          let lengths = this.#endings.get(word) ?? 0;
          hash.reset();
          for (let length = 1; lengths !== 0 && length <= last + 1; length++, lengths >>= 1) {
            hash.prepend(hashes[(last - length + 1) % RECENT]);
            const owners = lengths & 1 ? this.#owners.get(hash.print) : undefined;
            if (owners) visit(hash.print, owners, last, length);
          }
        });
        hasPlaceholders ||= expanded;
      }
    }
    return hasPlaceholders;
  }
}
