import { mix } from "../../shared/detect/tagger/hash.ts";

/** The same sequence for the same seed, on every machine. */
export class Random {
  #count = 0;
  readonly #seed: number;

  constructor(seed: number) {
    this.#seed = seed;
  }

  /** From 0 up to, but not including, 1. */
  next(): number {
    return (mix(mix(mix(this.#seed, this.#count++), 1), 2) >>> 0) / 2 ** 32;
  }

  chance(probability: number): boolean {
    return this.next() < probability;
  }

  below(limit: number): number {
    return Math.floor(this.next() * limit);
  }

  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)];
  }

  /** From a list with the commonest first: early items often, late ones now and then. */
  pickCommon<T>(items: readonly T[], offset = 20): T {
    return items[Math.floor(offset * Math.exp(this.next() * Math.log(1 + items.length / offset)) - offset)];
  }

  shuffle<T>(items: T[]): T[] {
    for (let at = items.length - 1; at > 0; at--) {
      const other = this.below(at + 1);
      [items[at], items[other]] = [items[other], items[at]];
    }
    return items;
  }
}
