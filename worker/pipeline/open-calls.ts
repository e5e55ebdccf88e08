import { Refusal } from "../../shared/base/refusal.ts";
import { flushRecords } from "../objects/audit/writer.ts";
import { flushListings } from "../objects/fleet/inventory.ts";
import type { Background, Env } from "../platform/env.ts";
import type { CallContext } from "./context.ts";

/** How long calls under way get to end by themselves, and then to tell their clients that they were cut off. */
const GRACE_MS = 3000;
const LAST_WORDS_MS = 1000;
const POLL_MS = 20;

/** A call's `finish`, for one that does not get there by itself. */
type Finish = (call: CallContext, refusal: Refusal) => void;

/** No verdict on the call, which may have left already. */
export class Stopping extends Refusal {
  constructor() {
    super("unavailable", "Weir is stopping. Try again shortly.", { "retry-after": "1" });
  }
}

/** Kept only under the `weir` command. Cloudflare lets an isolate's calls end before it retires the isolate. */
const open = new Map<string, CallContext>();
let isStopping = false;

export function requireRunning(): void {
  if (isStopping) throw new Stopping();
}

export function noteOpen(call: CallContext): void {
  if (call.env.WEIR_LOCAL) open.set(call.requestId, call);
}

export function noteEnded({ requestId }: CallContext): void {
  open.delete(requestId);
}

async function untilNoneIsOpen(limitMs: number): Promise<void> {
  const until = Date.now() + limitMs;
  while (open.size > 0 && Date.now() < until) await scheduler.wait(POLL_MS);
}

/** Takes no more calls, ends those that are open, and returns once the log has every record. */
export async function stopCalls(env: Env, background: Background, finish: Finish): Promise<void> {
  isStopping = true;
  await untilNoneIsOpen(GRACE_MS);
  for (const { client } of open.values()) client.cutOff(new Stopping());
  await untilNoneIsOpen(LAST_WORDS_MS);
  // These wait for a client that neither sends nor reads.
  for (const call of open.values()) finish({ ...call, background }, new Stopping());
  await flushRecords(env);
  await flushListings(env);
}
