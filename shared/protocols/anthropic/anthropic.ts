import { setMember } from "../../base/json/edit.ts";
import type { JsonNode } from "../../base/json/node.ts";
import { data } from "../../base/json/shape.ts";
import { EventStream, type ServerEvent } from "../../reply/event-stream.ts";
import type { ModelProtocol, Operation } from "../protocol.ts";
import { isVertexPartner, models, type RouteTable, routesOf } from "../routes.ts";
import { asksForStream, typedEvent, withUserMessage } from "../shapes.ts";
import { NO_THINKING } from "./blocks.ts";
import { citableDocuments } from "./citations.ts";
import { anthropicError } from "./errors.ts";
import { messagesReply } from "./reply.ts";
import { blocksToRecall, messagesRequest, messagesSchemas } from "./request.ts";
import { simpleAnswer, simpleRequest } from "./simple-call.ts";
import { ending, MessageStream } from "./stream.ts";
import { tokensIn } from "./tokens.ts";

function canned(text: string, body: JsonNode): string | ServerEvent[] {
  const message = {
    id: "msg_weir",
    type: "message",
    role: "assistant",
    model: body.get("model")?.string,
    content: [{ type: "text", text }],
    stop_reason: "end_turn",
    stop_sequence: null,
    usage: { input_tokens: 0, output_tokens: 0 },
  };
  if (!asksForStream(body)) return JSON.stringify(message);
  return [
    typedEvent({ type: "message_start", message: { ...message, content: [], stop_reason: null } }),
    typedEvent({ type: "content_block_start", index: 0, content_block: { type: "text", text: "" } }),
    typedEvent({ type: "content_block_delta", index: 0, delta: { type: "text_delta", text } }),
    typedEvent({ type: "content_block_stop", index: 0 }),
    ...ending("end_turn"),
  ];
}

export const countTokens: Operation = {
  name: "count_tokens",
  history: true,
  request: messagesRequest,
  reply: data,
  recalls: blocksToRecall,
  continues: (body) => body?.get("thread")?.get("previous_message_id")?.string,
};

export const messages: Operation = {
  ...countTokens,
  name: "messages",
  reply: messagesReply,
  stream: (reply) => new EventStream(new MessageStream(reply), reply.context),
  asked: (body) => ({
    ...messagesSchemas(body),
    stored: body.get("thread")?.kind === "object",
    documents: citableDocuments(body),
  }),
  // New thinking would be signed over the note, which later turns lack, and the provider would reject them.
  // Some models think unless they are told not to.
  withNote: (body, note) => [...withUserMessage(body, note), setMember(body, "thinking", NO_THINKING)],
  canned,
  tokensIn,
};

/** Claude on Vertex takes the usual body, with its model in the path. */
export const VERTEX_ROUTES: RouteTable = [
  [/^POST .*\/publishers\/anthropic\/models\/count-tokens:rawPredict$/, countTokens],
  [/^POST .*\/publishers\/anthropic\/models\/[^/]+:(?:rawPredict|streamRawPredict)$/, messages],
];

export const anthropic: ModelProtocol = {
  credentialHeader: ({ pathname }) => (isVertexPartner(pathname) ? "authorization" : "x-api-key"),
  error: anthropicError,
  simpleRequest,
  simpleAnswer,
  tokensIn,
  operationFor: routesOf([
    [/^POST .*\/messages$/, messages],
    [/^POST .*\/messages\/count_tokens$/, countTokens],
    ...VERTEX_ROUTES,
    [/^GET .*\/models(?:\/[^/]+)?$/, models],
  ]),
};
