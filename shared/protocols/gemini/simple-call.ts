import type { JsonNode } from "../../base/json/node.ts";
import type { SimpleCall, SimpleRequest } from "../protocol.ts";
import { itemsOf } from "../shapes.ts";

export function simpleRequest({ model, system, earlier, message }: SimpleCall): SimpleRequest {
  const name = "look_up";
  const contents = earlier
    ? [
        { role: "user", parts: [{ text: earlier.message }] },
        { role: "model", parts: [{ functionCall: { name, args: {} } }] },
        {
          role: "user",
          parts: [{ functionResponse: { name, response: { output: earlier.toolResult } } }, { text: message }],
        },
      ]
    : [{ role: "user", parts: [{ text: message }] }];
  return {
    target: `/v1beta/models/${encodeURIComponent(model)}:generateContent`,
    headers: [],
    body: { systemInstruction: { parts: [{ text: system }] }, contents },
  };
}

export const simpleAnswer = (reply: JsonNode): string =>
  itemsOf(reply.get("candidates")?.children[0]?.get("content")?.get("parts"))
    .map((part) => (part.get("thought") ? "" : (part.get("text")?.string ?? "")))
    .join("");
