/** Choices that follow from a hash, so that the same value always makes the same ones. */
export class Dice {
  readonly #hash: Uint8Array;
  #rolls = 0;

  constructor(hash: Uint8Array) {
    this.#hash = new Uint8Array(hash);
  }

  /** From 0 up to, but not including, `sides`. */
  roll(sides: number): number {
    const hash = this.#hash;
    const [at, round] = [2 * this.#rolls, Math.floor((2 * this.#rolls++) / hash.length)];
    return (hash[at % hash.length] * 256 + hash[(at + 1 + 2 * round) % hash.length]) % sides;
  }

  pick<T>(items: ArrayLike<T>): T {
    return items[this.roll(items.length)];
  }

  digits(count: number): string {
    return Array.from({ length: count }, () => this.roll(10)).join("");
  }
}
