import type { Slot } from "../decide/call.ts";
import type { Span } from "../detect/types.ts";
import { PhraseHash } from "./fingerprints.ts";
import type { Piece } from "./piece.ts";
import { readWords, type Vault } from "./words.ts";

interface Owner {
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
  slot: number;
  piece: Piece;
}

/** A power of two, and more words than a phrase has. */
const RECENT = 32;
const [hashes, starts, ends, slotsOfWords] = Array.from({ length: 4 }, () => new Int32Array(RECENT));

/** A phrase has been found that ends with word number `last`, whose place is in the arrays above. */
type PhraseVisitor = (print: number, owners: Owner[], last: number, length: number) => void;

/** Finds the phrases of any number of pieces in one pass over a text. */
export class PhraseIndex {
  /** Counted once for each piece that has them. */
  phrases = 0;
  readonly #owners = new Map<number, Owner[]>();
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

  match(slots: readonly Slot[], vault: Vault): Match {
    const found = new Set<Owner[]>();
    const hasPlaceholders = this.#search(slots, vault, (_, owners) => found.add(owners));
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
  locate(slots: readonly Slot[], vault: Vault, wanted: (piece: Piece) => boolean): Quotation[] {
    const quotations: Quotation[] = [];
    const pieces = new Map<number, Piece | undefined>();
    const latest = new Map<number, Quotation>();
    this.#search(slots, vault, (print, owners, last, length) => {
      if (!pieces.has(print)) pieces.set(print, owners.find((owner) => wanted(owner.piece))?.piece);
      const piece = pieces.get(print);
      if (!piece) return;
      const words = Array.from({ length }, (_, index) => (last - length + 1 + index) % RECENT);
      // Keys stay, so that JSON keeps its shape, unless they are all there is.
      const values = words.filter((word) => !slots[slotsOfWords[word]].isKey);
      let previous: Quotation | undefined;
      for (const word of values.length > 0 ? values : words) {
        const [slot, start, end] = [slotsOfWords[word], starts[word], ends[word]];
        let open = latest.get(slot);
        if (!open || (open !== previous && (open.piece !== piece || start < open.start || start > open.end))) {
          open = { slot, start, end, piece };
          latest.set(slot, open);
          quotations.push(open);
        }
        open.end = Math.max(open.end, end);
        previous = open;
      }
    });
    return quotations;
  }

  /** Phrases run on from one slot into the next, with the keys between them and without. */
  #search(slots: readonly Slot[], vault: Vault, visit: PhraseVisitor): boolean {
    const hash = new PhraseHash();
    let hasPlaceholders = false;
    for (const withKeys of slots.some(({ isKey }) => isKey) ? [false, true] : [false]) {
      let last = -1;
      for (const [slot, { text, isKey }] of slots.entries()) {
        if (isKey && !withKeys) continue;
        const expanded = readWords(text, vault, (word, _, start, end) => {
          const at = ++last % RECENT;
          hashes[at] = word;
          starts[at] = start;
          ends[at] = end;
          slotsOfWords[at] = slot;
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
