import { MAX_BODY_BYTES } from "../../shared/base/limits.ts";
import { limitCaches, MB, SHARES } from "../../shared/base/memory.ts";
import { Refusal } from "../../shared/base/refusal.ts";

/** The caches keep what calls leave of this. */
const SHARED_BYTES = SHARES.calls + SHARES.caches;
/** Calls wait while others have reserved this much. They never take all that they reserve at the same time. */
const POOL_BYTES = 48 * MB;
/** They keep this much even so, or one large call would make every tenant's next call compile its policy. */
const MIN_CACHE_BYTES = 3 * MB;
/** Work this small has room of its own, so that it never waits behind a large body. */
export const SMALL_BYTES = 1 * MB;
/** Less than this is within the isolate's margin, even for many calls at once. */
export const MIN_COUNTED_BYTES = 50_000;
const ROOM_BYTES = { small: 8 * MB, arriving: 20 * MB, busy: 12 * MB, relaying: 30 * MB };
/** What one tenant may hold in replies that its clients have yet to take, and in calls that wait for a person. */
const TENANT_ROOM_BYTES = { leaving: 8 * MB, waiting: 20 * MB };
/** Work that takes longer is waiting for a person or an upstream, and others need not wait for it. */
const BUSY_MS = 2000;
/** A body whose sender has been waited for this long in all is slow, and others need not wait for it. */
const SLOW_MS = 500;
const POLL_MS = 10;
const MAX_WAIT_MS = 30_000;
/** The runtime may end a request without running its `finally`, so a lease lapses by itself. */
const LAPSE_MS = 360_000;

interface Lease {
  readonly tenant: string;
  /** A body arrives, is queued, and is worked on as a small or a large one. Then its call may relay a reply, which leaves. */
  phase: "arriving" | "queued" | "small" | "large" | "relaying" | "leaving";
  bytes: number;
  /** How long its body has said that it will be, until work on it begins. */
  expected: number;
  since: number;
  /** How long its sender has been waited for. */
  senderMs: number;
  /** Its sender is ready, and there is no room for more. */
  isHeldUp?: boolean;
  /** What it keeps together with other calls. Only one of their leases counts it. */
  shared?: object;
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

const isSlow = ({ since, senderMs }: Lease): boolean => senderMs + Date.now() - since > SLOW_MS;
const isWork = ({ phase }: Lease): boolean => phase === "small" || phase === "large";
const heldBy = (tenant: string, counts: (lease: Lease) => boolean): number =>
  sum((lease) => (lease.tenant === tenant && counts(lease) ? lease.bytes : 0));

/** Whether another of a tenant's calls may keep its body in memory while it waits for a person. */
export const mayWait = (tenant: string): boolean =>
  heldBy(tenant, (lease) => isWork(lease) && !isBusy(lease)) < TENANT_ROOM_BYTES.waiting;

const fitCaches = (more = 0): void =>
  limitCaches(Math.max(MIN_CACHE_BYTES, Math.min(SHARES.caches, SHARED_BYTES - held() - more)));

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

function hasRoomToExpect({ tenant }: Lease, bytes: number): boolean {
  const expected = sum((lease) => (lease.tenant === tenant ? lease.expected : 0));
  // A tenant with many large calls would fill the room and the thread again each time, before another's body is through.
  const isOwed = (other: Lease): boolean =>
    other.tenant !== tenant && isBusy(other) && (other.isHeldUp || expected > 0);
  if (tenant === lastServed && leasesIn("arriving").some(isOwed)) return false;
  return (
    expected + bytes <= MAX_BODY_BYTES && heldBy(tenant, ({ phase }) => phase === "leaving") < TENANT_ROOM_BYTES.leaving
  );
}

function hasRoomToArrive(lease: Lease): boolean {
  const large = leasesIn("large");
  if (large.length > 0 && held() > POOL_BYTES) return false;
  const [arriving, queued] = [heldIn("arriving"), heldIn("queued")];
  if (arriving + queued <= ROOM_BYTES.arriving) return true;
  if (large.some(isBusy) || queued > 0) return false;
  // Half-read bodies could fill the room and wait for each other, so the longest goes on. Slow ones may be passed.
  const mayPass = arriving - lease.bytes <= ROOM_BYTES.arriving;
  return leasesIn("arriving").every((other) => other.bytes <= lease.bytes || (mayPass && isSlow(other)));
}

function hasRoomForSmall({ tenant }: Lease): boolean {
  if (heldIn("small") < ROOM_BYTES.small) return true;
  // Calls that wait for a person or an upstream leave the room to others, and so does a tenant that has filled it alone.
  const busy = sum((lease) => (lease.phase === "small" && isBusy(lease) ? lease.bytes : 0));
  return held() < POOL_BYTES && (busy < ROOM_BYTES.small || heldBy(tenant, isWork) < SMALL_BYTES);
}

function hasRoomForLarge(lease: Lease, bytes: number): boolean {
  const large = leasesIn("large");
  // Tenants take turns. One that has stopped polling has lost its request.
  const isOwed = (other: Lease): boolean => other.tenant !== lease.tenant && isBusy(other);
  if (lease.tenant === lastServed && large.every(isBusy) && leasesIn("queued").some(isOwed)) return false;
  if (large.length === 0 && heldIn("relaying") + heldIn("leaving") <= ROOM_BYTES.relaying) return true;
  // One thread gains nothing from two large calls at once, so they do not push the caches out for that.
  return held() - lease.bytes + bytes <= (large.some(isBusy) ? ROOM_BYTES.busy : POOL_BYTES);
}

/** One call's part of the isolate's memory. The caches give way to it, and other large calls wait for it. */
export class Reservation {
  readonly #lease: Lease;

