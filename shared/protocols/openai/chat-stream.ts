import { setMember } from "../../base/json/edit.ts";
import type { JsonNode } from "../../base/json/node.ts";
import { parseJson } from "../../base/json/parse.ts";
import { all, list, object, opaque, structural } from "../../base/json/shape.ts";
import type { Refusal } from "../../base/refusal.ts";
import type { Channel } from "../../reply/channel.ts";
import type { EventRewriter, ServerEvent } from "../../reply/event-stream.ts";
import type { Reply, ReplyShape } from "../../reply/reply.ts";
import { SEALED, SIGNED_REASONING, type Use } from "../../reply/use.ts";
import { tokensMayPass } from "../logprobs.ts";
import { itemsOf } from "../shapes.ts";
import { keepRedacted } from "../signed.ts";
import { type MessageText, toolOf, useOf, walkMessage } from "./chat-message.ts";
import { annotationsOf, ENVELOPE } from "./chat-reply.ts";
import { openAiError } from "./errors.ts";

const DONE: ServerEvent = { data: "[DONE]" };

const CHAT_CHUNKS = "chat.completion.chunk";
/** Completions stream as Chat does, but a choice holds its text itself, with no `delta` around it. */
export const COMPLETION_CHUNKS = "text_completion";

interface OpenText {
  /** Of its channel. */
  name: string;
  use: Use;
  /** The id of the tool call that it belongs to. */
  call: string | undefined;
  trail: JsonNode[];
  /** For signed reasoning: what the model wrote, and what the client got. */
  signed?: { original: string; given: string };
}

interface Choice {
  index: number;
  texts: Map<string, OpenText>;
  /** Each tool call's name, by its index: it may come before its first arguments do. */
  tools: Map<string, string>;
  /** Held until the choice ends, when it is known whether they spell anything that was redacted. */
  logprobs: Map<string, JsonNode[]>;
  /** Held likewise, until it is known where their offsets lie in `content`. */
  annotations: JsonNode[];
  content?: Channel;
  /** Of each piece of signed reasoning, by its index. */
  signatures: Map<string, string>;
  finished: boolean;
}

/** Only the first piece of a tool call has a type, so that cannot stand in for a missing index. */
const kindOf = (node: JsonNode): string | undefined =>
  node.get("function") || node.get("custom") ? "call" : node.get("type")?.raw;

const stepOf = (node: JsonNode): string => node.key ?? `${node.get("index")?.raw ?? kindOf(node)}`;

/** A delta that carries `text` to the place that `trail` leads to. */
function deltaAlong(trail: readonly JsonNode[], text: string): unknown {
  return trail.reduceRight((inner: unknown, node): unknown => {
    if (node.key !== undefined) return { [node.key]: inner };
    const identity = { index: node.get("index")?.number, type: node.get("type")?.string };
    return [typeof inner === "string" ? inner : { ...identity, ...(inner as object) }];
  }, text);
}

/** Notes the names of tools and the signatures of reasoning that a delta brings. */
function noteNames(choice: Choice, delta: JsonNode): void {
  for (const call of [...(delta.get("tool_calls")?.children ?? []), delta]) {
    const name = (call.get("function") ?? call.get("custom") ?? call.get("function_call"))?.get("name")?.string;
    if (name) choice.tools.set(call === delta ? "" : stepOf(call), name);
  }
  for (const detail of itemsOf(delta.get("reasoning_details"))) {
    const signature = detail.get("signature")?.string;
    if (signature) choice.signatures.set(stepOf(detail), signature);
  }
}

const aroundDelta = object<Reply>({
  ...all(opaque, "delta text message logprobs token_ids"),
  ...all(structural, "index finish_reason"),
});

export class ChatStream implements EventRewriter {
  finished = false;
  readonly #reply: Reply;
  readonly #chunkType: string;
  readonly #choices = new Map<number, Choice>();
  readonly #chunk: ReplyShape;
  #lastChunk: JsonNode | undefined;
  /** Chunks of Weir's own, with held-back text, that go out before the current one. */
  #added: ServerEvent[] = [];

