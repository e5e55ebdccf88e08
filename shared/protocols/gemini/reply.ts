import type { JsonNode } from "../../base/json/node.ts";
import { parseJson } from "../../base/json/parse.ts";
import { all, list, object, structural } from "../../base/json/shape.ts";
import { MAX_OPEN_CHANNELS } from "../../base/limits.ts";
import type { Refusal } from "../../base/refusal.ts";
import type { EventRewriter, ServerEvent } from "../../reply/event-stream.ts";
import { type Reply, type ReplyShape, tooManyTexts } from "../../reply/reply.ts";
import { messageOf } from "../protocol.ts";
import { sealed, tallies } from "../reply-shapes.ts";
import { itemsOf } from "../shapes.ts";
import { Candidate } from "./candidate.ts";
import { geminiError, overlooksErrors } from "./errors.ts";

/** Code Assist wraps each in a `response`. */
function responseOf(candidate: ReplyShape): ReplyShape {
  const response: ReplyShape = object<Reply>({
    response: (node, reply) => response(node, reply),
    ...all(structural, "responseId modelVersion createTime traceId"),
    usageMetadata: tallies,
    candidates: list((node, reply) => (node.kind === "object" ? candidate(node, reply) : reply.data(node))),
    error: sealed,
  });
  return response;
}

export const generateReply = responseOf((node, reply) => new Candidate(reply, false, "").rewrite(node));

const SAYS_NOTHING_MORE = /^(?:content|index|safetyRatings)$/;

export class GenerateStream implements EventRewriter {
  finished = false;
  readonly #reply: Reply;
  readonly #candidates = new Map<number, Candidate>();
  readonly #chunk: ReplyShape;
  #blocked = false;
  #silent = false;

  constructor(reply: Reply) {
    this.#reply = reply;
    this.#chunk = responseOf((node) => this.#candidate(node));
  }

  event(event: ServerEvent): ServerEvent[] {
    const root = parseJson(event.data);
    const wrapped = root.get("response");
    this.#silent = itemsOf((wrapped ?? root).get("candidates")).length > 0;
    this.#blocked ||= (wrapped ?? root).get("promptFeedback")?.get("blockReason") !== undefined;
    const events = [{ ...event, data: this.#reply.rewrite(root, this.#chunk) }];
    this.finished ||= root.get("error") !== undefined || this.#reply.context.stopped;
    // The chat helper would send a chunk with no text back as a turn of its own.
    if (!this.#reply.context.stopped) return this.#silent ? [] : events;
    const others = [...this.#candidates].filter(([, candidate]) => !candidate.finished);
    const candidates = others.map(([index]) => ({ index, finishReason: "SPII" }));
    return others.length === 0
      ? events
      : [...events, { data: JSON.stringify(wrapped ? { response: { candidates } } : { candidates }) }];
  }

  /** No event ends the stream. It is whole if each candidate has finished. */
  end(): ServerEvent[] {
    const candidates = [...this.#candidates.values()];
    this.finished ||= candidates.length === 0 ? this.#blocked : candidates.every(({ finished }) => finished);
    return [];
  }

  fail(refusal: Refusal): ServerEvent[] {
    if (!overlooksErrors(this.#reply.context)) return [{ data: JSON.stringify(geminiError(refusal)) }];
    const candidates = [{ content: { role: "model", parts: [{ text: `\n${messageOf(refusal)}\n` }] } }];
    return [{ data: JSON.stringify({ ...geminiError(refusal), candidates }) }];
  }

  #candidate(node: JsonNode): void {
    const index = node.get("index")?.number ?? 0;
    const candidate = this.#candidates.get(index) ?? new Candidate(this.#reply, true, `${index}`);
    if (this.#candidates.set(index, candidate).size > MAX_OPEN_CHANNELS) throw tooManyTexts();
    candidate.rewrite(node);
    this.#silent &&= candidate.silent && node.children.every(({ key }) => SAYS_NOTHING_MORE.test(key as string));
  }
}
