import { Buffer } from "node:buffer";
import { MAX_BODY_BYTES } from "../../shared/base/limits.ts";
import { Refusal } from "../../shared/base/refusal.ts";
import { workBytesOf } from "../../shared/read/cost.ts";
import { Reservation, SMALL_BYTES } from "./memory.ts";

/** A body this short is read in one step, and counted once it is there. */
const SHORT_BODY_BYTES = 128 * 1024;
const DISCARD_MS = 2000;

const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: false });

/** A request or a reply that is to be read whole. */
export interface BodySource {
  tenant: string;
  message: Request | Response;
  maxBytes?: number;
  tooLarge(): Refusal;
  /** Words a failure of the connection. */
  broken(cause: unknown): Refusal;
  onChunk?(): void;
}

async function receive(source: BodySource, reservation: Reservation): Promise<Uint8Array> {
  const { headers, body } = source.message;
  const { maxBytes = MAX_BODY_BYTES } = source;
  const fail = (error: unknown): never => {
    throw source.broken(error);
  };
  if (!body) return new Uint8Array();
  const declared = Number((headers.has("content-encoding") ? null : headers.get("content-length")) ?? Number.NaN);
  if (declared > maxBytes) throw source.tooLarge();
  if (declared <= SHORT_BODY_BYTES) return source.message.bytes().catch(fail);
  if (declared > 0) await reservation.expect(declared);

  const reader = body.getReader();
  const chunks: Uint8Array[] = [];
  try {
    for (let length = 0; ; ) {
      const { done, value } = await reader.read().catch(fail);
      if (done) return chunks.length === 1 ? chunks[0] : Buffer.concat(chunks.splice(0));
      source.onChunk?.();
      length += value.length;
      if (length > maxBytes) throw source.tooLarge();
      // One that did not say how long it is may be as long as any.
      const hasGrownLarge = length > SMALL_BYTES && length - value.length <= SMALL_BYTES;
      if (hasGrownLarge && Number.isNaN(declared)) await reservation.expect(maxBytes);
      chunks.push(value);
      if (length > SHORT_BODY_BYTES) await reservation.arrived(length);
    }
  } finally {
    reader.releaseLock();
  }
}

/** Hands a whole body to `work` once the isolate has room. `work` should let go of it before it waits for an upstream. */
export async function withBody<T>(source: BodySource, work: (bytes: Uint8Array) => T | Promise<T>): Promise<T> {
  const reservation = new Reservation(source.tenant);
  try {
    const bytes = await receive(source, reservation);
    await reservation.work(workBytesOf(bytes));
    return await work(bytes);
  } finally {
    reservation.release();
    // V8 keeps the text of the last match for `RegExp.input`, and with it the whole body.
    /^/.test("");
  }
}

export function requestBody(tenant: string, request: Request): BodySource {
  const { headers } = request;
  if ((headers.get("content-encoding") ?? "identity") !== "identity") {
    throw new Refusal(
      "unsupported_media",
      "Weir cannot read a compressed request. Turn off the client's request compression.",
    );
  }
  if (/charset\s*=\s*"?(?!utf-?8|us-ascii)\w/i.test(headers.get("content-type") ?? "")) {
    throw new Refusal("unsupported_media", "The body's charset is not UTF-8. Send it as UTF-8.");
  }
  return { tenant, message: request, tooLarge, broken };
}

const tooLarge = (): Refusal =>
  new Refusal("too_large", `The body is over ${MAX_BODY_BYTES / 2 ** 20} MiB. Send less history, or smaller files.`);

const broken = (cause: unknown): Refusal =>
  new Refusal("invalid_request", "The body did not arrive whole. Send the call again.").because(cause);

/** Text in UTF-8, or nothing. UTF-16 would decode too, with a NUL beside every letter that hides it from any pattern. */
export function textOf(bytes: Uint8Array): string | undefined {
  try {
    const text = utf8.decode(bytes);
    return text.includes("\0") ? undefined : text;
  } catch {
    return undefined;
  }
}

export function requireText(bytes: Uint8Array): string {
  const text = textOf(bytes);
  if (text === undefined) throw new Refusal("unsupported_media", "The body is not text in UTF-8. Send it as UTF-8.");
  return text;
}

/** For a body that nothing reads afterwards. A long one is emptied, since every caller above still points to it. */
export function free(bytes: Uint8Array): void {
  if (bytes.length > SHORT_BODY_BYTES) (bytes.buffer as ArrayBuffer).transfer(0);
}

/** The text of a body, which is then freed. */
export function takeText(bytes: Uint8Array): string {
  const text = requireText(bytes);
  free(bytes);
  return text;
}

/** Reads past a body that was refused. A client that is still sending would otherwise get a reset, and not the cause. */
export async function discardBody({ body }: Request): Promise<void> {
  if (!body || body.locked) return;
  // A client that has gone needs no answer.
  const discarded = body.pipeTo(new WritableStream()).catch(() => undefined);
  await Promise.race([discarded, scheduler.wait(DISCARD_MS)]);
}
