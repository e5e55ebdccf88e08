import type { JsonNode } from "../../base/json/node.ts";
import { signatureIn } from "../signed.ts";

/** A block has no type: its one member names its kind. This is what binds it, and all before it, to the provider's copy. */
export function signatureOf(block: JsonNode): string | undefined {
  const reasoning = block.get("reasoningContent");
  return (
    signatureIn(reasoning?.get("reasoningText")?.get("signature")) ??
    (reasoning?.get("redactedContent")?.string || undefined)
  );
}

/** What was said in a block that a signature may cover. */
export const saidIn = (block: JsonNode): JsonNode | undefined =>
  block.get("text") ??
  block.get("toolUse")?.get("input") ??
  block.get("reasoningContent")?.get("reasoningText")?.get("text");

/** Whether the client runs the tool. The provider's own have already run on the placeholders. */
export const isClientCall = (toolUse: JsonNode | undefined): boolean =>
  toolUse !== undefined && toolUse.get("type")?.string !== "server_tool_use";
