import type { Outcome } from "../../shared/audit/record.ts";
import type { Refusal } from "../../shared/refusal.ts";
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

/** Clients give up on a silent stream, the strictest after a minute. */
export const KEEP_ALIVE_MS = 10_000;

const encoder = new TextEncoder();

class ClientLeft extends Error {}

/**
 * Answers with a stream that `produce` writes, through a `TransformStream` that holds nothing: each write waits for the
 * client, so a slow one slows the upstream. `produce` says how the stream ended; `last` words an error that it throws.
 */
export function streamResponse(
  exchange: Exchange,
  { status, headers }: { status: number; headers: Headers },
  produce: (send: Send) => Promise<Outcome>,
  last: (refusal: Refusal) => string,
  beforeRecord?: () => void,
): Response {
  const { readable, writable } = new IdentityTransformStream();
  const writer = writable.getWriter();
  const send: Send = (text) => writer.write(encoder.encode(text)).catch(() => Promise.reject(new ClientLeft()));
  const run = async (): Promise<void> => {
    let outcome: Outcome = "abandoned";
    try {
      outcome = await produce(send);
    } catch (error) {
      if (!(error instanceof ClientLeft || exchange.request.signal.aborted)) {
        const refusal = asRefusal(error);
        outcome = "cut_off";
        exchange.note(refusal);
        await send(last(refusal)).catch(() => undefined);
      }
    }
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
  let sentAt = Date.now();
  let drained = false;
  try {
    while (!drained && !relay.closed) {
      const { done, value } = await reader.read().catch(() => Promise.reject(call.failure()));
      drained = done;
      call.heard();
      const text = await (done ? relay.end() : relay.push(decoder.decode(value, { stream: true })));
      if (text === "" && Date.now() - sentAt < KEEP_ALIVE_MS) continue;
      await send(text || relay.keepAlive);
      sentAt = Date.now();
    }
  } finally {
    if (drained) call.done();
    else call.cancel();
  }
  return relay.broken ? "cut_off" : "completed";
}
