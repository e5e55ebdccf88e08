import type { JsonNode } from "../../base/json/node.ts";

/** The members of a block that name things. */
export const IDS = "id name tool_use_id server_name toolset_name";

/** The members of a block that hold what was said. */
export const CONTENT_KEYS: ReadonlySet<string | undefined> = new Set([
  "text",
  "thinking",
  "input",
  "content",
  "citations",
]);

/** What binds a block, and all that came before it, to the provider's own copy. */
export function signatureOf(block: JsonNode): string | undefined {
  const type = block.get("type")?.string;
  if (type === "thinking") return block.get("signature")?.string || undefined;
  if (type === "redacted_thinking") return block.get("data")?.string || undefined;
  if (type !== "compaction") return undefined;
  return block.get("signature")?.string || block.get("encrypted_content")?.string || undefined;
}

export const NO_THINKING = '{"type":"disabled"}';
