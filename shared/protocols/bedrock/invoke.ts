import type { JsonNode } from "../../base/json/node.ts";
import { parseJson } from "../../base/json/parse.ts";
import { ordered } from "../../base/json/shape.ts";
import type { Reader } from "../../read/reader.ts";
import type { Reply } from "../../reply/reply.ts";
import { messages } from "../anthropic/anthropic.ts";
import { MessageStream } from "../anthropic/stream.ts";
import { anyMember, cannotStream, unknownOperation } from "../generic.ts";
import { chat, chatEvents } from "../openai/chat.ts";
import { rerank } from "../openai/rerank.ts";
import type { Operation } from "../protocol.ts";
import { itemsOf, oneOrMany, passage, prose } from "../shapes.ts";
import { VECTOR_REPLY } from "../vectors.ts";
import { cannedEvents, converse } from "./converse.ts";
import { type ModelEvents, withExceptions } from "./errors.ts";
import { INVOKE_FRAMING } from "./framing.ts";
import { NovaStream, novaEvent } from "./nova.ts";
import { PromptStream, prompts } from "./prompts.ts";

const texts = oneOrMany(passage("document", prose));

const embeddings: Operation = {
  name: "embeddings",
  request: ordered<Reader>({ inputText: texts, texts }, {}, anyMember),
  ...VECTOR_REPLY,
};

/** Here the path asks for a stream, where the model's own API has the body do it. */
const STREAMING = '{"stream":true}';

const streamed = (operation: Operation, events: (reply: Reply) => ModelEvents): Operation => ({
  ...operation,
  stream: withExceptions(events),
  framing: INVOKE_FRAMING,
  canned: operation.canned && ((text) => operation.canned?.(text, parseJson(STREAMING)) ?? []),
});

const STREAMS = new Map<Operation, Operation>([
  [messages, streamed(messages, (reply) => new MessageStream(reply))],
  [chat, streamed(chat, chatEvents)],
  [prompts, streamed(prompts, (reply) => new PromptStream(reply))],
  [
    converse,
    { ...streamed(converse, (reply) => new NovaStream(reply)), canned: (text) => cannedEvents(text).map(novaEvent) },
  ],
]);

const hasUntypedBlocks = (message: JsonNode): boolean =>
  itemsOf(message.get("content")).some((block) => block.get("type") === undefined);

/** InvokeModel carries the model's own body. An id may be a profile's, which names no model, so the body's form decides. */
export function nativeOperation(model: string, body: JsonNode): Operation {
  const turns = body.get("messages");
  if (turns && body.get("anthropic_version")) return messages;
  if (turns) return itemsOf(turns).some(hasUntypedBlocks) ? converse : chat;
  if (body.get("query") && body.get("documents")) return rerank;
  if (body.get("texts") || /embed/.test(model)) return embeddings;
  return (body.get("prompt") ?? body.get("inputText")) ? prompts : unknownOperation;
}

/** These send each piece of a chat as a whole message, so a secret could pass in halves. */
const OWN_CHAT_STREAM = /mistral\.(?:mistral-(?:large|small)-24|pixtral)/;

/** Nova Canvas, Titan and Stability's models, by their members where the id does not say. */
const draws = (model: string, body: JsonNode): boolean =>
  /stability\./.test(model) ||
  /IMAGE|PAINTING|GENERATION|TRY_ON/.test(body.get("taskType")?.string ?? "") ||
  ["text_prompts", "aspect_ratio", "negative_prompt"].some((key) => body.get(key));

export const invoke = (model: string): Operation => ({
  ...unknownOperation,
  open(body) {
    const operation = nativeOperation(model, body);
    return { operation: draws(model, body) ? { ...operation, drawn: (all) => all } : operation, body };
  },
});

/** A job that makes a video, or vectors of one. */
export const startAsyncInvoke: Operation = {
  ...unknownOperation,
  drawn: (body) => (/embed/.test(body.get("modelId")?.string ?? "") ? undefined : body.get("modelInput")),
};

export const invokeStream = (model: string): Operation => ({
  ...unknownOperation,
  open(body) {
    const native = nativeOperation(model, body);
    const operation = native === chat && OWN_CHAT_STREAM.test(model) ? undefined : STREAMS.get(native);
    if (!operation) throw cannotStream("Use ConverseStream, or InvokeModel.");
    return { operation, body };
  },
});
