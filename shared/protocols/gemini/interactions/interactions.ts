import { appendChild, replaceNode } from "../../../base/json/edit.ts";
import type { JsonNode } from "../../../base/json/node.ts";
import { Refusal } from "../../../base/refusal.ts";
import type { Edit } from "../../../base/text.ts";
import { EventStream, type ServerEvent } from "../../../reply/event-stream.ts";
import type { Operation } from "../../protocol.ts";
import { asksForStream, storageAsked } from "../../shapes.ts";
import { cacheNamed } from "../caches.ts";
import { isImageModel, isSpeechModel, listed } from "../keys.ts";
import { interactionReply } from "./reply.ts";
import { interactionRequest, interactionSchemas, summariesToRecall } from "./request.ts";
import { isContent } from "./steps.ts";
import { InteractionStream, interactionEvent } from "./stream.ts";
import { tokensIn } from "./tokens.ts";

/** A list holds either contents or steps, and the note has to be of the same kind. */
function withNote(body: JsonNode, text: string): Edit[] {
  const input = body.get("input");
  if (!input) return [];
  const content = { type: "text", text };
  const areContents = listed(input).every((item) => item.kind === "string" || isContent(item));
  const note = JSON.stringify(areContents ? content : { type: "user_input", content: [content] });
  if (input.kind === "array") return [appendChild(input, note)];
  return [
    replaceNode(input, `[${input.kind === "string" ? `{"type":"text","text":${input.raw}}` : input.raw},${note}]`),
  ];
}

function canned(text: string, body: JsonNode): string | ServerEvent[] {
  const interaction = { id: "weir", model: body.get("model")?.string, status: "completed" };
  const content = { type: "text", text };
  if (!asksForStream(body))
    return JSON.stringify({ ...interaction, steps: [{ type: "model_output", content: [content] }] });
  return [
    interactionEvent("interaction.created", { interaction: { ...interaction, status: "in_progress" } }),
    interactionEvent("step.start", { index: 0, step: { type: "model_output" } }),
    interactionEvent("step.delta", { index: 0, delta: content }),
    interactionEvent("step.stop", { index: 0 }),
    interactionEvent("interaction.completed", { interaction }),
  ];
}

const reading: Operation = {
  name: "stored",
  history: true,
  request: interactionRequest,
  reply: interactionReply,
  stream: (reply) => new EventStream(new InteractionStream(reply), reply.context),
};

export const interactions: Operation = {
  ...reading,
  name: "interactions",
  recalls: summariesToRecall,
  readsMore: (body) => listed(body.get("tools")).some((tool) => tool.get("type")?.string === "file_search"),
  asked: (body) => ({ ...interactionSchemas(body), ...storageAsked(body) }),
  continues: (body) => body?.get("previous_interaction_id")?.string || undefined,
  drawsOn: (body) => cacheNamed(body?.get("cached_content")?.string),
  spoken: (body) => (isSpeechModel(body.get("model")?.string ?? "") ? body.get("input") : undefined),
  drawn: (body) => (isImageModel(body.get("model")?.string ?? "") ? body.get("input") : undefined),
  tokensIn,
  withNote,
  canned,
};

/** Reads or cancels a stored interaction, in the session that it belongs to. */
export function storedInteraction(id: string, query: URLSearchParams): Operation {
  if (query.has("last_event_id")) {
    throw new Refusal(
      "invalid_request",
      "A stream that starts in the middle could show the second half of a secret. Leave out last_event_id, and skip the events that you have.",
    );
  }
  return { ...reading, continues: () => id };
}
