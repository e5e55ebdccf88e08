export { FNV_START as HASH_SEED, fnvStep as hashStep } from "../../base/fnv.ts";

/** Joins two hashes, in order. */
export function mix(first: number, second: number): number {
  const joined = (Math.imul(first, 0x9e3779b1) + second) | 0;
  return Math.imul(joined ^ (joined >>> 15), 0x85ebca6b);
}
