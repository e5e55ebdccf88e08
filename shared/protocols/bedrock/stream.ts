import type { JsonNode } from "../../base/json/node.ts";
import { parseJson } from "../../base/json/parse.ts";
import { all, object, structural } from "../../base/json/shape.ts";
import { MAX_OPEN_CHANNELS } from "../../base/limits.ts";
import type { ServerEvent } from "../../reply/event-stream.ts";
import { type Reply, type ReplyShape, tooManyTexts } from "../../reply/reply.ts";
import { SIGNED_REASONING, TEXT } from "../../reply/use.ts";
import { sealedObject } from "../reply-shapes.ts";
import { SignedRun } from "../signed-run.ts";
import { StreamedTexts } from "../streamed-text.ts";
import { type ReleasedEvent, UnknownEvents } from "../unknown-events.ts";
import { citation } from "./citations.ts";
import type { ModelEvents } from "./errors.ts";
import { block, ENDING, FILTERED, generatedFile, inputUse } from "./reply.ts";

/** A delta of each kind of text. */
const DELTAS = {
  text: (text: string): object => ({ text }),
  reasoningContent: (text: string): object => ({ reasoningContent: { text } }),
  toolUse: (input: string): object => ({ toolUse: { input } }),
};
type TextKind = keyof typeof DELTAS;

interface OpenBlock {
  texts: StreamedTexts<TextKind>;
  toolUse: JsonNode | undefined;
  signature?: string;
}

/** Bedrock pads each event with a piece of the alphabet, in `p`, so that its length does not show its token's. */
const HEAD = all<Reply>(structural, "contentBlockIndex role p");
const frame = object<Reply>({ ...HEAD, ...ENDING, start: block });
const KNOWN_DELTA = /^(?:text|reasoningContent|toolUse|citation|image)$/;

export const converseEvent = (event: string, payload: object): ServerEvent => ({
  event,
  data: JSON.stringify(payload),
});

const stop = (contentBlockIndex: number): ServerEvent => converseEvent("contentBlockStop", { contentBlockIndex });

/** Clients read the counts without asking whether they are there. */
export const NO_USAGE = { usage: { inputTokens: 0, outputTokens: 0, totalTokens: 0 }, metrics: { latencyMs: 0 } };

export const ending = (stopReason: string): ServerEvent[] => [
  converseEvent("messageStop", { stopReason }),
  converseEvent("metadata", NO_USAGE),
];

export class ConverseStream implements ModelEvents {
  finished = false;
  readonly #reply: Reply;
  readonly #blocks = new Map<number, OpenBlock>();
  readonly #unknownEvents: UnknownEvents;
  readonly #unknownNames = new Map<JsonNode, string | undefined>();
  readonly #run: SignedRun;
  readonly #delta: ReplyShape;
  #current!: OpenBlock;

  constructor(reply: Reply) {
    this.#reply = reply;
    this.#unknownEvents = new UnknownEvents(reply);
    this.#run = new SignedRun(reply);
    const signature: ReplyShape = (node) => {
      this.#current.signature = (this.#current.signature ?? "") + (node.string ?? "") || undefined;
      structural(node, reply);
    };
    const delta = sealedObject({
      text: (node) => this.#current.texts.push(node, "text", TEXT),
      toolUse: sealedObject({
        input: (node) => this.#current.texts.push(node, "toolUse", inputUse(this.#current.toolUse)),
      }),
      reasoningContent: sealedObject({
        text: (node) => this.#current.texts.push(node, "reasoningContent", SIGNED_REASONING),
        ...all(signature, "signature redactedContent"),
      }),
      citation,
      image: generatedFile,
    });
    this.#delta = object<Reply>({ ...HEAD, delta });
  }

  event(event: ServerEvent): ServerEvent[] {
    const events = this.#rewrite(event, parseJson(event.data));
    if (!this.#reply.context.stopped) return events;
    this.finished = true;
    return [...events, ...[...this.#blocks.keys()].map(stop), ...ending(FILTERED)];
  }

  end(): ServerEvent[] {
    return this.finished ? this.#closeAll() : [];
  }

  #rewrite(event: ServerEvent, root: JsonNode): ServerEvent[] {
    const index = root.get("contentBlockIndex")?.number ?? 0;
    const as = (shape: ReplyShape): ServerEvent => ({ event: event.event, data: this.#reply.rewrite(root, shape) });
    switch (event.event) {
      case "contentBlockDelta":
        if (!root.get("delta")?.children.every(({ key }) => KNOWN_DELTA.test(key ?? ""))) break;
        this.#current = this.#blocks.get(index) ?? this.#open(index, undefined);
        return [as(this.#delta)];
      case "contentBlockStart": {
        const rest = this.#close(index);
        if (this.#reply.context.stopped) return rest;
        this.#open(index, root.get("start")?.get("toolUse"));
        return [...rest, as(frame)];
      }
      case "contentBlockStop":
        return [...this.#close(index), as(frame)];
      case "messageStop": {
        const rest = this.#closeAll();
        this.finished = true;
        return this.#reply.context.stopped ? rest : [...rest, as(frame)];
      }
      case "messageStart":
      case "metadata":
        return [as(frame)];
    }
    this.#unknownEvents.hold(index, root);
    this.#unknownNames.set(root, event.event);
    return [];
  }

  #open(index: number, toolUse: JsonNode | undefined): OpenBlock {
    if (this.#blocks.size >= MAX_OPEN_CHANNELS) throw tooManyTexts();
    const opened = { texts: new StreamedTexts<TextKind>(this.#reply), toolUse };
    this.#blocks.set(index, opened);
    return opened;
  }

  #close(index: number): ServerEvent[] {
    const closed = this.#blocks.get(index);
    const rest = (closed?.texts.flush() ?? []).map(([kind, held]) =>
      converseEvent("contentBlockDelta", { contentBlockIndex: index, delta: DELTAS[kind](held) }),
    );
    if (closed) this.#run.add(closed.signature, () => closed.texts.handed());
    this.#blocks.delete(index);
    return [...rest, ...this.#unknownEvents.release(index).map((released) => this.#named(released))];
  }

  #closeAll(): ServerEvent[] {
    const rest = [...this.#blocks.keys()].flatMap((index) => this.#close(index));
    return [...rest, ...this.#unknownEvents.releaseAll().map((released) => this.#named(released))];
  }

  #named({ root, json }: ReleasedEvent): ServerEvent {
    const event = this.#unknownNames.get(root);
    this.#unknownNames.delete(root);
    return { event, data: json };
  }
}
