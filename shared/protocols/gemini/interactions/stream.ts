import type { JsonNode } from "../../../base/json/node.ts";
import { parseJson } from "../../../base/json/parse.ts";
import { all, list, object, structural, variants } from "../../../base/json/shape.ts";
import { MAX_OPEN_CHANNELS } from "../../../base/limits.ts";
import type { Refusal } from "../../../base/refusal.ts";
import type { EventRewriter, ServerEvent } from "../../../reply/event-stream.ts";
import { type Reply, type ReplyShape, tooManyTexts } from "../../../reply/reply.ts";
import { jsonArguments, SEALED, SIGNED_REASONING, type Use } from "../../../reply/use.ts";
import { messageOf } from "../../protocol.ts";
import { sealed, storedId, tallies } from "../../reply-shapes.ts";
import { keepIfRedacted } from "../../signed.ts";
import { StreamedTexts } from "../../streamed-text.ts";
import { type ReleasedEvent, UnknownEvents } from "../../unknown-events.ts";
import { ANSWER, annotationsIn, FILTERED, hosted, interactionWith, NAMES, step } from "./reply.ts";
import { isCall, signatureOf, typeOf } from "./steps.ts";

/** A delta of each kind of text. */
const DELTAS = {
  text: (text: string): object => ({ type: "text", text }),
  summary: (text: string): object => ({ type: "thought_summary", content: { type: "text", text } }),
  arguments: (text: string): object => ({ type: "arguments_delta", arguments: text }),
};
type TextKind = keyof typeof DELTAS;

interface OpenStep {
  texts: StreamedTexts<TextKind>;
  start: JsonNode | undefined;
  signature: string | undefined;
  /** Held until the step ends, when it is known where their offsets lie. */
  annotations: JsonNode[];
}

const HEAD = {
  ...all<Reply>(structural, "event_type event_id index interaction_id status continuation_token"),
  ...all(tallies, "usage step_usage metadata"),
};
const frameWith = (id: ReplyShape): ReplyShape => object({ ...HEAD, interaction: interactionWith(id), error: sealed });
const [firstFrame, frame] = [frameWith(storedId), frameWith(structural)];
/** Any other kind of delta may be a piece of a text. */
const KNOWN_DELTA = /^(?:text|thought_summary|thought_signature|arguments_delta|image|audio|video|document)$/;

export const interactionEvent = (event_type: string, payload: object): ServerEvent => ({
  event: event_type,
  data: JSON.stringify({ event_type, ...payload }),
});

const released = ({ root, json }: ReleasedEvent): ServerEvent => ({
  event: /^[\w.]+$/.exec(root.get("event_type")?.string ?? "")?.[0],
  data: json,
});

export class InteractionStream implements EventRewriter {
  finished = false;
  readonly #reply: Reply;
  readonly #steps = new Map<number, OpenStep>();
  readonly #unknownEvents: UnknownEvents;
  readonly #start: ReplyShape;
  readonly #delta: ReplyShape;
  #current!: OpenStep;
  #id: string | undefined;
  #hadSteps = false;

