export interface PackedTable {
  /**
   * By bucket: where it starts, and in the top bits, which checks it may hold. Most absent keys go no further. The number
   * of buckets is a power of two, and one more entry says where the last ends.
   */
  starts: Int32Array;
  /** 16-bit triples, bucket by bucket: a check of the key, then the value's low and high halves. */
  entries: Uint16Array;
}

export const bucketOf = (key: number, buckets: number): number => (Math.imul(key, 0x9e3779b1) >>> 15) & (buckets - 1);
export const checkOf = (key: number): number => (key ^ (key >>> 16)) & 0xffff;

const RECENT_BITS = 12;
const START_BITS = 20;
export const START_MASK = 2 ** START_BITS - 1;
export const markOf = (check: number): number => 1 << (START_BITS + ((check * (32 - START_BITS)) >> 16));

/** A read-only map from a hash to a number. It stores no keys, so about 1 absent key in 20,000 gets a value. */
export class Table {
  readonly #starts: Int32Array;
  readonly #entries: Uint16Array;
  readonly #buckets: number;
  readonly #otherwise: (key: number) => number;
  /** Pairs of a key and its value. Text repeats its words, and this is small enough to stay in the nearest cache. */
  readonly #recent = new Int32Array(2 << RECENT_BITS);

  /** `otherwise` answers for the keys that the table lacks. */
  constructor({ starts, entries }: PackedTable, otherwise: (key: number) => number = () => 0) {
    this.#otherwise = otherwise;
    this.#starts = starts;
    this.#buckets = starts.length - 1;
    this.#entries = entries;
    // An empty slot reads as the key 0, which belongs in the first.
    this.#recent[1] = this.#search(0);
  }

  /** The key's value, or 0. */
  get(key: number): number {
    const recent = this.#recent;
    const slot = (Math.imul(key, 0x9e3779b1) >>> (32 - RECENT_BITS)) << 1;
    if (recent[slot] !== key) {
      recent[slot] = key;
      recent[slot + 1] = this.#search(key) || this.#otherwise(key);
    }
    return recent[slot + 1];
  }

  #search(key: number): number {
    const entries = this.#entries;
    const bucket = bucketOf(key, this.#buckets);
    const check = checkOf(key);
    const start = this.#starts[bucket];
    if ((start & markOf(check)) === 0) return 0;
    for (let at = 3 * (start & START_MASK), end = 3 * (this.#starts[bucket + 1] & START_MASK); at < end; at += 3) {
      if (entries[at] === check) return entries[at + 1] | (entries[at + 2] << 16);
    }
    return 0;
  }
}
