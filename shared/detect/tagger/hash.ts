export const HASH_SEED = 0x811c9dc5 | 0;

/** One step of FNV-1a. */
export const hashStep = (hash: number, unit: number): number => Math.imul(hash ^ unit, 0x01000193);

/** Joins two hashes, in order. */
export function mix(first: number, second: number): number {
  const joined = (Math.imul(first, 0x9e3779b1) + second) | 0;
  return Math.imul(joined ^ (joined >>> 15), 0x85ebca6b);
}
