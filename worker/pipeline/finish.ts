import type { Refusal } from "../../shared/base/refusal.ts";
import type { Outcome } from "../../shared/features/audit/record.ts";
import { writeRecord } from "../objects/audit/writer.ts";
import { Reservation } from "../platform/memory.ts";
import type { CallContext } from "./context.ts";
import { noteEnded, Stopping } from "./open-calls.ts";
import { isUpstreams } from "./recorder.ts";

/** Less than this is within the isolate's margin, even for many calls at once. */
const MIN_COUNTED_BYTES = 50_000;
const reservations = new WeakMap<CallContext["recorder"], Reservation>();

/** Counts what a call keeps in memory while its upstream answers. */
export function reserveUntilFinished(call: CallContext, bytes: number): void {
  if (bytes < MIN_COUNTED_BYTES) return;
  const reservation = new Reservation(call.tenant.id);
  reservation.relay(bytes);
  reservations.set(call.recorder, reservation);
}

/** Ends a call, and sends its record to the log. */
export function finish(call: CallContext, outcome: Outcome, status: number): void {
  reservations.get(call.recorder)?.release();
  const record = call.recorder.finish(outcome, status);
  if (!record) return;
  noteEnded(call);
  // A dry run discloses nothing, so usage must not count its price.
  if (call.dryRun) Object.assign(record, { operation: "dry-run", cost: 0, findings: [], evidence: undefined });
  writeRecord(call.env, call.background, call.tenant, record);
  if (!call.dryRun) for (const hooks of call.hooks) hooks.finished?.(call, record);
}

/** Ends a call with a whole reply. */
export function respond(call: CallContext, body: BodyInit | null, status: number, headers: Headers): Response {
  finish(call, status < 400 ? "completed" : "upstream_error", status);
  return new Response(body, { status, headers: call.recorder.stamp(headers) });
}

/** Ends a call with an answer of Weir's own. */
export const respondItself = (call: CallContext, body: string, type = "application/json"): Response =>
  respond(call, body, 200, new Headers({ "content-type": type }));

/** Ends a call that gets a refusal in the place of a reply. */
export function finishRefused(call: CallContext, refusal: Refusal): void {
  call.recorder.refused(refusal);
  finish(call, call.client.hasLeft ? "abandoned" : outcomeOf(refusal), refusal.status);
}

function outcomeOf(refusal: Refusal): Outcome {
  if (refusal instanceof Stopping) return "cut_off";
  if (isUpstreams(refusal)) return "upstream_error";
  return refusal.status < 500 ? "refused" : "failed";
}
