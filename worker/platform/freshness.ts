import { waitUntil } from "cloudflare:workers";
import { logFailure } from "./failures.ts";

/** From this age a copy is refreshed behind the call that uses it. */
const REFRESH_AGE_MS = 5000;
/** From this age a call waits for KV. It is all that Weir adds to KV's own lag. */
const MAX_AGE_MS = 10_000;

/** An isolate's copy of something that is published to KV. */
export interface Copy {
  checkedAt: number;
  refreshAt: number;
}

export const checkedNow = (): Copy => ({ checkedAt: Date.now(), refreshAt: Date.now() + REFRESH_AGE_MS });

/** The copy, with no I/O while it is fresh. */
export function keptFresh<Known extends Copy, Fresh>(
  known: Known | undefined,
  refresh: () => Promise<Fresh>,
): Known | Promise<Fresh> {
  const now = Date.now();
  if (!known || now - known.checkedAt >= MAX_AGE_MS) return refresh();
  if (now >= known.refreshAt) {
    known.refreshAt = now + REFRESH_AGE_MS;
    // If this fails the copy ages out, and the call that then waits for KV reports the fault.
    waitUntil(refresh().catch((error) => logFailure("a tenant's settings were not refreshed", error)));
  }
  return known;
}
