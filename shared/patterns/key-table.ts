import { doubled } from "./doubled.ts";
import { ASCII_COLUMN, COLUMN_BITS, COLUMNS, wideSymbol } from "./key-symbols.ts";

/** A move is 16 bits: the next state, doubled, plus 1 if a key ends there. */
const MAX_STATES = 2 ** 15;
const NONE: readonly number[] = [];
const HALF_ROW_BITS = COLUMN_BITS - 1;

/** Finds the keys of all patterns at one look-up a character (Aho and Corasick). It is built whole, so it is never cold. */
export class KeyTable {
  #moves = new Uint16Array(COLUMNS * 64);
  /** By state, the patterns that have a key ending there. */
  readonly #owners: (readonly number[])[] = [NONE];
  /** The last move. One text is read at a time. */
  #move = 0;

  /** False if the table has no room for these keys. */
  add(keys: readonly number[][], owner: number): boolean {
    if (this.#owners.length + 2 * keys.reduce((sum, key) => sum + key.length, 0) > MAX_STATES) return false;
    for (const key of keys) {
      let state = 0;
      for (const symbol of key) {
        if (symbol >= COLUMNS) state = this.#child(state, symbol >> COLUMN_BITS);
        state = this.#child(state, symbol & (COLUMNS - 1));
      }
      if (!this.#owners[state].includes(owner)) this.#owners[state] = [...this.#owners[state], owner];
    }
    return true;
  }

  /** Turns the tree of keys into an automaton: a state moves as its longest suffix does, unless it has a child. */
  seal(): void {
    const owners = this.#owners;
    const moves = this.#moves.slice(0, owners.length << COLUMN_BITS);
    const suffixes = new Uint16Array(owners.length);
    const queue = [0];
    for (const state of queue) {
      const row = state << COLUMN_BITS;
      const suffixRow = suffixes[state] << COLUMN_BITS;
      for (let column = 0; column < COLUMNS; column++) {
        const child = moves[row + column] >> 1;
        const inherited = state === 0 ? 0 : moves[suffixRow + column];
        if (child === 0) {
          moves[row + column] = inherited;
          continue;
        }
        suffixes[child] = inherited >> 1;
        if (inherited & 1) owners[child] = [...new Set([...owners[child], ...owners[inherited >> 1]])];
        if (owners[child].length > 0) moves[row + column] |= 1;
        queue.push(child);
      }
    }
    this.#moves = moves;
  }

  /** Reads on from `from`, and returns where the next key ends, or -1. `owners` then tells whose it is. */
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

  get owners(): readonly number[] {
    return this.#owners[this.#move >> 1];
  }

  #child(state: number, column: number): number {
    const at = (state << COLUMN_BITS) + column;
    if (this.#moves[at] === 0) {
      this.#moves[at] = (this.#owners.push(NONE) - 1) << 1;
      if (this.#owners.length << COLUMN_BITS > this.#moves.length) this.#moves = doubled(this.#moves);
    }
    return this.#moves[at] >> 1;
  }
}
