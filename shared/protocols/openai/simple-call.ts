import type { JsonNode } from "../../base/json/node.ts";
import type { SimpleCall, SimpleRequest } from "../protocol.ts";

export function simpleRequest({ model, system, earlier, message }: SimpleCall): SimpleRequest {
  const call = { id: "call_1", type: "function", function: { name: "look_up", arguments: "{}" } };
  const history = earlier
    ? [
        { role: "user", content: earlier.message },
        { role: "assistant", tool_calls: [call] },
        { role: "tool", tool_call_id: call.id, content: earlier.toolResult },
      ]
    : [];
  const messages = [{ role: "system", content: system }, ...history, { role: "user", content: message }];
  return { target: "/v1/chat/completions", headers: [], body: { model, messages } };
}

export const simpleAnswer = (reply: JsonNode): string =>
  reply.get("choices")?.children[0]?.get("message")?.get("content")?.string ?? "";
