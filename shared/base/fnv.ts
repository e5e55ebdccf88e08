// FNV-1a, for hashes that are stored or must agree between isolates. Its output must never change.

export const FNV_START = 0x811c9dc5 | 0;

export const fnvStep = (hash: number, unit: number): number => Math.imul(hash ^ unit, 0x01000193);

export function fnv(text: string, start = FNV_START): number {
  let hash = start;
  for (let at = 0; at < text.length; at++) hash = fnvStep(hash, text.charCodeAt(at));
  return hash;
}
