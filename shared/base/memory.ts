import { LRUCache } from "lru-cache";

export const MB = 1_000_000;

/** Cloudflare ends an isolate at 128 MB, and every call on it. The rest is room for garbage. */
export const ISOLATE_BUDGET_BYTES = 100 * MB;

/** What each of the isolate's caches can count on. It may hold more while the others leave room. */
export const CACHE_SHARES = {
  accounts: 2 * MB,
  /** A thousand tenants with plain policies. */
  policies: 19 * MB,
  effectivePolicies: 0.5 * MB,
  /** Hashes of keys, sessions' refs, rate leases and the like: many small tables that hold one share each. */
  lookups: 0.1 * MB,
  passages: 5 * MB,
  /** The text of documents, so that one which moves to another message or policy is not extracted again. */
  documents: 0.8 * MB,
  /** The vaults of the session objects that live in this isolate. */
  sessions: 3 * MB,
  /** What the Worker knows of those sessions, so that only what is new travels. */
  sessionMirrors: 1.5 * MB,
  evidence: 0.6 * MB,
} as const;

/** How the budget is divided. A call that needs more than `calls` takes it from the caches. */
export const SHARES = {
  /** The code, the built-in rules and the tagger, with the automata and the machine code that they build up in use. */
  resident: 58 * MB,
  caches: 36 * MB,
  /** Request bodies and replies, in all the forms that they take while they are worked on. */
  calls: 6 * MB,
} as const;

/** A larger policy is not deployed. */
export const MAX_POLICY_BYTES = 10 * MB;

/** The most that one cache holds, and so the largest entry. */
const MAX_CACHE_BYTES = SHARES.caches / 2;
/** These may hold more. A session at its limit of values is one entry, and tenants that are called in turn would each push out the next. */
const LARGE_CACHES: readonly string[] = ["sessions", "policies"];
const MAX_LARGE_CACHE_BYTES = 32 * MB;

interface Sharer {
  share: number;
  /** The size of the entry that was added last. */
  newestBytes: number;
  calculatedSize: number;
  pop(): unknown;
}

const caches: Sharer[] = [];
let allowedBytes: number = SHARES.caches;

class SharedCache<Key extends {}, Value extends {}> extends LRUCache<Key, Value> {
  share = 0;
  newestBytes = 0;

  override set(...entry: Parameters<LRUCache<Key, Value>["set"]>): this {
    super.set(...entry);
    evict();
    return this;
  }
}

/** A cache that lives as long as the isolate. `bytesOf` says what an entry really keeps alive, its key included. */
export function sharedCache<Key extends {}, Value extends {}>(
  share: keyof typeof CACHE_SHARES,
  bytesOf: (value: Value, key: Key) => number,
  options?: Pick<LRUCache.OptionsBase<Key, Value, unknown>, "memoMethod" | "maxSize" | "maxEntrySize" | "dispose">,
): LRUCache<Key, Value> {
  const cache: SharedCache<Key, Value> = new SharedCache<Key, Value>({
    maxSize: LARGE_CACHES.includes(share) ? MAX_LARGE_CACHE_BYTES : MAX_CACHE_BYTES,
    ...options,
    sizeCalculation: (value, key) => {
      cache.newestBytes = Math.ceil(bytesOf(value, key));
      return cache.newestBytes;
    },
  });
  cache.share = CACHE_SHARES[share];
  caches.push(cache);
  return cache;
}

/** What the caches hold now, and the sum of their shares. */
export const cacheBytes = (): { held: number; shares: number } => ({
  held: caches.reduce((total, cache) => total + cache.calculatedSize, 0),
  shares: caches.reduce((total, cache) => total + cache.share, 0),
});

/**
 * Whoever is furthest over its share gives way first. At first its newest entry is left out of that, or a large session in
 * use would always lose to another cache's stale entries. When all are within their shares, the largest gives way.
 */
const EXCESSES: ((cache: Sharer) => number)[] = [
  ({ calculatedSize, share, newestBytes }) => calculatedSize - share - newestBytes,
  ({ calculatedSize, share }) => calculatedSize - share,
  ({ calculatedSize }) => calculatedSize,
];

function evict(): void {
  let held = 0;
  for (const cache of caches) held += cache.calculatedSize;
  while (held > allowedBytes) {
    const excess = EXCESSES.find((of) => caches.some((cache) => of(cache) > 0)) as (cache: Sharer) => number;
    const victim = caches.reduce((a, b) => (excess(a) >= excess(b) ? a : b));
    held -= victim.calculatedSize;
    victim.pop();
    held += victim.calculatedSize;
  }
}

/** Sets what all the caches may hold together, which is less while large calls are under way. */
export function limitCaches(bytes: number): void {
  allowedBytes = bytes;
  evict();
}
