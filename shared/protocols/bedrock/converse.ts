import { appendChild, replaceNode } from "../../base/json/edit.ts";
import type { JsonNode } from "../../base/json/node.ts";
import { data } from "../../base/json/shape.ts";
import type { Edit } from "../../base/text.ts";
import type { ServerEvent } from "../../reply/event-stream.ts";
import { NO_THINKING } from "../anthropic/blocks.ts";
import type { Operation } from "../protocol.ts";
import { itemsOf } from "../shapes.ts";
import { citableDocuments } from "./citations.ts";
import { withExceptions } from "./errors.ts";
import { CONVERSE_FRAMING } from "./framing.ts";
import { converseReply } from "./reply.ts";
import { blocksToRecall, converseRequest, converseSchemas } from "./request.ts";
import { ConverseStream, converseEvent, ending, NO_USAGE } from "./stream.ts";
import { converseTokensIn } from "./tokens.ts";

/** Roles have to take turns, so the note joins the user's last message. */
function addedNote(body: JsonNode, text: string): Edit[] {
  const messages = body.get("messages");
  const last = itemsOf(messages).at(-1);
  const content = last?.get("role")?.string === "user" ? last.get("content") : undefined;
  if (content?.kind === "array") return [appendChild(content, JSON.stringify({ text }))];
  return messages && last ? [appendChild(messages, JSON.stringify({ role: "user", content: [{ text }] }))] : [];
}

/** Claude's new thinking would be signed over the note, which later turns lack. */
function withNote(body: JsonNode, text: string): Edit[] {
  const settings = body.get("additionalModelRequestFields");
  const thinking = settings?.get("thinking") ?? settings?.get("reasoning_config");
  return [...addedNote(body, text), ...(thinking?.get("type") ? [replaceNode(thinking, NO_THINKING)] : [])];
}

export const cannedEvents = (text: string): ServerEvent[] => [
  converseEvent("messageStart", { role: "assistant" }),
  converseEvent("contentBlockDelta", { contentBlockIndex: 0, delta: { text } }),
  converseEvent("contentBlockStop", { contentBlockIndex: 0 }),
  ...ending("end_turn"),
];

export const converseTokens: Operation = {
  name: "count_tokens",
  history: true,
  request: converseRequest,
  reply: data,
  recalls: blocksToRecall,
};

export const converse: Operation = {
  ...converseTokens,
  name: "converse",
  reply: converseReply,
  asked: (body) => ({ ...converseSchemas(body), documents: citableDocuments(body) }),
  tokensIn: converseTokensIn,
  withNote,
  canned: (text) =>
    JSON.stringify({
      output: { message: { role: "assistant", content: [{ text }] } },
      stopReason: "end_turn",
      ...NO_USAGE,
    }),
};

export const converseStream: Operation = {
  ...converse,
  stream: withExceptions((reply) => new ConverseStream(reply)),
  framing: CONVERSE_FRAMING,
  canned: cannedEvents,
};
