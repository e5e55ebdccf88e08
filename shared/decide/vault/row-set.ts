import type { Row } from "./vault.ts";

const ROWS_PER_WORD = 30;
const BYTES_PER_WORD = 40;

/** A set of rows at a bit or two each, since those of one call lie close together. */
export class RowSet {
  readonly #words = new Map<number, number>();

  get bytes(): number {
    return BYTES_PER_WORD * this.#words.size;
  }

  has(row: Row): boolean {
    return ((this.#words.get(Math.floor(row / ROWS_PER_WORD)) ?? 0) & (1 << (row % ROWS_PER_WORD))) !== 0;
  }

  /** Says whether the row is new. */
  add(row: Row): boolean {
    const word = Math.floor(row / ROWS_PER_WORD);
    const before = this.#words.get(word) ?? 0;
    const after = before | (1 << (row % ROWS_PER_WORD));
    this.#words.set(word, after);
    return after !== before;
  }

  *[Symbol.iterator](): Generator<Row> {
    for (const [word, bits] of this.#words) {
      for (let bit = 0; bits >> bit !== 0; bit++) if ((bits >> bit) & 1) yield word * ROWS_PER_WORD + bit;
    }
  }
}
