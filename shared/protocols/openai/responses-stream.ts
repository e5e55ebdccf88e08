import type { JsonNode } from "../../base/json/node.ts";
import { parseJson } from "../../base/json/parse.ts";
import { all, object, opaque, structural } from "../../base/json/shape.ts";
import type { Refusal } from "../../base/refusal.ts";
import type { EventRewriter, ServerEvent } from "../../reply/event-stream.ts";
import type { Reply, ReplyShape } from "../../reply/reply.ts";
import { generatedMedia, sealed } from "../reply-shapes.ts";
import { typedEvent } from "../shapes.ts";
import { eventOf, holdsText, type ReleasedEvent, UnknownEvents } from "../unknown-events.ts";
import { openAiError } from "./errors.ts";
import { addressOf, closingEvents, cutItem, type Payload } from "./responses-endings.ts";
import { isClientCall, TEXT_KINDS, type TextKind } from "./responses-items.ts";
import { annotationIn, FILTERED, logprobs, Output, type Phase } from "./responses-output.ts";
import { type Spot, type Text, Texts } from "./responses-texts.ts";

const HEAD = all<Reply>(
  structural,
  "type sequence_number item_id output_index content_index summary_index command_index obfuscation name",
);
const bare = object<Reply>(HEAD);
const partialImage = object<Reply>({ ...HEAD, partial_image_b64: generatedMedia });
const aroundPiece = object<Reply>({
  ...HEAD,
  ...all(opaque, "delta command"),
  // Each delta's tokens would spell what is held back. They come again with the whole text.
  logprobs: (node, reply) => (node.children.length > 0 ? reply.replace(node, "[]") : reply.data(node)),
});

const kindsBy = (step: string): Map<string, TextKind> =>
  new Map([...TEXT_KINDS.values()].map((kind) => [`response.${kind.name}.${step}`, kind]));
const [DELTAS, STARTS, ENDS] = ["delta", "added", "done"].map(kindsBy);
const ANSWER = TEXT_KINDS.get("output_text") as TextKind;
const PART_EVENT = /^response\.(?:content_part|reasoning_summary_part)\.(?:added|done)$/;
const LAST_EVENT = /^response\.(?:completed|incomplete|failed)$/;

interface Item {
  node: JsonNode;
  /** What the client got, once it is done. */
  given?: string;
}

export class ResponseStream implements EventRewriter {
  finished = false;
  readonly #reply: Reply;
  readonly #texts: Texts;
  readonly #output: Output;
  readonly #unknownEvents: UnknownEvents;
  readonly #items = new Map<number, Item>();
  /** Annotations wait for the end of their text, when it is known where their offsets lie. */
  readonly #annotations = new Map<Text, JsonNode[]>();
  readonly #streamedKinds = new Set<TextKind>();
  #response = "{}";
  #events: ServerEvent[] = [];
  /** Events are numbered as they leave, so Weir's own fit in, and a replay numbers them the same. */
  #sequence: number | undefined;

  constructor(reply: Reply) {
    this.#reply = reply;
    this.#texts = new Texts(reply, (text, rest) => this.#closed(text, rest));
    this.#output = new Output(reply, this.#texts);
    this.#unknownEvents = new UnknownEvents(reply);
  }

