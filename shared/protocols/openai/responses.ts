import { appendChild, setMember } from "../../base/json/edit.ts";
import type { JsonNode } from "../../base/json/node.ts";
import { data } from "../../base/json/shape.ts";
import { Refusal } from "../../base/refusal.ts";
import { detach, type Edit } from "../../base/text.ts";
import { EventStream, type ServerEvent } from "../../reply/event-stream.ts";
import type { ReplyShape } from "../../reply/reply.ts";
import type { Operation } from "../protocol.ts";
import { asksForStream, itemsOf, storageAsked, typedEvent } from "../shapes.ts";
import { compactionNamed } from "./responses-items.ts";
import { endFiltered, Output } from "./responses-output.ts";
import { reasoningToRecall, responsesRequest, responsesSchemas } from "./responses-request.ts";
import { ResponseStream } from "./responses-stream.ts";
import { Texts } from "./responses-texts.ts";

const reply: ReplyShape = (node, writer) => {
  const output = new Output(writer, new Texts(writer));
  // A conversation's item is also served by itself.
  if (node.get("type")) writer.replace(node, output.item(node, 0, "whole"));
  else output.response(node, writer);
  if (writer.context.stopped && node.get("output")) endFiltered(node, writer);
};

function conversationOf(body: JsonNode | undefined): string | undefined {
  const conversation = body?.get("conversation");
  const id = (conversation?.get("id") ?? conversation)?.string;
  // A slice would keep the whole body alive until the reply ends.
  return id ? detach(id) : undefined;
}

const continues = (body: JsonNode | undefined): string | undefined =>
  body?.get("previous_response_id")?.string || conversationOf(body);

const resumes = (body: JsonNode): string | undefined =>
  itemsOf(body.get("input")).map(compactionNamed).findLast(Boolean);

const UNSEEN = /^(?:compaction|item_reference|file_search)$/;

const readsMore = (body: JsonNode): boolean =>
  ["input", "tools"].some((key) => itemsOf(body.get(key)).some((item) => UNSEEN.test(item.get("type")?.string ?? "")));

function withNote(body: JsonNode, content: string): Edit[] {
  const input = body.get("input");
  const note = JSON.stringify({ role: "user", content });
  if (input?.kind === "array") return [appendChild(input, note)];
  const before = input?.kind === "string" ? `{"role":"user","content":${input.raw}},` : "";
  return [setMember(body, "input", `[${before}${note}]`)];
}

function canned(text: string, body: JsonNode): string | ServerEvent[] {
  const part = { type: "output_text", text, annotations: [] };
  const item = { type: "message", id: "msg_weir", role: "assistant", status: "completed", content: [part] };
  const response = {
    id: "resp_weir",
    object: "response",
    created_at: 0,
    model: body.get("model")?.string,
    status: "completed",
    output: [item],
    usage: { input_tokens: 0, output_tokens: 0, total_tokens: 0 },
  };
  if (!asksForStream(body)) return JSON.stringify(response);
  const at = { item_id: item.id, output_index: 0, content_index: 0 };
  return [
    { type: "response.created", response: { ...response, status: "in_progress", output: [] } },
    { type: "response.output_item.added", output_index: 0, item: { ...item, status: "in_progress", content: [] } },
    { type: "response.content_part.added", ...at, part: { ...part, text: "" } },
    { type: "response.output_text.delta", ...at, delta: text, logprobs: [] },
    { type: "response.output_text.done", ...at, text, logprobs: [] },
    { type: "response.content_part.done", ...at, part },
    { type: "response.output_item.done", output_index: 0, item },
    { type: "response.completed", response },
  ].map((payload, sequence_number) => typedEvent({ ...payload, sequence_number }));
}

const stream: Operation["stream"] = (writer) => new EventStream(new ResponseStream(writer), writer.context);

export const inputTokens: Operation = {
  name: "input_tokens",
  history: true,
  request: responsesRequest,
  reply: data,
  recalls: reasoningToRecall,
  readsMore,
  continues,
  resumes,
};

export const compact: Operation = { ...inputTokens, name: "compact", reply };

export const responses: Operation = {
  ...compact,
  name: "responses",
  stream,
  asked: (body) => ({ ...responsesSchemas(body), ...storageAsked(body), conversation: conversationOf(body) }),
  withNote,
  canned,
};

export const newConversation: Operation = { ...compact, name: "conversations", asked: () => ({ stored: true }) };

/** Reads, adds to or ends a stored response or conversation, in the session that it belongs to. */
export function stored(id: string, query: URLSearchParams): Operation {
  if (query.has("starting_after")) {
    throw new Refusal(
      "invalid_request",
      "A stream that starts in the middle could show the second half of a secret. Leave out starting_after and skip the events that you have, as the SDK's responses.stream() does.",
    );
  }
  return { ...compact, name: "stored", stream, continues: () => id };
}
