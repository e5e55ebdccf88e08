import { type EventRewriter, EventStream } from "../../reply/event-stream.ts";
import type { Reply } from "../../reply/reply.ts";
import type { Operation } from "../protocol.ts";
import { asksForStream, itemsOf, withUserMessage } from "../shapes.ts";
import { CallsLast } from "./calls-last.ts";
import { chatReply } from "./chat-reply.ts";
import { chatRequest, chatSchemas, detailsToRecall } from "./chat-request.ts";
import { ChatStream } from "./chat-stream.ts";
import { tokensIn } from "./tokens.ts";

export function chatEvents(reply: Reply): EventRewriter {
  const { context } = reply;
  const mayStop = context.rules.settings.truncate === "reply" && context.rules.strategies.has("truncate");
  const chunks = new ChatStream(reply);
  return mayStop ? new CallsLast(chunks, context) : chunks;
}

export const chat: Operation = {
  name: "chat",
  history: true,
  drawn: (body) =>
    itemsOf(body.get("modalities")).some(({ string }) => string === "image") ? body.get("messages") : undefined,
  request: chatRequest,
  reply: chatReply,
  recalls: detailsToRecall,
  asked: chatSchemas,

  tokensIn,
  stream: (reply) => new EventStream(chatEvents(reply), reply.context),
  withNote: withUserMessage,

  canned(content, body) {
    const envelope = { id: "chatcmpl-weir", created: 0, model: body.get("model")?.string };
    const message = { role: "assistant", content };
    if (!asksForStream(body)) {
      const usage = { prompt_tokens: 0, completion_tokens: 0, total_tokens: 0 };
      const choices = [{ index: 0, message, finish_reason: "stop" }];
      return JSON.stringify({ ...envelope, object: "chat.completion", choices, usage });
    }
    const choices = [{ index: 0, delta: message, finish_reason: "stop" }];
    return [{ data: JSON.stringify({ ...envelope, object: "chat.completion.chunk", choices }) }, { data: "[DONE]" }];
  },
};
