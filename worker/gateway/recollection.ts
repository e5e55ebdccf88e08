import { LRUCache } from "lru-cache";
import { ReplyValues } from "../../shared/reply/values.ts";
import type { Bookmark } from "../sessions/session-object.ts";

const CACHE_BYTES = 12 * 1024 * 1024;
const BYTES_PER_SESSION = 1000;
const BYTES_PER_PASSAGE = 80;
const BYTES_PER_VALUE = 300;

/** What this isolate knows of a session from one key's earlier calls, so that only what is new travels either way. */
export interface Recollection {
  /** The passages that the session remembers, which need be neither scanned nor sent again. */
  passages: Set<string>;
  values: ReplyValues;
  /** How far `values` has followed the session, and under which terms. */
  bookmark?: Bookmark;
  terms?: string;
}

const cache = new LRUCache<string, Recollection>({ maxSize: CACHE_BYTES });

export const recollect = (name: string): Recollection =>
  cache.get(name) ?? { passages: new Set(), values: new ReplyValues() };

export function retain(name: string, recollection: Recollection): void {
  const { passages, values } = recollection;
  const size = BYTES_PER_SESSION + passages.size * BYTES_PER_PASSAGE + values.size * BYTES_PER_VALUE + 2 * values.chars;
  cache.delete(name);
  cache.set(name, recollection, { size });
}
