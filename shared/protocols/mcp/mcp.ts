import type { JsonNode } from "../../base/json/node.ts";
import { parseJson } from "../../base/json/parse.ts";
import { Refusal } from "../../base/refusal.ts";
import { messageOf, type Protocol } from "../protocol.ts";

/** Each message of a batch is a decision of its own. */
const MAX_BATCH_MESSAGES = 100;

const INVALID_REQUEST = -32600;
const INTERNAL_ERROR = -32603;
/** Outside the range that JSON-RPC and MCP reserve. */
const REFUSED = -31403;

export function rpcError(refusal: Refusal, requestId: string, id: unknown = null): object {
  const { status } = refusal;
  const code = status === 403 ? REFUSED : status < 500 ? INVALID_REQUEST : INTERNAL_ERROR;
  return { jsonrpc: "2.0", id, error: { code, message: messageOf(refusal), data: { code: refusal.code, requestId } } };
}

export const mcp: Protocol = { credentialHeader: () => "authorization", error: rpcError };

/** A message's id, the same however its string is escaped. */
export function idOf(message: JsonNode): string | number | undefined {
  const id = message.get("id");
  return id?.string ?? id?.number;
}

export const methodOf = (message: JsonNode): string | undefined => message.get("method")?.string;

/** The tool that a message calls. Some servers ignore the case of a method. */
export const toolNameOf = (message: JsonNode): string | undefined =>
  methodOf(message)?.trim().toLowerCase() === "tools/call"
    ? (message.get("params")?.get("name")?.string ?? "")
    : undefined;

/** The messages of a body, each as a source of its own. */
export function messagesOf(root: JsonNode): JsonNode[] {
  if (root.kind !== "array") return [root];
  if (root.children.length > MAX_BATCH_MESSAGES)
    throw new Refusal("too_large", `A batch may hold at most ${MAX_BATCH_MESSAGES} messages.`);
  return root.children.map(({ raw }) => parseJson(raw));
}

export const joinMessages = (root: JsonNode, texts: string[]): string =>
  root.kind === "array" ? `[${texts.join(",")}]` : texts[0];

const DECIDING_KEYS = new Set(["id", "method", "params", "name", "arguments"]);

/** Parsers differ over repeated keys and their case, so a server might call another tool than Weir decided on. */
function isAmbiguous({ children }: JsonNode): boolean {
  const keys = children
    .map(({ key = "" }) => key)
    .filter((key) => DECIDING_KEYS.has(key.normalize("NFKC").toLowerCase()));
  return new Set(keys).size < keys.length || keys.some((key) => !DECIDING_KEYS.has(key));
}

export function requireMessage(message: JsonNode | undefined): void {
  const params = message?.get("params");
  const isResponse = message?.get("result") ?? message?.get("error");
  if (!message || (methodOf(message) === undefined && !isResponse)) {
    throw new Refusal("invalid_request", "The body is not a JSON-RPC message, or a list of them.");
  }
  if (isAmbiguous(message) || (params && isAmbiguous(params))) {
    throw new Refusal("invalid_request", "Write id, method, params, name and arguments once each, in lower case.");
  }
}
