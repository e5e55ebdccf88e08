import type { Outcome } from "../../shared/features/audit/record.ts";
import { type Framing, TEXT_FRAMING } from "../../shared/protocols/framing.ts";
import type { StreamRewriter } from "../../shared/reply/event-stream.ts";
import { asRefusal } from "../platform/failures.ts";
import { Reservation } from "../platform/memory.ts";
import type { CallContext } from "./context.ts";
import { finish } from "./finish.ts";
import type { UpstreamCall } from "./upstream.ts";

/** A `StreamRewriter` that may have to wait, for a charge or a decision, before its text can go out. */
export interface Relay extends Omit<StreamRewriter, "push" | "end"> {
  push(text: string): string | Promise<string>;
  end(): string | Promise<string>;
}

export type Send = (text: string) => Promise<void>;

/** Clients give up on a silent stream, and only a write is sure to show that one has left. */
const KEEP_ALIVE_MS = 1000;
/** Once so much has gone in with nothing coming out, a long event is building up and is counted like a body. */
const LONG_EVENT_BYTES = 128 * 1024;

/**
 * Answers with a stream that `produce` writes, through a `TransformStream` that holds nothing: each write waits for the
 * client, so a slow one slows the upstream. `produce` says how the stream ended; `wording` reports an error that it throws.
 */
export function streamResponse(
  call: CallContext,
  { status, headers, framing = TEXT_FRAMING }: { status: number; headers: Headers; framing?: Framing },
  produce: (send: Send) => Promise<Outcome>,
  wording: Pick<StreamRewriter, "fail" | "keepAlive">,
  beforeRecord?: () => void,
): Response {
  const { readable, writable } = new IdentityTransformStream();
  const writer = writable.getWriter();
  let sent = false;
  const send: Send = (text) => {
    sent = true;
    return writer.write(framing.encode(text)).catch((error) => {
      call.client.noteLeft();
      throw error;
    });
  };
  // A write fails only because the client has left, which `send` has then noted.
  const keepAlive = setInterval(() => {
    if (!sent && wording.keepAlive) send(wording.keepAlive).catch(() => undefined);
    sent = false;
  }, KEEP_ALIVE_MS);
  const run = async (): Promise<void> => {
    let outcome: Outcome = "abandoned";
    try {
      outcome = await produce(send);
    } catch (error) {
      if (!call.client.hasLeft) {
        const refusal = asRefusal(error);
        outcome = "cut_off";
        call.recorder.refused(refusal);
        await send(wording.fail(refusal)).catch(() => undefined);
      }
    }
    clearInterval(keepAlive);
    beforeRecord?.();
    finish(call, outcome, status);
    await writer.close().catch(() => undefined);
  };
  call.background.waitUntil(run());
  return new Response(readable, { status, headers: call.recorder.stamp(headers) });
}

/** Feeds an upstream's streamed body to `relay` and sends what comes out. */
export async function pump(upstream: UpstreamCall, relay: Relay, send: Send, framing = TEXT_FRAMING): Promise<Outcome> {
  const reader = ((await upstream.response).body ?? new Blob().stream()).getReader();
  const decode = framing.decoder();
  const reservation = new Reservation(upstream.tenant);
  let drained = false;
  let pendingBytes = 0;
  try {
    while (!drained && !relay.closed) {
      const { done, value } = await reader.read().catch((error) => Promise.reject(upstream.failure().because(error)));
      drained = done;
      upstream.heard();
      const text = await (done ? relay.end() : relay.push(decode(value)));
      pendingBytes = text === "" ? pendingBytes + (value?.length ?? 0) : 0;
      if (text !== "") {
        await send(text);
        reservation.release();
      } else if (pendingBytes > LONG_EVENT_BYTES) await reservation.arrived(pendingBytes);
    }
  } finally {
    reservation.release();
    if (drained) upstream.done();
    else upstream.cancel();
  }
  return relay.broken ? "cut_off" : "completed";
}
