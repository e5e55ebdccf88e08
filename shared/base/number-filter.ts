/**
 * A set of 32-bit numbers that takes one bit for each, and so holds a few that were never added. It rules out most
 * candidates at one look-up, before something slower judges the rest.
 */
export class NumberFilter {
  readonly #words: Int32Array;
  readonly #shift: number;

  /** It has `2 ** bits` places. The share of them that is taken is its share of mistakes. */
  constructor(bits: number) {
    this.#words = new Int32Array(2 ** bits / 32);
    this.#shift = 32 - bits;
  }

  add(number: number): void {
    const place = Math.imul(number, 0x9e3779b1) >>> this.#shift;
    this.#words[place >> 5] |= 1 << place;
  }

  /** 1 if it may hold the number, or else 0. */
  bitOf(number: number): number {
    const place = Math.imul(number, 0x9e3779b1) >>> this.#shift;
    return (this.#words[place >> 5] >> place) & 1;
  }
}
