import { unpack } from "./packing.ts";

export interface PackedTable {
  /** Entries in each bucket, a byte each. The number of buckets is a power of two. */
  sizes: string;
  /** 16-bit triples, bucket by bucket: a check of the key, then the value's low and high halves. */
  entries: string;
}

export const bucketOf = (key: number, buckets: number): number => (Math.imul(key, 0x9e3779b1) >>> 15) & (buckets - 1);
export const checkOf = (key: number): number => (key ^ (key >>> 16)) & 0xffff;

const RECENT_BITS = 12;

/** A read-only map from a hash to a number. It stores no keys, so about 1 absent key in 20,000 gets a value. */
export class Table {
  readonly #starts: Uint32Array;
  readonly #entries: Uint16Array;
  readonly #buckets: number;
  /** Pairs of a key and its value. Text repeats its words, and this is small enough to stay in the nearest cache. */
  readonly #recent = new Int32Array(2 << RECENT_BITS);

  constructor(packed: PackedTable) {
    const sizes = new Uint8Array(unpack(packed.sizes));
    const starts = new Uint32Array(sizes.length + 1);
    for (let bucket = 0; bucket < sizes.length; bucket++) starts[bucket + 1] = starts[bucket] + 3 * sizes[bucket];
    this.#starts = starts;
    this.#buckets = sizes.length;
    this.#entries = new Uint16Array(unpack(packed.entries));
    // An empty slot reads as the key 0, which belongs in the first.
    this.#recent[1] = this.#search(0);
  }

  /** The key's value, or 0. */
  get(key: number): number {
    const recent = this.#recent;
    const slot = (Math.imul(key, 0x9e3779b1) >>> (32 - RECENT_BITS)) << 1;
    if (recent[slot] !== key) {
      recent[slot] = key;
      recent[slot + 1] = this.#search(key);
    }
    return recent[slot + 1];
  }

  #search(key: number): number {
    const entries = this.#entries;
    const bucket = bucketOf(key, this.#buckets);
    const check = checkOf(key);
    for (let at = this.#starts[bucket], end = this.#starts[bucket + 1]; at < end; at += 3) {
      if (entries[at] === check) return entries[at + 1] | (entries[at + 2] << 16);
    }
    return 0;
  }
}
