import type { Refusal } from "../../shared/base/refusal.ts";
import type { Outcome } from "../../shared/features/audit/record.ts";
import { writeRecord } from "../objects/audit/writer.ts";
import { MIN_COUNTED_BYTES, Reservation, SMALL_BYTES } from "../platform/memory.ts";
import type { CallContext } from "./context.ts";
import { noteEnded, Stopping } from "./open-calls.ts";
import { isUpstreamFault } from "./recorder.ts";

export type ReplyBody = string | Uint8Array | null;

const reservations = new WeakMap<CallContext["recorder"], Reservation>();

/** Counts what a call keeps in memory while its upstream answers. `shared` names what other calls may keep too. */
export function reserveUntilFinished(call: CallContext, bytes: number, shared?: object): void {
  if (bytes < MIN_COUNTED_BYTES) return;
  const reservation = new Reservation(call.tenant.id);
  reservation.relay(bytes, shared);
  reservations.set(call.recorder, reservation);
}

/** Ends a call, and sends its record to the log. */
export function finish(call: CallContext, outcome: Outcome, status: number): void {
  reservations.get(call.recorder)?.release();
  const record = call.recorder.finish(outcome, status, call.dryRun);
  if (!record) return;
  noteEnded(call);
  writeRecord(call.env, call.background, call.tenant, record);
  if (!call.dryRun) for (const hooks of call.hooks) hooks.finished?.(call, record);
}

/** A long reply stays in memory until its client has taken it, and only a write tells when that is. */
function counted(call: CallContext, body: ReplyBody): BodyInit | null {
  if (body === null || body.length <= SMALL_BYTES) return body;
  const bytes = typeof body === "string" ? new TextEncoder().encode(body) : body;
  const { readable, writable } = new FixedLengthStream(bytes.length);
  const writer = writable.getWriter();
  const reservation = new Reservation(call.tenant.id);
  reservation.leave(bytes.length);
  // They fail only because the client has left.
  const taken = Promise.allSettled([writer.write(bytes), writer.close()]);
  call.background.waitUntil(taken.then(reservation.release.bind(reservation)));
  return readable;
}

/** Ends a call with a whole reply. */
export function respond(call: CallContext, body: ReplyBody, status: number, headers: Headers): Response {
  finish(call, status < 400 ? "completed" : "upstream_error", status);
  return new Response(counted(call, body), { status, headers: call.recorder.stamp(headers) });
}

/** Ends a call with an answer of Weir's own. */
export const respondItself = (call: CallContext, body: ReplyBody, type = "application/json"): Response =>
  respond(call, body, 200, new Headers({ "content-type": type }));

/** Ends a call that gets a refusal in the place of a reply. */
export function finishRefused(call: CallContext, refusal: Refusal): void {
  call.recorder.refused(refusal);
  finish(call, call.client.hasLeft ? "abandoned" : outcomeOf(refusal), refusal.status);
}

function outcomeOf(refusal: Refusal): Outcome {
  if (refusal instanceof Stopping) return "cut_off";
  if (isUpstreamFault(refusal)) return "upstream_error";
  return refusal.status < 500 ? "refused" : "failed";
}
