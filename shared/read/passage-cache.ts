import { LRUCache } from "lru-cache";
import type { ReadPassage } from "./passage.ts";

const CACHE_BYTES = 24 * 1024 * 1024;
/** A history that overfilled the cache would push out its own start on every turn, and never be found in it. */
export const MAX_BYTES_PER_BODY = CACHE_BYTES * 0.7;
const MAX_PASSAGE_CHARS = 1_000_000;
/** The key and the rewritten text, some of them two bytes a character; then the decoded texts and what describes them. */
const BYTES_PER_CHAR = 3;
const BYTES_PER_SEGMENT = 320;
const BYTES_PER_PASSAGE = 700;

export const bytesOf = ({ source, isLean, counts }: ReadPassage): number =>
  BYTES_PER_PASSAGE + source.length * BYTES_PER_CHAR + (isLean ? 0 : source.length + counts.texts * BYTES_PER_SEGMENT);

/** Agents resend their whole history with every turn. With this it is decoded, hashed and scanned once per isolate. */
const passages = new LRUCache<string, ReadPassage>({
  maxSize: CACHE_BYTES,
  maxEntrySize: CACHE_BYTES / 4,
  sizeCalculation: bytesOf,
});

/** Reads `source` as one passage, unless the same was read before under the same `kind`. */
export function cachedPassage(kind: string, source: string, read: (source: string) => ReadPassage): ReadPassage {
  if (source.length > MAX_PASSAGE_CHARS) return read(source);
  const key = `${kind}\n${source}`;
  let passage = passages.get(key);
  if (!passage) {
    // A slice of the key, since a slice of the body would keep the whole body in the cache.
    passage = read(key.slice(kind.length + 1));
    passages.set(key, passage);
  }
  return passage;
}
