import { block } from "../../base/blocks.ts";
import { ASCII_COLUMN, COLUMN_BITS, COLUMNS, wideSymbol } from "./key-symbols.ts";

const HALF_ROW_BITS = COLUMN_BITS - 1;

export interface PackedKeyTable {
  /** A move is the next state, doubled, plus 1 if a key ends there. */
  moves: Uint16Array;
  /** The patterns that have a key ending in each state, one state after another, and where each state's begin. */
  owners: Uint16Array;
  firstOwners: Int32Array;
}

/** Finds the keys of all patterns at one look-up a character. `KeyTree` explains how. */
export class KeyTable {
  readonly #table: PackedKeyTable;
  /** The last move. One text is read at a time. */
  #move = 0;

  constructor(table: PackedKeyTable) {
    this.#table = table;
  }

  begin(): void {
    this.#move = 0;
  }

  /** Reads the block, which starts at `base`, and tells where each key ends, and whose it is. */
  search(base: number, length: number, onHit: (pattern: number, end: number) => void): void {
    const { owners, firstOwners } = this.#table;
    for (let end = this.#nextEnd(0, length); end >= 0; end = this.#nextEnd(end, length)) {
      const state = this.#move >> 1;
      for (let at = firstOwners[state]; at < firstOwners[state + 1]; at++) onHit(owners[at], base + end);
    }
  }

  #nextEnd(from: number, length: number): number {
    const { moves } = this.#table;
    const columns = ASCII_COLUMN;
    const units = block;
    const halfRowBits = HALF_ROW_BITS;
    let move = this.#move & ~1;
    let at = from;
    while (at < length && (move & 1) === 0) {
      const unit = units[at++];
      if (unit < 128) move = moves[(move << halfRowBits) | columns[unit]];
      else {
        const symbol = wideSymbol(unit);
        const halfway = moves[(move << halfRowBits) | (symbol >> COLUMN_BITS)] & ~1;
        move = moves[(halfway << halfRowBits) | (symbol & (COLUMNS - 1))];
      }
    }
    this.#move = move;
    return move & 1 ? at : -1;
  }
}
