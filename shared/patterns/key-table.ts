import { doubled } from "./doubled.ts";
import { ASCII_COLUMN, COLUMN_BITS, COLUMNS, wideSymbol } from "./key-symbols.ts";

/** A move is 16 bits: the next state, doubled, plus 1 if a key ends there. */
const MAX_STATES = 2 ** 15;
const NONE: readonly number[] = [];
const HALF_ROW_BITS = COLUMN_BITS - 1;

/**
 * Finds the keys of all patterns at one look-up a character (Aho and Corasick). It is built whole, so it is never cold.
 *
 * The naive way calls `indexOf` once for each key. Here the keys form a tree, with a state for each start of a key:
 * `ghp_` and `hf_` give g, gh, ghp, ghp_, h, hf and hf_. In the text "ghf_", state gh has no child for f. Its longest
 * suffix that is a state is h, which has one, so the search goes on in hf and never reads a character twice.
 * `seal` writes all such detours into the table beforehand.
 */
export class KeyTable {
  #moves = new Uint16Array(COLUMNS * 64);
  /** By state, the patterns that have a key ending there. */
  #patterns: (readonly number[])[] = [NONE];
  /** The last move. One text is read at a time. */
  #move = 0;

  /** False if the table has no room for these keys. */
  add(keys: readonly number[][], pattern: number): boolean {
    if (this.#patterns.length + 2 * keys.reduce((sum, key) => sum + key.length, 0) > MAX_STATES) return false;
    for (const key of keys) {
      let state = 0;
      for (const symbol of key) {
        if (symbol >= COLUMNS) state = this.#child(state, symbol >> COLUMN_BITS);
        state = this.#child(state, symbol & (COLUMNS - 1));
      }
      if (!this.#patterns[state].includes(pattern)) this.#patterns[state] = [...this.#patterns[state], pattern];
    }
    return true;
  }

  /**
   * Turns the tree of keys into an automaton: a state moves as its longest suffix does, unless it has a child.
   * States are numbered afresh, shortest first, so that those which text keeps to lie together in memory.
   */
  seal(): void {
    const [tree, own] = [this.#moves, this.#patterns];
    const moves = new Uint16Array(own.length << COLUMN_BITS);
    const suffixes = new Uint16Array(own.length);
    const patterns = [NONE];
    const queue = [0];
    for (let state = 0; state < queue.length; state++) {
      const row = state << COLUMN_BITS;
      const treeRow = queue[state] << COLUMN_BITS;
      moves.copyWithin(row, suffixes[state] << COLUMN_BITS, (suffixes[state] + 1) << COLUMN_BITS);
      for (let column = 0; column < COLUMNS; column++) {
        const inTree = tree[treeRow + column] >> 1;
        if (inTree === 0) continue;
        const suffix = moves[row + column] >> 1;
        const child = queue.push(inTree) - 1;
        suffixes[child] = suffix;
        patterns.push(patterns[suffix] === NONE ? own[inTree] : [...new Set([...own[inTree], ...patterns[suffix]])]);
        moves[row + column] = (child << 1) | Number(patterns[child] !== NONE);
      }
    }
    this.#moves = moves;
    this.#patterns = patterns;
  }

  /** Reads on from `from`, and returns where the next key ends, or -1. `patternsFound` then tells whose it is. */
  next(text: string, from: number): number {
    const moves = this.#moves;
    const columns = ASCII_COLUMN;
    const { length } = text;
    let move = from === 0 ? 0 : this.#move & ~1;
    let at = from;
    while (at < length && (move & 1) === 0) {
      const unit = text.charCodeAt(at++);
      if (unit < 128) move = moves[(move << HALF_ROW_BITS) | columns[unit]];
      else {
        const symbol = wideSymbol(unit);
        const halfway = moves[(move << HALF_ROW_BITS) | (symbol >> COLUMN_BITS)] & ~1;
        move = moves[(halfway << HALF_ROW_BITS) | (symbol & (COLUMNS - 1))];
      }
    }
    this.#move = move;
    return move & 1 ? at : -1;
  }

  get patternsFound(): readonly number[] {
    return this.#patterns[this.#move >> 1];
  }

  #child(state: number, column: number): number {
    const at = (state << COLUMN_BITS) + column;
    if (this.#moves[at] === 0) {
      this.#moves[at] = (this.#patterns.push(NONE) - 1) << 1;
      if (this.#patterns.length << COLUMN_BITS > this.#moves.length) this.#moves = doubled(this.#moves);
    }
    return this.#moves[at] >> 1;
  }
}
