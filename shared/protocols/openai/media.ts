import { parseJson } from "../../base/json/parse.ts";
import { all, data, list, object, ordered, structural } from "../../base/json/shape.ts";
import type { Refusal } from "../../base/refusal.ts";
import type { Reader } from "../../read/reader.ts";
import { type EventRewriter, EventStream, type ServerEvent } from "../../reply/event-stream.ts";
import type { Reply } from "../../reply/reply.ts";
import { USER_IDS } from "../constrained.ts";
import { anyMember, asksForAnyStream, cannotStream, unknownOperation } from "../generic.ts";
import { MODEL } from "../model-name.ts";
import type { Operation } from "../protocol.ts";
import { generatedMedia, sealed } from "../reply-shapes.ts";
import { passage, prose } from "../shapes.ts";
import { openAiError } from "./errors.ts";

/** An image's address is signed, and has to stay as it is. */
const FILE = { ...all(generatedMedia, "b64_json audio"), ...all<Reply>(structural, "type url"), error: sealed };
const file = object<Reply>(FILE);
const LAST_EVENT = /^error$|\.(?:completed|done)$/;

/** Each event holds a whole image, or a piece of a sound. */
class MediaStream implements EventRewriter {
  finished = false;
  readonly #reply: Reply;

  constructor(reply: Reply) {
    this.#reply = reply;
  }

  event(event: ServerEvent): ServerEvent[] {
    if (event.data === "[DONE]") return [event];
    const root = parseJson(event.data);
    this.finished ||= LAST_EVENT.test(root.get("type")?.string ?? "");
    return [{ ...event, data: this.#reply.rewrite(root, file) }];
  }

  end(): ServerEvent[] {
    return [];
  }

  fail(refusal: Refusal): ServerEvent[] {
    return [{ event: "error", data: JSON.stringify({ type: "error", ...openAiError(refusal) }) }];
  }
}

const stream: Operation["stream"] = (reply) => new EventStream(new MediaStream(reply), reply.context);
const text = passage("user", prose);

export const images: Operation = {
  name: "images",
  request: ordered<Reader>({ prompt: text }, { ...MODEL, size: structural, ...USER_IDS }, anyMember),
  reply: object<Reply>({ data: list(file) }),
  stream,
  drawn: (body) => body.get("prompt"),
  takesForm: true,
};

const transcribed = ordered<Reader>({ prompt: text }, MODEL, anyMember);

export const transcriptions: Operation = {
  name: "transcriptions",
  request(body, reader) {
    if (asksForAnyStream(body)) throw cannotStream();
    transcribed(body, reader);
  },
  reply: data,
  takesForm: true,
};

/** A voice has a name like a person's. */
const voice = object<Reader>({ id: structural });

export const speech: Operation = {
  name: "speech",
  request: ordered<Reader>(
    { input: text },
    { ...MODEL, voice: (node, reader) => (node.kind === "object" ? voice : structural)(node, reader) },
    anyMember,
  ),
  reply: file,
  stream,
  spoken: (body) => body.get("input"),
  answersWithMedia: true,
};

export const videoContent: Operation = { ...unknownOperation, name: "videos", answersWithMedia: true };
