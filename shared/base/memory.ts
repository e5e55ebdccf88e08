import { LRUCache } from "lru-cache";

export const MB = 1_000_000;

/** Cloudflare ends an isolate at 128 MB, and every call on it. The rest is room for garbage. */
export const ISOLATE_BUDGET_BYTES = 98 * MB;

/** What each of the isolate's caches may hold. */
export const CACHE_SHARES = {
  accounts: 4 * MB,
  policies: 10 * MB,
  effectivePolicies: 1 * MB,
  /** Hashes of keys, sessions' refs, rate leases and the like: many small tables that hold one share each. */
  lookups: 0.25 * MB,
  passages: 12 * MB,
  /** The vaults of the session objects that live in this isolate. */
  sessions: 8 * MB,
  /** What the Worker knows of those sessions, so that only what is new travels. */
  sessionMirrors: 3 * MB,
  evidence: 2 * MB,
} as const;

/** How the budget is divided. A call that needs more than `calls` takes it from the caches. */
export const SHARES = {
  /** The code, the built-in rules with their automata, and the tagger. */
  resident: 30 * MB,
  caches: 43 * MB,
  /** Request bodies and replies, in all the forms that they take while they are worked on. */
  calls: 25 * MB,
} as const;

const caches: { maxSize: number; calculatedSize: number; pop(): unknown }[] = [];

/** A cache that lives as long as the isolate. `bytesOf` says what an entry really keeps alive, its key included. */
export function sharedCache<Key extends {}, Value extends {}>(
  share: keyof typeof CACHE_SHARES,
  bytesOf: (value: Value, key: Key) => number,
  options?: Pick<LRUCache.OptionsBase<Key, Value, unknown>, "memoMethod" | "maxEntrySize" | "dispose">,
): LRUCache<Key, Value> {
  const cache = new LRUCache<Key, Value>({
    ...options,
    maxSize: CACHE_SHARES[share],
    sizeCalculation: (value, key) => Math.ceil(bytesOf(value, key)),
  });
  caches.push(cache);
  return cache;
}

/** What the caches hold now, and the most that they could. */
export const cacheBytes = (): { held: number; allowed: number } => ({
  held: caches.reduce((total, cache) => total + cache.calculatedSize, 0),
  allowed: caches.reduce((total, cache) => total + cache.maxSize, 0),
});

/** Makes room for calls, at the expense of whichever cache is largest. */
export function shrinkCaches(toBytes: number): void {
  while (cacheBytes().held > Math.max(0, toBytes)) {
    caches.reduce((a, b) => (a.calculatedSize >= b.calculatedSize ? a : b)).pop();
  }
}
