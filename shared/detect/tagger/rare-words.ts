// A table that costs two bytes a key. A key may stand in either half of one 32-bit bucket, and is left out if both are taken.

export const pairOf = (key: number, buckets: number): number => (Math.imul(key, 0x9e3779b1) >>> 1) % buckets;

/** The 12 bits by which a rare word is known, never 0. Its brief traits are the other four. */
export const rareCheckOf = (key: number): number => (key ^ (key >>> 16)) & 0xfff0 || 0x10;

/** A rare word's brief traits, or -1. About 1 absent word in 2,000 gets some. */
export function findRare(buckets: Int32Array, key: number): number {
  const pair = buckets[pairOf(key, buckets.length)];
  const check = rareCheckOf(key);
  if ((pair & 0xfff0) === check) return pair & 15;
  return ((pair >>> 16) & 0xfff0) === check ? (pair >>> 16) & 15 : -1;
}
