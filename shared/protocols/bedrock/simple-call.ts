import type { JsonNode } from "../../base/json/node.ts";
import type { SimpleCall, SimpleRequest } from "../protocol.ts";
import { itemsOf } from "../shapes.ts";

export function simpleRequest({ model, system, earlier, message, maxTokens }: SimpleCall): SimpleRequest {
  const toolUseId = "tooluse_1";
  const messages = earlier
    ? [
        { role: "user", content: [{ text: earlier.message }] },
        { role: "assistant", content: [{ toolUse: { toolUseId, name: "look_up", input: {} } }] },
        {
          role: "user",
          content: [{ toolResult: { toolUseId, content: [{ text: earlier.toolResult }] } }, { text: message }],
        },
      ]
    : [{ role: "user", content: [{ text: message }] }];
  return {
    target: `/model/${encodeURIComponent(model)}/converse`,
    headers: [],
    body: { system: [{ text: system }], messages, inferenceConfig: { maxTokens } },
  };
}

export const simpleAnswer = (reply: JsonNode): string =>
  itemsOf(reply.get("output")?.get("message")?.get("content"))
    .map((block) => block.get("text")?.string ?? "")
    .join("");
