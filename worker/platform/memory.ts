import { MAX_BODY_BYTES } from "../../shared/base/limits.ts";
import { limitCaches, MB, SHARES } from "../../shared/base/memory.ts";
import { Refusal } from "../../shared/base/refusal.ts";

/** What calls may take once the caches have given way. */
const POOL_BYTES = SHARES.calls + SHARES.caches;
/** They keep this much even so, or one large call would make every tenant's next call compile its policy. */
const MIN_CACHE_BYTES = 3 * MB;
/** Work this small has room of its own, so that it never waits behind a large body. */
export const SMALL_BYTES = 1 * MB;
const ROOM = { small: 8 * MB, arriving: 20 * MB, relaying: 30 * MB };
/** Work that takes longer is waiting for a person or an upstream, and others need not wait for it. */
const BUSY_MS = 2000;
const POLL_MS = 10;
const MAX_WAIT_MS = 30_000;
/** The runtime may end a request without running its `finally`, so a lease lapses by itself. */
const LAPSE_MS = 360_000;

interface Lease {
  readonly tenant: string;
  /** A body arrives, is queued, and is worked on as a small or a large one. Then its call may relay a reply. */
  phase: "arriving" | "queued" | "small" | "large" | "relaying";
  bytes: number;
  /** How long its body has said that it will be, until work on it begins. */
  expected: number;
  since: number;
}

const leases = new Set<Lease>();
let lastServed: string | undefined;

function sum(bytesOf: (lease: Lease) => number): number {
  let total = 0;
  const lapsed = Date.now() - LAPSE_MS;
  for (const lease of leases) {
    if (lease.since < lapsed) leases.delete(lease);
    else total += bytesOf(lease);
  }
  return total;
}

const held = (): number => sum(({ bytes }) => bytes);
const heldIn = (phase: Lease["phase"]): number => sum((lease) => (lease.phase === phase ? lease.bytes : 0));
const leasesIn = (phase: Lease["phase"]): Lease[] => [...leases].filter((lease) => lease.phase === phase);
const isBusy = ({ since }: Lease): boolean => Date.now() - since < BUSY_MS;

const fitCaches = (more = 0): void =>
  limitCaches(Math.max(MIN_CACHE_BYTES, Math.min(SHARES.caches, POOL_BYTES - held() - more)));

/** For one synchronous step, which needs no reservation since nothing else runs meanwhile. */
export function makeRoom(bytes: number): void {
  if (bytes <= SMALL_BYTES) return;
  fitCaches(bytes);
  fitCaches();
}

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

function hasRoomToArrive(lease: Lease): boolean {
  const isWorking = heldIn("large") > 0;
  if (isWorking && held() > POOL_BYTES) return false;
  const queued = heldIn("queued");
  if (heldIn("arriving") + queued <= ROOM.arriving) return true;
  // Half-read bodies could fill the room and wait for each other, so the longest goes on.
  return !isWorking && queued === 0 && leasesIn("arriving").every(({ bytes }) => bytes <= lease.bytes);
}

function hasRoomForLarge(lease: Lease, bytes: number): boolean {
  const large = leasesIn("large");
  // Tenants take turns. One that has stopped polling has lost its request.
  const isOwed = (other: Lease): boolean => other.tenant !== lease.tenant && isBusy(other);
  if (lease.tenant === lastServed && large.every(isBusy) && leasesIn("queued").some(isOwed)) return false;
  if (large.length === 0 && heldIn("relaying") <= ROOM.relaying) return true;
  // One thread gains nothing from two large calls at once, so they do not push the caches out for that.
  return held() - lease.bytes + bytes <= (large.some(isBusy) ? SHARES.calls : POOL_BYTES);
}

/** One call's part of the isolate's memory. The caches give way to it, and other large calls wait for it. */
export class Reservation {
  readonly #lease: Lease;

  constructor(tenant: string) {
    this.#lease = { tenant, phase: "arriving", bytes: 0, expected: 0, since: 0 };
  }

  /** A tenant's large bodies arrive a few at a time, so a slow one holds up only that tenant's own. */
  expect(bytes: number): Promise<void> {
    const { tenant } = this.#lease;
    return when(
      () => sum((lease) => (lease.tenant === tenant ? lease.expected : 0)) + bytes <= MAX_BODY_BYTES,
      () => this.#hold("arriving", this.#lease.bytes, bytes),
    );
  }

  /** Counts what has arrived, not what was announced. */
  arrived(bytes: number): Promise<void> {
    this.#hold("arriving", bytes, this.#lease.expected);
    return when(
      () => bytes <= SMALL_BYTES || hasRoomToArrive(this.#lease),
      () => {},
    );
  }

  work(bytes: number): Promise<void> {
    const lease = this.#lease;
    const hasRoom = (): boolean => {
      if (bytes <= SMALL_BYTES) return heldIn("small") < ROOM.small;
      this.#hold("queued", lease.bytes, lease.expected);
      return hasRoomForLarge(lease, bytes);
    };
    return when(hasRoom, () => this.take(bytes));
  }

  /** For work that is under way and cannot wait. */
  take(bytes: number): void {
    if (bytes > SMALL_BYTES) lastServed = this.#lease.tenant;
    this.#hold(bytes > SMALL_BYTES ? "large" : "small", bytes);
  }

  /** For what a call keeps until its reply has ended. */
  relay(bytes: number): void {
    this.#hold("relaying", bytes);
  }

  release(): void {
    if (leases.delete(this.#lease)) fitCaches();
  }

  #hold(phase: Lease["phase"], bytes: number, expected = 0): void {
    leases.add(Object.assign(this.#lease, { phase, bytes, expected, since: Date.now() }));
    fitCaches();
  }
}
