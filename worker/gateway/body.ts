import { Buffer } from "node:buffer";
import { MAX_BODY_BYTES, MAX_BYTES_IN_FLIGHT } from "../../shared/base/limits.ts";
import { Refusal } from "../../shared/base/refusal.ts";

/** Smaller bodies are too small to matter, and never wait. */
const ADMITTED_FREELY_BYTES = 256 * 1024;
const POLL_MS = 20;
const MAX_WAIT_MS = 30_000;
/** The runtime may end a request without running its `finally`, so its share lapses by itself. */
const LEASE_MS = 60_000;

const DISCARD_MS = 2000;

const inFlight = new Set<{ bytes: number; until: number }>();
const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: false });

function bytesInFlight(): number {
  let total = 0;
  for (const lease of inFlight) {
    if (lease.until < Date.now()) inFlight.delete(lease);
    else total += lease.bytes;
  }
  return total;
}

/** Runs `work` on a large body once the isolate has room for it. */
async function admitted<T>(bytes: number, work: () => Promise<T>): Promise<T> {
  if (bytes <= ADMITTED_FREELY_BYTES) return work();
  for (let waited = 0; bytesInFlight() > Math.max(0, MAX_BYTES_IN_FLIGHT - bytes); waited += POLL_MS) {
    if (waited > MAX_WAIT_MS)
      throw new Refusal("unavailable", "Weir is busy with other large calls.", { "retry-after": "5" });
    await scheduler.wait(POLL_MS);
  }
  const lease = { bytes, until: Date.now() + LEASE_MS };
  inFlight.add(lease);
  try {
    return await work();
  } finally {
    inFlight.delete(lease);
  }
}

/** A whole body, or nothing if it is over the limit. */
export async function readBytes(message: Request | Response, onChunk?: () => void): Promise<Uint8Array | undefined> {
  const declared = message.headers.has("content-encoding") ? null : message.headers.get("content-length");
  if (declared !== null) return Number(declared) > MAX_BODY_BYTES ? undefined : message.bytes();
  const chunks: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of message.body?.values({ preventCancel: true }) ?? []) {
    onChunk?.();
    length += chunk.length;
    if (length > MAX_BODY_BYTES) return undefined;
    chunks.push(chunk);
  }
  return chunks.length === 1 ? chunks[0] : Buffer.concat(chunks);
}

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

/** Reads past a body that was refused. A client that is still sending would otherwise get a reset, and not the cause. */
export async function discardBody({ body }: Request): Promise<void> {
  if (!body || body.locked) return;
  const discarded = body.pipeTo(new WritableStream()).catch(() => undefined);
  await Promise.race([discarded, scheduler.wait(DISCARD_MS)]);
}

const tooLarge = (): Refusal =>
  new Refusal("too_large", `The body is over ${MAX_BODY_BYTES / 2 ** 20} MiB. Send less history, or smaller files.`);

/** Hands a request's body to `work`. Large bodies take turns, so `work` should let go of it before it waits for an upstream. */
export async function withBody<T>(request: Request, work: (bytes: Uint8Array) => Promise<T>): Promise<T> {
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
  const read = async (): Promise<Uint8Array> => {
    const bytes = await readBytes(request);
    if (!bytes) throw tooLarge();
    return bytes;
  };
  const declared = Number(headers.get("content-length") ?? Number.NaN);
  if (declared > MAX_BODY_BYTES) throw tooLarge();
  if (declared >= 0) return admitted(declared, async () => work(await read()));
  const bytes = await read();
  return admitted(bytes.length, () => work(bytes));
}