  event(event: ServerEvent): ServerEvent[] {
    if (event.data === "[DONE]") return [event];
    const root = parseJson(event.data);
    const type = root.get("type")?.string ?? "";
    const index = root.get("output_index")?.number;
    const delta = DELTAS.get(type);
    const kind = delta ?? STARTS.get(type);
    if (delta) this.#streamedKinds.add(delta);
    this.#sequence ??= root.get("sequence_number")?.number;
    const shape: ReplyShape | undefined = kind
      ? () => this.#piece(root, delta ? "delta" : kind.field, kind)
      : this.#shapeFor(root, type, index ?? 0);
    if (type === "response.output_text.annotation.added") this.#annotation(root);
    else if (!shape) this.#unknownEvents.hold(index, root);
    else {
      const data = this.#rewrite(root, shape, kind !== undefined);
      if (data !== undefined) this.#events.push({ ...event, data });
    }
    if (this.#reply.context.stopped) this.#filtered();
    const events = this.#events;
    this.#events = [];
    return events;
  }

  end(): ServerEvent[] {
    return [];
  }

  fail(refusal: Refusal): ServerEvent[] {
    const { error } = openAiError(refusal);
    const failure = typedEvent({ ...error, type: "error", error, sequence_number: this.#next() ?? 0 });
    if (refusal.code !== "unusable_reply") return [failure];
    // Codex skips `error`, and asks again after any failure whose code it does not know to be final.
    const failed = { status: "failed", output: [], error: { code: "invalid_prompt", message: error.message } };
    const response = { ...JSON.parse(this.#response), ...failed };
    return [failure, typedEvent({ type: "response.failed", response, sequence_number: this.#next() })];
  }

  /** Returns nothing for an event that a stop has overtaken. */
  #rewrite(root: JsonNode, shape: ReplyShape, evenIfStopped: boolean): string | undefined {
    let goes = true;
    const data = this.#reply.rewrite(root, (_, reply) => {
      shape(root, reply);
      goes = evenIfStopped || !reply.context.stopped;
      const number = root.get("sequence_number");
      const next = goes && number ? this.#next() : undefined;
      if (number && next !== undefined && next !== number.number) reply.replace(number, `${next}`);
    });
    return goes ? data : undefined;
  }

  #next(): number | undefined {
    return this.#sequence === undefined ? undefined : this.#sequence++;
  }

  #spot(root: JsonNode, kind: TextKind): Spot {
    const index = root.get("output_index")?.number ?? 0;
    const position = (kind.position && root.get(kind.position)?.number) || 0;
    return { kind, index, position, item: this.#items.get(index)?.node };
  }

  #piece(root: JsonNode, key: string, kind: TextKind): void {
    for (const member of root.children) {
      if (member.key === key) this.#texts.piece(member, this.#spot(root, kind));
      else if (member.key === "delta" || member.key === "command") this.#reply.data(member);
    }
    aroundPiece(root, this.#reply);
  }

  /** Returns nothing for an event that has to wait. */
  #shapeFor(root: JsonNode, type: string, index: number): ReplyShape | undefined {
    const phase: Phase = type.endsWith(".added") ? "piece" : "whole";
    const ended = ENDS.get(type);
    if (ended) {
      const whole: ReplyShape = (node) => this.#texts.whole(node, this.#spot(root, ended));
      return object({ ...HEAD, [ended.field]: whole, logprobs });
    }
    if (PART_EVENT.test(type)) {
      const position = (root.get("content_index") ?? root.get("summary_index"))?.number ?? 0;
      const place = { index, position, item: this.#items.get(index)?.node };
      return object({ ...HEAD, part: (node) => this.#output.part(node, place, phase) });
    }
    if (type.startsWith("response.output_item."))
      return object({ ...HEAD, item: (node) => this.#item(node, index, phase) });
    if (root.get("response"))
      return object({ ...HEAD, response: (node) => this.#snapshot(node, LAST_EVENT.test(type)) });
    if (type === "response.image_generation_call.partial_image") return partialImage;
    if (type === "error" || root.get("error")?.kind === "object") {
      this.finished = true;
      return sealed;
    }
    return holdsText(root) ? undefined : bare;
  }

  #item(node: JsonNode, index: number, phase: Phase): void {
    const given = this.#output.item(node, index, phase);
    if (given !== node.raw) this.#reply.replace(node, given);
    if (phase === "whole") {
      this.#texts.closeOpen(index);
      this.#release(this.#unknownEvents.release(index));
    }
    if (!this.#reply.context.stopped) this.#items.set(index, { node, given: phase === "whole" ? given : undefined });
  }

  #snapshot(node: JsonNode, last: boolean): void {
    const given = this.#reply.rewrite(node, this.#output.response);
    if (given !== node.raw) this.#reply.replace(node, given);
    this.#response = given;
    if (!last) return;
    this.#texts.closeOpen();
    this.#release(this.#unknownEvents.releaseAll());
    this.finished = true;
  }

  #release(released: ReleasedEvent[]): void {
    for (const { json } of released) this.#send(parseJson(json), opaque);
  }

  #send(root: JsonNode, shape: ReplyShape): void {
    const json = this.#rewrite(root, shape, false);
    if (json !== undefined) this.#events.push(eventOf({ root, json }));
  }

  #annotate(root: JsonNode, text: Text | undefined): void {
    this.#send(root, object({ ...HEAD, annotation: annotationIn(text?.channel) }));
  }

  #annotation(root: JsonNode): void {
    const text = this.#texts.at(this.#spot(root, ANSWER));
    if (!text?.open) this.#annotate(root, text);
    else if (!this.#annotations.get(text)?.push(root)) this.#annotations.set(text, [root]);
  }

  #closed(text: Text, rest: string): void {
    const mayAdd = !text.kind.hasRareDeltas || this.#streamedKinds.has(text.kind);
    if (rest !== "" && mayAdd) this.#add({ type: `response.${text.kind.name}.delta`, ...addressOf(text), delta: rest });
    for (const root of this.#annotations.get(text) ?? []) this.#annotate(root, text);
  }

  #add(payload: Payload): void {
    this.#events.push(typedEvent({ ...payload, sequence_number: this.#next() }));
  }

  /** Finishes the item that was cut, since Codex reads only finished items, and then the response. */
  #filtered(): void {
    const output: unknown[] = [];
    for (const [index, { node, given }] of this.#items) {
      if (given !== undefined) {
        if (!isClientCall(node)) output.push(JSON.parse(given));
        continue;
      }
      const texts = this.#texts.all.filter((text) => text.index === index);
      const item = cutItem(node, texts);
      if (!item) continue;
      for (const payload of texts.slice(-1).flatMap(closingEvents)) this.#add(payload);
      this.#add({ type: "response.output_item.done", output_index: index, item });
      output.push(item);
    }
    const response = JSON.parse(this.#response);
    this.#add({
      type: "response.incomplete",
      response: { ...response, ...FILTERED, ...(output[0] ? { output } : {}) },
    });
    this.finished = true;
  }
}
