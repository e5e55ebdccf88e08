import { doubled } from "../doubled.ts";
import { COLUMN_BITS, COLUMNS } from "./key-symbols.ts";

export interface PackedKeyTable {
  /** A move is the next state, doubled, plus 1 if a key ends there. */
  moves: Uint16Array;
  /** The patterns that have a key ending in each state, one state after another, and where each state's begin. */
  owners: Uint16Array;
  firstOwners: Int32Array;
}

/** A move has 15 bits for its state. */
const MAX_STATES = 2 ** 15;

/**
 * Builds the key table (Aho and Corasick).
 *
 * The naive way calls `indexOf` once for each key. Here the keys form a tree, with a state for each start of a key:
 * `ghp_` and `hf_` give g, gh, ghp, ghp_, h, hf and hf_. In the text "ghf_", state gh has no child for f. Its longest
 * suffix that is a state is h, which has one, so the search goes on in hf and never reads a character twice.
 * `pack` writes all such detours into the table beforehand.
 */
export class KeyTree {
  #children = new Uint16Array(COLUMNS);
  /** By state, the patterns that have a key ending there. */
  readonly #owners: number[][] = [[]];

  /** False if the table has no room for these keys. */
  add(keys: readonly number[][], pattern: number): boolean {
    if (this.#owners.length + 2 * keys.reduce((sum, key) => sum + key.length, 0) > MAX_STATES) return false;
    for (const key of keys) {
      let state = 0;
      for (const symbol of key) {
        if (symbol >= COLUMNS) state = this.#child(state, symbol >> COLUMN_BITS);
        state = this.#child(state, symbol & (COLUMNS - 1));
      }
      this.#owners[state].push(pattern);
    }
    return true;
  }

  /**
   * A state moves as its longest suffix does, unless it has a child. States are numbered afresh, shortest first, so
   * that those which text keeps to lie together in memory.
   */
  pack(): PackedKeyTable {
    const moves = new Uint16Array(this.#owners.length << COLUMN_BITS);
    const suffixes = [0];
    const owners: number[][] = [[]];
    const queue = [0];
    for (let state = 0; state < queue.length; state++) {
      const row = state << COLUMN_BITS;
      moves.copyWithin(row, suffixes[state] << COLUMN_BITS, (suffixes[state] + 1) << COLUMN_BITS);
      for (let column = 0; column < COLUMNS; column++) {
        const inTree = this.#children[(queue[state] << COLUMN_BITS) + column];
        if (inTree === 0) continue;
        const suffix = moves[row + column] >> 1;
        const child = queue.push(inTree) - 1;
        suffixes.push(suffix);
        owners.push([...new Set([...this.#owners[inTree], ...owners[suffix]])]);
        moves[row + column] = (child << 1) | Number(owners[child].length > 0);
      }
    }
    const firstOwners = new Int32Array(owners.length + 1);
    for (const [state, { length }] of owners.entries()) firstOwners[state + 1] = firstOwners[state] + length;
    return { moves, owners: Uint16Array.from(owners.flat()), firstOwners };
  }

  #child(state: number, column: number): number {
    const at = (state << COLUMN_BITS) + column;
    if (this.#children[at] === 0) {
      this.#children[at] = this.#owners.push([]) - 1;
      if (this.#owners.length << COLUMN_BITS > this.#children.length) this.#children = doubled(this.#children);
    }
    return this.#children[at];
  }
}
