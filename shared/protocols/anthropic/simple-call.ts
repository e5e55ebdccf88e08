import type { JsonNode } from "../../base/json/node.ts";
import type { SimpleCall, SimpleRequest } from "../protocol.ts";
import { isVertexPartner } from "../routes.ts";
import { itemsOf } from "../shapes.ts";

export function simpleRequest({ model, path = "", system, earlier, message, maxTokens }: SimpleCall): SimpleRequest {
  const id = "toolu_1";
  const messages = earlier
    ? [
        { role: "user", content: earlier.message },
        { role: "assistant", content: [{ type: "tool_use", id, name: "look_up", input: {} }] },
        {
          role: "user",
          content: [
            { type: "tool_result", tool_use_id: id, content: earlier.toolResult },
            { type: "text", text: message },
          ],
        },
      ]
    : [{ role: "user", content: message }];
  const conversation = { max_tokens: maxTokens, system, messages };
  if (isVertexPartner(path)) {
    return { target: path, headers: [], body: { anthropic_version: "vertex-2023-10-16", ...conversation } };
  }
  return {
    target: "/v1/messages",
    headers: [["anthropic-version", "2023-06-01"]],
    body: { model, ...conversation },
  };
}

export const simpleAnswer = (reply: JsonNode): string =>
  itemsOf(reply.get("content"))
    .map((block) => block.get("text")?.string ?? "")
    .join("");
