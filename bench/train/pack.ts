import { writeFileSync } from "node:fs";
import { bucketOf, checkOf, type PackedTable } from "../../shared/detect/tagger/table.ts";

const ENTRIES_PER_BUCKET = 3;

export const pack = (array: ArrayBufferView): string =>
  Buffer.from(array.buffer, array.byteOffset, array.byteLength).toString("base64");

/** Earlier entries are found sooner, and win when two keys cannot be told apart. */
export function packTable(entries: [key: number, value: number][], leastBuckets = 1): PackedTable {
  let count = leastBuckets;
  while (count * ENTRIES_PER_BUCKET < entries.length) count *= 2;
  const buckets = Array.from({ length: count }, (): number[] => []);
  for (const [key, value] of entries) buckets[bucketOf(key, count)].push(checkOf(key), value & 0xffff, value >>> 16);
  return {
    sizes: pack(Uint8Array.from(buckets, (bucket) => bucket.length / 3)),
    entries: pack(Uint16Array.from(buckets.flat())),
  };
}

export function writeModel(name: string, content: object): void {
  writeFileSync(new URL(`../../rules/model/${name}.json`, import.meta.url), `${JSON.stringify(content)}\n`);
}
