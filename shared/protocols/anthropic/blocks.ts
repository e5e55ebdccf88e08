import type { JsonNode } from "../../base/json/node.ts";
import { signatureIn } from "../signed.ts";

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
  if (type === "thinking") return signatureIn(block.get("signature"));
  if (type === "redacted_thinking") return block.get("data")?.string || undefined;
  if (type !== "compaction") return undefined;
  return signatureIn(block.get("signature")) ?? signatureIn(block.get("encrypted_content"));
}

export const isThinking = (block: JsonNode): boolean =>
  /^(?:redacted_)?thinking$/.test(block.get("type")?.string ?? "");

export const NO_THINKING = '{"type":"disabled"}';
