import type { JsonNode } from "../../base/json/node.ts";
import { parseJson } from "../../base/json/parse.ts";
import { all, object, structural } from "../../base/json/shape.ts";
import { MAX_OPEN_CHANNELS } from "../../base/limits.ts";
import type { Refusal } from "../../base/refusal.ts";
import type { EventRewriter, ServerEvent } from "../../reply/event-stream.ts";
import { type Reply, type ReplyShape, tooManyTexts } from "../../reply/reply.ts";
import { sealed } from "../reply-shapes.ts";
import { typedEvent } from "../shapes.ts";
import { SignedRun } from "../signed-run.ts";
import { eventOf, holdsText, UnknownEvents } from "../unknown-events.ts";
import { anthropicError } from "./errors.ts";
import { KNOWN_DELTAS, OpenBlock } from "./open-block.ts";
import { ENDING, message } from "./reply.ts";

const HEAD = all<Reply>(structural, "type index");
const bare = object<Reply>(HEAD);
const messageStart = object<Reply>({ ...HEAD, message });
const messageDelta = object<Reply>({ ...HEAD, delta: object(ENDING) });

export const ending = (reason: string): ServerEvent[] => [
  typedEvent({
    type: "message_delta",
    delta: { stop_reason: reason, stop_sequence: null },
    usage: { output_tokens: 0 },
  }),
  typedEvent({ type: "message_stop" }),
];

export class MessageStream implements EventRewriter {
  finished = false;
  readonly #reply: Reply;
  readonly #blocks = new Map<number, OpenBlock>();
  readonly #unknownEvents: UnknownEvents;
  readonly #run: SignedRun;
  readonly #blockDelta: ReplyShape;
  #current: OpenBlock | undefined;

  constructor(reply: Reply) {
    this.#reply = reply;
    this.#unknownEvents = new UnknownEvents(reply);
    this.#run = new SignedRun(reply);
    this.#blockDelta = object<Reply>({ ...HEAD, delta: (node) => this.#current?.delta(node, reply) });
  }

  event(event: ServerEvent): ServerEvent[] {
    // Compatible servers end with Chat's marker.
    if (event.data === "[DONE]") return [event];
    const events = this.#rewrite(event, parseJson(event.data));
    if (!this.#reply.context.stopped) return events;
    this.finished = true;
    const stops = [...this.#blocks.keys()].map((index) => typedEvent({ type: "content_block_stop", index }));
    return [...events, ...stops, ...ending("refusal")];
  }

  end(): ServerEvent[] {
    return [];
  }

  fail(refusal: Refusal): ServerEvent[] {
    return [typedEvent(anthropicError(refusal))];
  }

  #rewrite(event: ServerEvent, root: JsonNode): ServerEvent[] {
    const type = root.get("type")?.string;
    const index = root.get("index")?.number;
    const as = (shape: ReplyShape): ServerEvent => ({ ...event, data: this.#reply.rewrite(root, shape) });
    if (type === "content_block_delta" && KNOWN_DELTAS.has(root.get("delta")?.get("type")?.string ?? "")) {
      this.#current = this.#blocks.get(index ?? 0) ?? this.#open(index ?? 0, parseJson("{}"));
      return [as(this.#blockDelta)];
    }
    switch (type) {
      case "message_start":
        return [as(messageStart)];
      case "content_block_start": {
        const rest = this.#close(index ?? 0);
        const start: ReplyShape = (node, reply) => reply.replace(node, this.#open(index ?? 0, node).start());
        return this.#reply.context.stopped ? rest : [...rest, as(object({ ...HEAD, content_block: start }))];
      }
      case "content_block_stop":
        return [...this.#close(index ?? 0), as(bare)];
      case "message_delta":
      case "message_stop": {
        const rest = [...this.#blocks.keys()].flatMap((open) => this.#close(open));
        rest.push(...this.#unknownEvents.releaseAll().map(eventOf));
        this.finished ||= type === "message_stop";
        return this.#reply.context.stopped ? rest : [...rest, as(messageDelta)];
      }
      case "error":
        this.finished = true;
        this.#blocks.clear();
        return [as(sealed)];
    }
    if (!holdsText(root)) return [as(bare)];
    this.#unknownEvents.hold(index, root);
    return [];
  }

  #open(index: number, start: JsonNode): OpenBlock {
    if (this.#blocks.size >= MAX_OPEN_CHANNELS) throw tooManyTexts();
    const block = new OpenBlock(this.#reply, start);
    this.#blocks.set(index, block);
    return block;
  }

  #close(index: number): ServerEvent[] {
    const block = this.#blocks.get(index);
    if (!block) return [];
    this.#blocks.delete(index);
    const rest = block.flush().map((delta) => typedEvent({ type: "content_block_delta", index, delta }));
    const unknownEvents = this.#unknownEvents.release(index);
    for (const { root, json } of unknownEvents) block.summarized(root.get("delta"), parseJson(json).get("delta"));
    this.#run.add(block.signature, () => block.handed());
    return [...rest, ...unknownEvents.map(eventOf)];
  }
}
