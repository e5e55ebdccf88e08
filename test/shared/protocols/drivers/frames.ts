import type { ServerResponse } from "node:http";
import { EventStreamCodec } from "@smithy/core/event-streams";
import { sse, writeBytes } from "../../../support/upstream.ts";

export const EVENT_STREAM = "application/vnd.amazon.eventstream";

/** AWS's own codec, so that Weir's is checked against it in both directions. */
export const codec = new EventStreamCodec(
  (bytes: any) => Buffer.from(bytes).toString(),
  (text: string) => Buffer.from(text),
);

const string = (value: string) => ({ type: "string" as const, value });

export const frame = (type: string, payload: object, kind = "event"): Uint8Array =>
  codec.encode({
    headers: {
      [`:${kind}-type`]: string(type),
      ":content-type": string("application/json"),
      ":message-type": string(kind),
    },
    body: Buffer.from(JSON.stringify(payload)),
  });

export const PADDING = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ012345";

export const chunk = (json: string): Uint8Array =>
  frame("chunk", { bytes: Buffer.from(json).toString("base64"), p: PADDING });

/** A chunk for each of a model's server-sent events. */
export const chunksOf = (events: string[]): Uint8Array[] =>
  events.flatMap((event) => /^data: (\{.*)$/m.exec(event)?.[1] ?? []).map(chunk);

export const writeFrames = (response: ServerResponse, frames: Uint8Array[], bytes?: number) =>
  writeBytes(response.writeHead(200, { "content-type": EVENT_STREAM }), Buffer.concat(frames), bytes);

/** The whole frames among these bytes, as server-sent events with their chunks decoded. */
export function framesAsEvents(bytes: Buffer): string {
  if (bytes[0] !== 0) return `${bytes}`;
  let text = "";
  for (
    let at = 0;
    at + 4 <= bytes.length && at + bytes.readUInt32BE(at) <= bytes.length;
    at += bytes.readUInt32BE(at)
  ) {
    const { headers, body } = codec.decode(bytes.subarray(at, at + bytes.readUInt32BE(at)));
    const [type, json] = [
      `${(headers[":event-type"] ?? headers[":exception-type"]).value}`,
      Buffer.from(body).toString(),
    ];
    text += sse(type === "chunk" ? Buffer.from(JSON.parse(json).bytes, "base64").toString() : json, type);
  }
  return text;
}
