import type { Outcome } from "../../shared/features/audit/record.ts";
import { type Framing, TEXT_FRAMING } from "../../shared/protocols/framing.ts";
import type { StreamRewriter } from "../../shared/reply/event-stream.ts";
import { asRefusal } from "../platform/failures.ts";
import type { CallContext } from "./context.ts";
import { EventRoom } from "./event-room.ts";
import { finish } from "./finish.ts";
import type { UpstreamCall } from "./upstream.ts";

/** A `StreamRewriter` that may have to wait, for a charge or a decision, before its text can go out. */
export interface Relay extends Omit<StreamRewriter, "push" | "end"> {
  push(text: string): string | Promise<string>;
  end(): string | Promise<string>;
}

export type Send = (text: string) => Promise<void>;
type Produce = (send: Send) => Promise<Outcome>;

/** Clients give up on a silent stream, and only a write is sure to show that one has left. */
const KEEP_ALIVE_MS = 1000;

/**
 * Answers with a stream that `produce` writes, through a `TransformStream` that holds nothing: each write waits for the
 * client, so a slow one slows the upstream. `produce` says how the stream ended; `wording` reports an error that it throws.
 */
export function streamResponse(
  call: CallContext,
  { status, headers, framing = TEXT_FRAMING }: { status: number; headers: Headers; framing?: Framing },
  produce: Produce,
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

/**
 * Runs `produce` until it has written so much, and gives what carries on from there. An error until then is thrown, and so
 * can still be the reply's status.
 */
export async function afterStart(chars: number, produce: Produce): Promise<Produce> {
  const [full, released] = [Promise.withResolvers<void>(), Promise.withResolvers<Send>()];
  let start = "";
  const produced = produce(async (text) => {
    if (start.length >= chars) {
      full.resolve();
      await (await released.promise)(text);
    } else start += text;
  });
  await Promise.race([produced, full.promise]);
  return async (send) => {
    // If the client has left, the next write says so to `produce` too.
    await send(start).finally(() => released.resolve(send));
    return produced;
  };
}

/** Feeds an upstream's streamed body to `relay` and sends what comes out. */
export async function pump(upstream: UpstreamCall, relay: Relay, send: Send, framing = TEXT_FRAMING): Promise<Outcome> {
  const read = await upstream.pieces();
  const decode = framing.decoder();
  const room = new EventRoom(upstream.tenant);
  // Apart from the loop, which would keep the text beside its bytes while the client reads.
  const forward = (text: string): Promise<void> | undefined => {
    if (text === "") return undefined;
    room.leaving(text);
    return send(text);
  };
  let drained = false;
  try {
    while (!drained && !relay.closed) {
      const bytes = await read();
      drained = !bytes;
      const piece = bytes ? decode(bytes) : "";
      const turn = room.before(bytes, piece);
      if (turn) await turn;
      await forward(await (drained ? relay.end() : relay.push(piece)));
      room.settle();
    }
  } finally {
    room.release();
    if (drained) upstream.done();
    else upstream.cancel();
  }
  return relay.broken ? "cut_off" : "completed";
}
