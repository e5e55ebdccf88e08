import { Buffer } from "node:buffer";
import { embeddedJson } from "../../base/json/parse.ts";
import { Refusal } from "../../base/refusal.ts";
import { type ServerEvent, serialize } from "../../reply/event-stream.ts";
import type { Framing } from "../framing.ts";
import { type Frame, FrameReader, writeFrames, writeHeaders } from "./frames.ts";

/** An exception stands for an event whose name starts with this. */
export const EXCEPTION = "exception.";

const EVENT = /(?:event: (.*)\n)?(?:data: ([^\n]*)|: keep-alive)\n\n/g;
/** The framing has no comments, but AWS's SDKs pass over an event that they do not know. */
const KEEP_ALIVE = "keepAlive";

const unreadable = (): Refusal => new Refusal("upstream_failed", "The upstream sent a frame that Weir cannot read.");

function nameIn({ headers }: Frame, header: string): string {
  const name = headers.get(header) ?? "";
  if (!/^[A-Za-z]{1,64}$/.test(name)) throw unreadable();
  return name;
}

function eventOf(frame: Frame): ServerEvent {
  const { headers, payload } = frame;
  const type = headers.get(":message-type");
  if (type === "event") return { event: nameIn(frame, ":event-type"), data: payload };
  if (type === "exception") return { event: EXCEPTION + nameIn(frame, ":exception-type"), data: payload || "{}" };
  return {
    event: EXCEPTION + nameIn(frame, ":error-code"),
    data: JSON.stringify({ message: headers.get(":error-message") }),
  };
}

const headersOf = (event: string): Buffer =>
  writeHeaders({
    ...(event.startsWith(EXCEPTION)
      ? { ":exception-type": event.slice(EXCEPTION.length), ":message-type": "exception" }
      : { ":event-type": event, ":message-type": "event" }),
    ":content-type": "application/json",
  });

const USUAL_HEADERS = new Map(["chunk", "contentBlockDelta"].map((event) => [event, headersOf(event)]));

/** `open` and `close` turn a frame's event into the one that is rewritten, and back. Either may leave it out. */
function framingWith(
  open: (event: ServerEvent) => ServerEvent | undefined,
  close: (event: ServerEvent) => ServerEvent | undefined,
): Framing {
  return {
    mediaType: "application/vnd.amazon.eventstream",
    decoder() {
      const reader = new FrameReader();
      return (bytes) => {
        let text = "";
        for (const frame of reader.push(bytes)) {
          const event = open(eventOf(frame));
          // In JSON a line break is only spacing.
          if (event) text += serialize({ event: event.event, data: event.data.replace(/[\r\n]/g, " ") });
        }
        return text;
      };
    },
    encode(text) {
      const frames: [Buffer, string][] = [];
      for (const [, name, data] of text.matchAll(EVENT)) {
        const event = data === undefined ? { event: KEEP_ALIVE, data: "{}" } : close({ event: name, data });
        if (event?.event) frames.push([USUAL_HEADERS.get(event.event) ?? headersOf(event.event), event.data]);
      }
      return writeFrames(frames);
    },
  };
}

const asItIs = (event: ServerEvent): ServerEvent => event;

export const CONVERSE_FRAMING = framingWith(asItIs, asItIs);

/** Each `chunk` is one of the model's own events, in base64. */
export const INVOKE_FRAMING = framingWith(
  (event) => {
    if (event.event !== "chunk") return event.event?.startsWith(EXCEPTION) ? event : undefined;
    const bytes = embeddedJson(event.data)?.get("bytes")?.string;
    if (bytes === undefined) throw unreadable();
    return { data: Buffer.from(bytes, "base64").toString() };
  },
  (event) => {
    if (event.event?.startsWith(EXCEPTION)) return event;
    if (event.data === "[DONE]") return undefined;
    return { event: "chunk", data: `{"bytes":"${Buffer.from(event.data).toString("base64")}"}` };
  },
);
