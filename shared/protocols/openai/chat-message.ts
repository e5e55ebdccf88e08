import type { JsonNode } from "../../base/json/node.ts";
import type { Reply } from "../../reply/reply.ts";
import { jsonArguments, REASONING, rawArguments, SIGNED_REASONING, TEXT, type Use } from "../../reply/use.ts";

/** One text of a message or a delta. */
export interface MessageText {
  node: JsonNode;
  /** The members and items that lead to it from the message, itself included. */
  trail: JsonNode[];
}

const STRUCTURAL = new Set([
  "role",
  "id",
  "type",
  "index",
  "name",
  "format",
  "signature",
  "thought_signature",
  "expires_at",
]);
/** Compatible servers each add fields of their own for reasoning, and stream them in pieces too. */
const TEXT_KEY = /content|text|refusal|reasoning|thinking|summary|transcript|^arguments$|^input$/;
const REASONING_KEY = /reasoning|thinking/;

/** Calls `visit` for each text of a message, and treats what else it holds as data. */
export function walkMessage(
  members: readonly JsonNode[],
  reply: Reply,
  visit: (text: MessageText) => void,
  above: JsonNode[] = [],
): void {
  const parent = above.at(-1);
  for (const node of members) {
    const key = node.key ?? parent?.key ?? "";
    if (node.children.length > 0 && key !== "arguments") {
      if (key !== "annotations" || parent) walkMessage(node.children, reply, visit, [...above, node]);
    } else if (node.kind === "literal" || node.kind === "number" || STRUCTURAL.has(key)) continue;
    else if (key === "content" || TEXT_KEY.test(key)) visit({ node, trail: parent ? [...above, node] : [node] });
    else if (key !== "data" || !parent || !isEncoded(parent, reply)) reply.data(node);
  }
}

/** Encrypted reasoning, or audio where the policy lets it pass. */
const isEncoded = (parent: JsonNode, reply: Reply): boolean =>
  parent.key === "audio" ? reply.context.options.media === true : parent.get("type")?.string === "reasoning.encrypted";

export function useOf({ node, trail }: MessageText, tool: string | undefined): Use {
  if (node.key === "arguments") return jsonArguments(tool);
  if (node.key === "input") return rawArguments(tool);
  if (trail[0].key === "reasoning_details") return SIGNED_REASONING;
  return trail.some(({ key }) => REASONING_KEY.test(key ?? "")) ? REASONING : TEXT;
}

/** The tool's name stands beside its arguments. */
export const toolOf = ({ trail }: MessageText): string | undefined => trail.at(-2)?.get("name")?.string;