  constructor(reply: Reply) {
    this.#reply = reply;
    this.#unknownEvents = new UnknownEvents(reply);
    const textOf = (kind: TextKind, use: Use): ReplyShape =>
      variants(
        "type",
        { text: object({ type: structural, text: (node) => this.#current.texts.push(node, kind, use) }) },
        hosted,
      );
    const [answer, summary] = [textOf("text", ANSWER), textOf("summary", SIGNED_REASONING)];
    const signature: ReplyShape = (node) => {
      this.#current.signature = node.string;
      structural(node, reply);
    };
    const deltas = {
      thought_summary: object<Reply>({ type: structural, content: summary }),
      thought_signature: object<Reply>({ type: structural, signature }),
      arguments_delta: object<Reply>({ type: structural, arguments: (node) => this.#arguments(node) }),
    };
    // What a step holds when it starts is the first piece of its text.
    const starts = {
      model_output: object<Reply>({ ...NAMES, content: list(answer) }),
      thought: object<Reply>({ ...NAMES, summary: list(summary) }),
    };
    this.#start = object({ ...HEAD, step: variants("type", starts, step) });
    this.#delta = object({ ...HEAD, delta: variants("type", deltas, answer) });
  }

  event(event: ServerEvent): ServerEvent[] {
    if (event.data === "[DONE]") return [event];
    const events = this.#rewrite(event, parseJson(event.data));
    if (!this.#reply.context.stopped || this.finished) return events;
    this.finished = true;
    const stops = [...this.#steps.keys()].map((index) => interactionEvent("step.stop", { index }));
    const completed = interactionEvent("interaction.completed", { interaction: { id: this.#id, status: FILTERED } });
    return [...events, ...stops, completed];
  }

  end(): ServerEvent[] {
    return [];
  }

  fail(refusal: Refusal): ServerEvent[] {
    return [interactionEvent("error", { error: { code: refusal.code, message: messageOf(refusal) } })];
  }

  #rewrite(event: ServerEvent, root: JsonNode): ServerEvent[] {
    const reply = this.#reply;
    const index = root.get("index")?.number ?? 0;
    const as = (shape: ReplyShape): ServerEvent => ({ ...event, data: reply.rewrite(root, shape) });
    switch (root.get("event_type")?.string) {
      case "step.delta": {
        const type = typeOf(root.get("delta")) ?? "";
        this.#current = this.#steps.get(index) ?? this.#open(index, undefined);
        if (KNOWN_DELTA.test(type)) return [as(this.#delta)];
        if (type !== "text_annotation_delta") break;
        this.#current.annotations.push(root);
        return [];
      }
      case "step.start": {
        const rest = this.#close(index);
        if (reply.context.stopped) return rest;
        this.#current = this.#open(index, root.get("step"));
        return [...rest, as(this.#start)];
      }
      case "step.stop":
        return [...this.#close(index), as(frame)];
      case "interaction.created":
      case "interaction.status_update":
        return [as(this.#frameFor(root))];
      case "interaction.completed": {
        const rest = [...this.#steps.keys()].flatMap((open) => this.#close(open));
        rest.push(...this.#unknownEvents.releaseAll().map(released));
        if (reply.context.stopped) return rest;
        this.finished = true;
        const completed = (): ServerEvent => as(this.#frameFor(root));
        // It may repeat the steps that were streamed.
        return [...rest, this.#hadSteps ? reply.repeat(completed) : completed()];
      }
      case "error":
        this.finished = true;
        this.#steps.clear();
        return [as(frame)];
    }
    this.#unknownEvents.hold(index, root);
    return [];
  }

  #frameFor(root: JsonNode): ReplyShape {
    if (this.#id !== undefined) return frame;
    this.#id = root.get("interaction")?.get("id")?.string;
    return firstFrame;
  }

  #arguments(node: JsonNode): void {
    const { start } = this.#current;
    const use = start && isCall(start) ? jsonArguments(start.get("name")?.string) : { ...SEALED, json: true };
    this.#current.texts.push(node, "arguments", use);
  }

  #open(index: number, start: JsonNode | undefined): OpenStep {
    if (this.#steps.size >= MAX_OPEN_CHANNELS) throw tooManyTexts();
    const opened = {
      texts: new StreamedTexts<TextKind>(this.#reply),
      start,
      signature: start && signatureOf(start),
      annotations: [],
    };
    this.#steps.set(index, opened);
    this.#hadSteps = true;
    return opened;
  }

  #close(index: number): ServerEvent[] {
    const closed = this.#steps.get(index);
    if (!closed) return [];
    this.#steps.delete(index);
    const { texts, signature, annotations } = closed;
    const rest = texts
      .flush()
      .map(([kind, held]) => interactionEvent("step.delta", { index, delta: DELTAS[kind](held) }));
    keepIfRedacted(this.#reply, signature, texts.handed());
    const moved = object<Reply>({ ...HEAD, delta: object({ annotations: annotationsIn(texts.channelOf("text")) }) });
    const cited = annotations.map((root) => ({ root, json: this.#reply.rewrite(root, moved) }));
    return [...rest, ...[...cited, ...this.#unknownEvents.release(index)].map(released)];
  }
}
