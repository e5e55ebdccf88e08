import { MAX_BODY_BYTES } from "../../shared/base/limits.ts";
import { MB, SHARES, shrinkCaches } from "../../shared/base/memory.ts";
import { Refusal } from "../../shared/base/refusal.ts";

/** What calls may take once the caches have given way. */
const POOL_BYTES = SHARES.calls + SHARES.caches;
/** They keep this much even so, or one large call would make every tenant's next call compile its policy. */
const MIN_CACHE_BYTES = 3 * MB;
/** Work this small has room of its own, so that it never waits behind a large body. */
const SMALL_BYTES = 1 * MB;
const ROOM_FOR_SMALL_BYTES = 8 * MB;
const ROOM_FOR_ARRIVING_BYTES = 20 * MB;
/** Work that takes longer is waiting for a person or an upstream, and others need not wait for it. */
const BUSY_MS = 2000;
const POLL_MS = 10;
const MAX_WAIT_MS = 30_000;
/** The runtime may end a request without running its `finally`, so a lease lapses by itself. */
const LAPSE_MS = 360_000;

interface Lease {
  tenant: string;
  /** What it holds now. */
  bytes: number;
  /** For a body that is still arriving: how long it has said that it will be. */
  expected?: number;
  since: number;
}

const leases = new Set<Lease>();

function sum(bytesOf: (lease: Lease) => number): number {
  let total = 0;
  for (const lease of leases) {
    if (Date.now() - lease.since > LAPSE_MS) leases.delete(lease);
    else total += bytesOf(lease);
  }
  return total;
}

const isWork = (lease: Lease): boolean => lease.expected === undefined;
const isLargeWork = (lease: Lease): boolean => isWork(lease) && lease.bytes > SMALL_BYTES;
const held = (): number => sum(({ bytes }) => bytes);

/** Polls, because a promise that another request was to resolve would hang if that request were cancelled. */
async function when(hasRoom: () => boolean, take: () => void): Promise<void> {
  for (let waited = 0; !hasRoom(); waited += POLL_MS) {
    if (waited > MAX_WAIT_MS) {
      throw new Refusal("unavailable", "Weir is busy with other large calls.", { "retry-after": "5" });
    }
    await scheduler.wait(POLL_MS);
  }
  take();
}

function hasRoomForWork(bytes: number): boolean {
  if (bytes <= SMALL_BYTES) {
    return sum((lease) => (isWork(lease) && lease.bytes <= SMALL_BYTES ? lease.bytes : 0)) < ROOM_FOR_SMALL_BYTES;
  }
  const large = [...leases].filter(isLargeWork);
  // One thread gains nothing from two large calls at once, so they do not push the caches out for that.
  const isBusy = large.some(({ since }) => Date.now() - since < BUSY_MS);
  return held() + bytes <= (isBusy ? SHARES.calls : POOL_BYTES) || large.length === 0;
}

/** One call's part of the isolate's memory: first a body as it arrives, then the work on it. */
export class Reservation {
  readonly #lease: Lease;

  constructor(tenant: string) {
    this.#lease = { tenant, bytes: 0, expected: 0, since: Date.now() };
  }

  /** A tenant's large bodies arrive a few at a time, so a slow one holds up only that tenant's own. */
  expect(bytes: number): Promise<void> {
    const { tenant } = this.#lease;
    const ofTenant = (): number => sum((lease) => (lease.tenant === tenant ? (lease.expected ?? 0) : 0));
    return when(
      () => ofTenant() + bytes <= MAX_BODY_BYTES,
      () => this.#hold({ expected: bytes }),
    );
  }

  /** Counts what has arrived, not what was announced. The oldest body may always go on, so that one of them finishes. */
  arrived(bytes: number): Promise<void> {
    const arriving = (): Lease[] => [...leases].filter((lease) => !isWork(lease));
    const isFull = (): boolean => sum((lease) => (isWork(lease) ? 0 : lease.bytes)) > ROOM_FOR_ARRIVING_BYTES;
    const mustWaitForWork = (): boolean => held() > POOL_BYTES && [...leases].some(isLargeWork);
    return when(
      () => bytes <= SMALL_BYTES || (!mustWaitForWork() && (!isFull() || arriving()[0] === this.#lease)),
      () => this.#hold({ bytes }),
    );
  }

  work(bytes: number): Promise<void> {
    return when(
      () => hasRoomForWork(bytes),
      () => this.#hold({ bytes, expected: undefined }),
    );
  }

  /** For work that is under way and cannot wait. Other large work waits for it instead. */
  take(bytes: number): void {
    this.#hold({ bytes, expected: undefined });
  }

  release(): void {
    leases.delete(this.#lease);
  }

  #hold(change: Partial<Lease>): void {
    leases.add(Object.assign(this.#lease, change, { since: Date.now() }));
    const bytes = held();
    if (bytes > SHARES.calls) shrinkCaches(Math.max(MIN_CACHE_BYTES, POOL_BYTES - bytes));
  }
}
