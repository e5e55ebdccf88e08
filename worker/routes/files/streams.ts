import type { ZodType } from "zod";
import type { JsonNode } from "../../../shared/base/json/node.ts";
import { embeddedJson } from "../../../shared/base/json/parse.ts";
import { MAX_BODY_BYTES } from "../../../shared/base/limits.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import { workBytesOf } from "../../../shared/read/cost.ts";
import { MultipartReader, type PartHead } from "../../../shared/read/multipart.ts";
import { LineSplitter, type Splitter } from "../../../shared/read/splitters.ts";
import type { CallContext } from "../../pipeline/context.ts";
import { type BodySource, requestBody, textOf, withBody } from "../../platform/body.ts";
import { asRefusal } from "../../platform/failures.ts";
import { Reservation, SMALL_BYTES } from "../../platform/memory.ts";
import { readJson, validate } from "../input.ts";

export type Chunks = AsyncGenerator<Uint8Array, void>;

/** A group of lines costs one call to storage, and holds the isolate's thread while it is scanned. */
const GROUP_BYTES = 250_000;
const GROUP_LINES = 500;

export async function* chunksOf({ message, broken, onChunk }: Omit<BodySource, "tenant" | "tooLarge">): Chunks {
  const reader = message.body?.getReader();
  try {
    while (reader) {
      const { done, value } = await reader.read().catch((error) => Promise.reject(broken(error)));
      if (done) return;
      onChunk?.();
      yield value;
    }
  } finally {
    reader?.releaseLock();
  }
}

export async function* joined(...sources: (Iterable<Uint8Array> | Chunks)[]): Chunks {
  for (const source of sources) yield* source;
}

/** Hands all of `chunks` to `work`, within the isolate's budget like any body. */
export function withWhole<T>(tenant: string, chunks: Chunks, work: (bytes: Uint8Array) => T | Promise<T>): Promise<T> {
  let failure: unknown;
  const body = new ReadableStream<Uint8Array>(
    {
      async pull(output) {
        const next = await chunks.next().catch((error) => {
          failure = error;
          throw error;
        });
        if (next.done) output.close();
        else output.enqueue(next.value);
      },
    },
    { highWaterMark: 0 },
  );
  const limit = `A file that holds neither requests nor results may have ${MAX_BODY_BYTES / 2 ** 20} MiB. Split it.`;
  const tooLarge = (): Refusal => new Refusal("too_large", limit);
  return withBody({ tenant, message: new Response(body), tooLarge, broken: () => asRefusal(failure) }, work);
}

/** Gives the items of a body in groups. A long item waits for room in the isolate, and keeps it until the next is asked for. */
export async function* groupsOf(tenant: string, chunks: Chunks, splitter: Splitter): AsyncGenerator<Uint8Array[]> {
  const reservation = new Reservation(tenant);
  let [group, bytes]: [Uint8Array[], number] = [[], 0];
  async function* add(items: Iterable<Uint8Array>, isLast: boolean): AsyncGenerator<Uint8Array[]> {
    for (const item of items) {
      group.push(item);
      bytes += item.length;
      if (bytes < GROUP_BYTES && group.length < GROUP_LINES) continue;
      if (item.length > GROUP_BYTES) await reservation.work(workBytesOf(item));
      yield group;
      [group, bytes] = [[], 0];
      reservation.release();
    }
    if (isLast && group.length > 0) yield group;
  }
  try {
    for await (const chunk of chunks) {
      yield* add(splitter.push(chunk), false);
      if (splitter.pending > SMALL_BYTES) await reservation.arrived(splitter.pending);
    }
    yield* add(splitter.end(), true);
  } finally {
    reservation.release();
  }
}

/** Says whether a file's first line is a JSON object that passes `test`, and gives the file again from its start. */
export async function sniff(
  tenant: string,
  chunks: Chunks,
  test: (line: JsonNode) => unknown,
): Promise<[boolean, Chunks]> {
  const [seen, splitter, reservation] = [[] as Uint8Array[], new LineSplitter(), new Reservation(tenant)];
  let line: Uint8Array | undefined;
  try {
    for (let bytes = 0; !line; ) {
      const next = await chunks.next();
      if (!next.done) seen.push(next.value);
      [line] = next.done ? splitter.end() : splitter.push(next.value);
      if (next.done) break;
      bytes += next.value.length;
      if (bytes > MAX_BODY_BYTES) break;
      if (bytes > SMALL_BYTES) await reservation.arrived(bytes);
    }
  } finally {
    reservation.release();
  }
  const root = line && embeddedJson(textOf(line) ?? "");
  async function* again(): Chunks {
    for (let chunk = seen.shift(); chunk; chunk = seen.shift()) yield chunk;
    yield* chunks;
  }
  return [root?.kind === "object" && Boolean(test(root)), again()];
}

/** The parts of a multipart body. Each one's content has to be read to its end before the next is asked for. */
async function* partsOf(contentType: string, chunks: Chunks): AsyncGenerator<[PartHead, Chunks]> {
  const reader = new MultipartReader(contentType);
  async function* split(): AsyncGenerator<PartHead | Uint8Array, undefined> {
    for await (const chunk of chunks) yield* reader.push(chunk);
    reader.end();
  }
  const pieces = split();
  try {
    let next = (await pieces.next()).value;
    async function* content(): Chunks {
      for (next = (await pieces.next()).value; next instanceof Uint8Array; next = (await pieces.next()).value)
        yield next;
    }
    while (next) yield [next as PartHead, content()];
  } finally {
    await pieces.return(undefined);
  }
}

export const requestChunks = ({ tenant, request }: CallContext): Chunks => chunksOf(requestBody(tenant.id, request));

export const requestParts = (call: CallContext): AsyncGenerator<[PartHead, Chunks]> =>
  partsOf(call.request.headers.get("content-type") ?? "", requestChunks(call));

/** A body that Weir answers by itself. */
export function requestJson<T>(
  { tenant, request }: CallContext,
  schema: ZodType<T>,
  maxBytes = SMALL_BYTES,
): Promise<T> {
  const tooLarge = (): Refusal => new Refusal("too_large", `The body is over ${maxBytes} bytes.`);
  const source = { ...requestBody(tenant.id, request), maxBytes, tooLarge };
  return withBody(source, (bytes) => validate("The body", schema, readJson(bytes)));
}
