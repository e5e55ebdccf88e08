import type { Outcome } from "../../shared/features/audit/record.ts";
import type { StreamRewriter } from "../../shared/reply/event-stream.ts";
import { asRefusal } from "../unexpected.ts";
import type { Exchange } from "./exchange.ts";
import type { UpstreamCall } from "./upstream.ts";

/** A `StreamRewriter` that may have to wait, for a charge or a decision, before its text can go out. */
export interface Relay extends Omit<StreamRewriter, "push" | "end"> {
  push(text: string): string | Promise<string>;
  end(): string | Promise<string>;
}

export type Send = (text: string) => Promise<void>;

/** Clients give up on a silent stream, and only a write is sure to show that one has left. */
const KEEP_ALIVE_MS = 1000;

const encoder = new TextEncoder();

/**
 * Answers with a stream that `produce` writes, through a `TransformStream` that holds nothing: each write waits for the
 * client, so a slow one slows the upstream. `produce` says how the stream ended; `wording` reports an error that it throws.
 */
export function streamResponse(
  exchange: Exchange,
  { status, headers }: { status: number; headers: Headers },
  produce: (send: Send) => Promise<Outcome>,
  wording: Pick<StreamRewriter, "fail" | "keepAlive">,
  beforeRecord?: () => void,
): Response {
  const { readable, writable } = new IdentityTransformStream();
  const writer = writable.getWriter();
  let sent = false;
  const send: Send = (text) => {
    sent = true;
    return writer.write(encoder.encode(text)).catch((error) => {
      exchange.noteClientLeft();
      throw error;
    });
  };
  const keepAlive = setInterval(() => {
    if (!sent && wording.keepAlive) send(wording.keepAlive).catch(() => undefined);
    sent = false;
  }, KEEP_ALIVE_MS);
  const run = async (): Promise<void> => {
    let outcome: Outcome = "abandoned";
    try {
      outcome = await produce(send);
    } catch (error) {
      if (!exchange.clientLeft) {
        const refusal = asRefusal(error);
        outcome = "cut_off";
        exchange.note(refusal);
        await send(wording.fail(refusal)).catch(() => undefined);
      }
    }
    clearInterval(keepAlive);
    beforeRecord?.();
    exchange.finish(outcome, status);
    await writer.close().catch(() => undefined);
  };
  exchange.ctx.waitUntil(run());
  return new Response(readable, { status, headers: exchange.stamp(headers) });
}

/** Feeds an upstream's streamed body to `relay` and sends what comes out. */
export async function pump(call: UpstreamCall, relay: Relay, send: Send): Promise<Outcome> {
  const reader = ((await call.response).body ?? new Blob().stream()).getReader();
  const decoder = new TextDecoder();
  let drained = false;
  try {
    while (!drained && !relay.closed) {
      const { done, value } = await reader.read().catch(() => Promise.reject(call.failure()));
      drained = done;
      call.heard();
      const text = await (done ? relay.end() : relay.push(decoder.decode(value, { stream: true })));
      if (text !== "") await send(text);
    }
  } finally {
    if (drained) call.done();
    else call.cancel();
  }
  return relay.broken ? "cut_off" : "completed";
}
