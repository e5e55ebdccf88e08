import { MAX_HELD_CHARS, type Match, type Search } from "../search.ts";

/** A stream whose first piece is its last is a whole text, and is searched as one. Only the others open a search of pieces. */
export class WholeOrCut implements Search {
  held = 0;
  readonly #find: (text: string, matches: Match[]) => void;
  readonly #open: () => Search;
  #cut: Search | undefined;

  constructor(find: (text: string, matches: Match[]) => void, open: () => Search) {
    this.#find = find;
    this.#open = open;
  }

  push(piece: string, last: boolean, matches: Match[]): void {
    // A longer text may hold a value that is too long for a stream, and cuts must not matter.
    if (!this.#cut && last && piece.length < MAX_HELD_CHARS) {
      this.#find(piece, matches);
      this.held = piece.length;
      return;
    }
    this.#cut ??= this.#open();
    this.#cut.push(piece, last, matches);
    this.held = this.#cut.held;
  }

  fork(): Search {
    return this.#cut?.fork() ?? new WholeOrCut(this.#find, this.#open);
  }
}
