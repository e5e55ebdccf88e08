import { Buffer } from "node:buffer";
import type { HeaderList } from "../../../shared/read/headers.ts";
import { reserveUntilFinished } from "../../pipeline/finish.ts";
import { type Outgoing, send, UpstreamCall } from "../../pipeline/upstream.ts";
import { SMALL_BYTES } from "../../platform/memory.ts";
import { type Chunks, joined } from "./streams.ts";
import type { Transfer } from "./transfer.ts";

/** Nothing of a batch leaves until this much has been decided, so most are refused or sent as a whole. */
const HELD_BYTES = 2_000_000;
const EARLY_ANSWER_MS = 500;

type Head = Omit<Outgoing, "body">;

export const JSON_TYPE: HeaderList[number] = ["content-type", "application/json"];

export const headOf = ({ call, target, headers }: Transfer, ...added: HeaderList): Head => ({
  method: call.request.method,
  target,
  headers: [...headers, ...added],
});

export async function sendWhole({ call, place, records }: Transfer, outgoing: Outgoing): Promise<UpstreamCall> {
  const upstream = await send(call, place.route, outgoing);
  records.sent();
  return upstream;
}

/**
 * An upstream that answers early has refused the body. The runtime may not end such a reply while the request is unfinished,
 * so what comes of it in a moment is taken for all, and the request is dropped.
 */
async function earlyAnswer({ call, place }: Transfer, upstream: UpstreamCall): Promise<UpstreamCall> {
  const { ok, status, headers: sent, body } = await upstream.response;
  if (ok) throw upstream.failure("answered before it had the whole body");
  const [reader, late] = [body?.getReader(), scheduler.wait(EARLY_ANSWER_MS)];
  const chunks: Uint8Array[] = [];
  for (let bytes = 0; bytes < SMALL_BYTES; ) {
    // An upstream that hangs up here has still given its status.
    const next = await Promise.race([reader?.read().catch(() => undefined), late]);
    if (!next || next.done) break;
    chunks.push(next.value);
    bytes += next.value.length;
  }
  upstream.cancel();
  const headers = [...sent].filter(([name]) => name !== "content-length");
  const whole = new Response(Buffer.concat(chunks), { status, headers });
  return new UpstreamCall(call.tenant.id, place.route, Promise.resolve(whole), new AbortController());
}

export async function sendStream(
  transfer: Transfer,
  head: Head,
  pieces: Chunks,
  length?: number,
): Promise<UpstreamCall> {
  const { readable, writable } = length === undefined ? new IdentityTransformStream() : new FixedLengthStream(length);
  const writer = writable.getWriter();
  const upstream = await send(transfer.call, transfer.place.route, { ...head, body: readable });
  let isAnswered = false;
  const answered = Promise.allSettled([upstream.response]).then(() => {
    isAnswered = true;
  });
  // A write fails only with the request, whose response says why.
  const until = (writing: Promise<void>): Promise<void> => Promise.race([writing.catch(() => answered), answered]);
  try {
    let written = 0;
    for await (const piece of pieces) {
      if (isAnswered) break;
      written += piece.length;
      await until(writer.write(piece));
      transfer.records.sent();
      upstream.heard();
    }
    if (isAnswered && (written !== length || !(await upstream.response).ok))
      return await earlyAnswer(transfer, upstream);
    await until(writer.close());
    return upstream;
  } catch (error) {
    // The body never gets its end, so the provider cannot take the lines so far for the batch.
    upstream.cancel();
    throw error;
  }
}

/** Gives a body whole, or from its start again if it is a batch that is too long for that. */
export async function hold({ call, records }: Transfer, pieces: Chunks): Promise<Uint8Array | Chunks> {
  const held: Uint8Array[] = [];
  let [bytes, isWhole] = [0, false];
  while (!isWhole && (bytes < HELD_BYTES || !records.hasLines)) {
    const next = await pieces.next();
    if (next.done) isWhole = true;
    else {
      held.push(next.value);
      bytes += next.value.length;
    }
  }
  reserveUntilFinished(call, bytes);
  const start = Buffer.concat(held);
  return isWhole ? start : joined([start], pieces);
}

/** Sends a body that is rewritten as it arrives. */
export async function sendPieces(transfer: Transfer, head: Head, pieces: Chunks): Promise<UpstreamCall> {
  try {
    const body = await hold(transfer, pieces);
    return await (body instanceof Uint8Array
      ? sendWhole(transfer, { ...head, body })
      : sendStream(transfer, head, body));
  } finally {
    await pieces.return();
  }
}