  constructor(reply: Reply, chunkType = CHAT_CHUNKS) {
    this.#chunkType = chunkType;
    this.#reply = reply;
    this.#chunk = object<Reply>({ ...ENVELOPE, choices: list((node) => this.#choice(node)) });
  }

  event(event: ServerEvent): ServerEvent[] {
    if (event.data.startsWith(DONE.data)) return [...this.#close(), DONE];
    const root = parseJson(event.data);
    if (root.get("error")?.children.length || root.get("error")?.string) {
      this.finished = true;
      this.#choices.clear();
      return [{ ...event, data: this.#reply.rewrite(root, (node, reply) => reply.value(node, SEALED)) }];
    }
    if (root.get("choices")) this.#lastChunk = root;
    const rewritten = { ...event, data: this.#reply.rewrite(root, this.#chunk) };
    if (this.#reply.context.stopped) return [...this.#takeAdded(), rewritten, ...this.#filtered(), DONE];
    return this.#added.length === 0 ? [rewritten] : [...this.#takeAdded(), rewritten];
  }

  /** Some servers send no [DONE]. The reply is whole if each of its choices has finished. */
  end(): ServerEvent[] {
    const choices = [...this.#choices.values()];
    return choices.length > 0 && choices.every((choice) => choice.finished) ? this.#close() : [];
  }

  fail(refusal: Refusal): ServerEvent[] {
    return [{ data: JSON.stringify(openAiError(refusal)) }];
  }

  #choice(node: JsonNode): void {
    const reply = this.#reply;
    const index = node.get("index")?.number ?? 0;
    const choice = this.#choices.get(index) ?? {
      index,
      texts: new Map(),
      tools: new Map(),
      logprobs: new Map(),
      annotations: [],
      signatures: new Map(),
      finished: false,
    };
    this.#choices.set(index, choice);
    const finishing = Boolean(node.get("finish_reason")?.string);

    for (const member of node.children) {
      if (member.key === "delta") this.#delta(choice, member, finishing);
      else if (member.key === "text") this.#text(choice, { node: member, trail: [member] }, finishing);
      else if (member.key === "message") this.#soFar(member, finishing || !node.get("delta"));
      else if (member.key === "logprobs" || member.key === "token_ids") this.#holdTokens(choice, member);
    }
    aroundDelta(node, reply);
    if (!finishing) return;
    this.#flush(choice);
    choice.finished = true;
    if (reply.context.stopped) reply.edit(setMember(node, "finish_reason", '"content_filter"'));
  }

  #delta(choice: Choice, delta: JsonNode, final: boolean): void {
    if (delta.kind !== "object") {
      this.#reply.data(delta);
      return;
    }
    // Nearly every delta is one piece of text.
    if (delta.children.some(({ children }) => children.length > 0)) noteNames(choice, delta);
    walkMessage(delta.children, this.#reply, (text) => this.#text(choice, text, final));
    const annotations = delta.get("annotations");
    if (!annotations?.children.length) return;
    choice.annotations.push(annotations);
    this.#reply.replace(annotations, "[]");
  }

  #text(choice: Choice, text: MessageText, final: boolean): void {
    const { node, trail } = text;
    const path = trail.length === 1 ? `${node.key}` : trail.map(stepOf).join(".");
    const toolCall = trail[0].key === "tool_calls" ? trail[1] : undefined;
    const call = toolCall?.get("id")?.string || undefined;
    let open = choice.texts.get(path);
    // Some servers give every call the same index, and only a new id shows that the last one is over.
    if (open && call !== undefined && open.call !== undefined && call !== open.call) {
      this.#flushText(choice, path, open);
      open = undefined;
    }
    if (!open) {
      const name = `${choice.index}.${path}`;
      open = {
        name,
        use: useOf(text, toolOf(text) || choice.tools.get(toolCall ? stepOf(toolCall) : "")),
        call,
        trail,
      };
      choice.texts.set(path, open);
      if (open.use === SIGNED_REASONING) open.signed = { original: "", given: "" };
      if (trail[0].key === "content")
        choice.content = this.#reply.channel(name, { ...open.use, offsets: "codePoints" });
    }
    const given = this.#reply.delta(node, open.name, open.use, final);
    if (!open.signed) return;
    open.signed.original += node.string ?? "";
    open.signed.given += given;
  }

  /** Some servers repeat the whole message so far beside each delta. Until it is whole, it may end in half a secret. */
  #soFar(message: JsonNode, isWhole: boolean): void {
    const reply = this.#reply;
    if (isWhole || message.kind !== "object") reply.data(message);
    else walkMessage(message.children, reply, ({ node }) => reply.replace(node, '""'));
  }

  #holdTokens(choice: Choice, copy: JsonNode): void {
    if (copy.kind === "literal") return;
    this.#reply.replace(copy, "null");
    for (const field of copy.children.filter(({ key, kind }) => key !== undefined && kind === "array")) {
      const held = choice.logprobs.get(field.key as string) ?? [];
      choice.logprobs.set(field.key as string, held);
      for (const entry of field.children) held.push(entry);
    }
  }

  #flushText(choice: Choice, path: string, { name, trail, signed }: OpenText): void {
    const rest = this.#reply.flush(name);
    if (signed && trail[1])
      keepRedacted(this.#reply, choice.signatures.get(stepOf(trail[1])), signed.original, signed.given + rest);
    choice.texts.delete(path);
    if (rest !== "") this.#add({ index: choice.index, delta: deltaAlong(trail, rest), finish_reason: null });
  }

  #flush(choice: Choice): void {
    for (const [path, open] of choice.texts) this.#flushText(choice, path, open);
    for (const held of choice.annotations.splice(0)) {
      const annotations = JSON.parse(this.#reply.rewrite(held, annotationsOf(choice.content)));
      this.#add({ index: choice.index, delta: { annotations }, finish_reason: null });
    }
    this.#releaseTokens(choice);
  }

  #releaseTokens(choice: Choice): void {
    const held = [...choice.logprobs].filter(([, entries]) => entries.length > 0);
    choice.logprobs.clear();
    if (
      held.length === 0 ||
      !tokensMayPass(
        held.flatMap(([, entries]) => entries),
        this.#reply,
      )
    )
      return;
    const logprobs = Object.fromEntries(
      held.map(([field, entries]) => [field, entries.map(({ raw }) => JSON.parse(raw))]),
    );
    this.#add({
      index: choice.index,
      delta: {},
      logprobs: { content: null, refusal: null, ...logprobs },
      finish_reason: null,
    });
  }

  #close(): ServerEvent[] {
    for (const choice of this.#choices.values()) this.#flush(choice);
    this.finished = true;
    return this.#reply.context.stopped ? this.#filtered() : this.#takeAdded();
  }

  #filtered(): ServerEvent[] {
    for (const { index, finished } of this.#choices.values()) {
      if (!finished) this.#add({ index, delta: {}, finish_reason: "content_filter" });
    }
    this.finished = true;
    return this.#takeAdded();
  }

  #add({ delta, ...rest }: { delta: unknown; [key: string]: unknown }): void {
    const choice = this.#chunkType === CHAT_CHUNKS ? { ...rest, delta } : { ...rest, text: "", ...(delta as object) };
    const [id, model] = ["id", "model"].map((key) => this.#lastChunk?.get(key)?.string);
    const created = this.#lastChunk?.get("created")?.number;
    this.#added.push({
      data: JSON.stringify({ id, object: this.#chunkType, created, model, choices: [choice] }),
    });
  }

  #takeAdded(): ServerEvent[] {
    return this.#added.splice(0);
  }
}