  constructor(tenant: string) {
    this.#lease = { tenant, phase: "arriving", bytes: 0, expected: 0, since: 0, senderMs: 0 };
  }

  /** A tenant's large bodies arrive a few at a time, so its slow senders and readers hold up only its own. */
  expect(bytes: number): Promise<void> {
    return when(
      () => hasRoomToExpect(this.#lease, bytes),
      () => this.#hold("arriving", this.#lease.bytes, bytes),
    );
  }

  /** Counts what has arrived, not what was announced. */
  arrived(bytes: number): Promise<void> {
    const lease = this.#lease;
    lease.senderMs = leases.has(lease) ? lease.senderMs + Date.now() - lease.since : 0;
    const hasRoom = (): boolean => {
      this.#hold("arriving", bytes, lease.expected);
      lease.isHeldUp = bytes > SMALL_BYTES && !hasRoomToArrive(lease);
      return !lease.isHeldUp;
    };
    return when(hasRoom, () => {});
  }

  work(bytes: number): Promise<void> {
    const lease = this.#lease;
    const hasRoom = (): boolean => {
      if (bytes <= SMALL_BYTES) return hasRoomForSmall(lease);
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

  /** For what a call keeps until its reply has ended, and for records on their way to the log. */
  relay(bytes: number, shared?: object): void {
    const isCounted = this.#sharing(shared) !== undefined;
    this.#lease.shared = shared;
    this.#hold("relaying", isCounted ? 0 : bytes);
  }

  /** For a reply, until its client has taken it. */
  leave(bytes: number): void {
    this.#hold("leaving", bytes);
  }

  release(): void {
    const lease = this.#lease;
    if (!leases.delete(lease)) return;
    const heir = this.#sharing(lease.shared);
    if (heir) heir.bytes += lease.bytes;
    // An event's reservation serves the next event too.
    Object.assign(lease, { bytes: 0, expected: 0 });
    fitCaches();
  }

  #sharing(shared: object | undefined): Lease | undefined {
    return shared && [...leases].find((lease) => lease.shared === shared);
  }

  #hold(phase: Lease["phase"], bytes: number, expected = 0): void {
    leases.add(Object.assign(this.#lease, { phase, bytes, expected, since: Date.now() }));
    fitCaches();
  }
}

let extraction: { since: number } | undefined;

/** Large documents are extracted one at a time. Their calls hold room already, so they wait for nothing but each other. */
export async function inTurn<T>(tenant: string, bytes: number, work: () => Promise<T>): Promise<T> {
  if (bytes <= SMALL_BYTES) return work();
  const [reservation, own] = [new Reservation(tenant), { since: 0 }];
  await when(
    () => !extraction || Date.now() - extraction.since > MAX_WAIT_MS / 2,
    () => {
      extraction = Object.assign(own, { since: Date.now() });
      reservation.take(bytes);
    },
  );
  try {
    return await work();
  } finally {
    if (extraction === own) extraction = undefined;
    reservation.release();
  }
}
