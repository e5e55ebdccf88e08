import type { JsonNode } from "../../base/json/node.ts";
import { jsonArguments, rawArguments, SEALED, SIGNED_REASONING, TEXT, type Use } from "../../reply/use.ts";

/** The members of an item that name things or must return as they are. */
export const ITEM_NAMES =
  "type id role status phase call_id name namespace approval_request_id container_id server_label encrypted_content fingerprint";

export const REASONING_KEYS: ReadonlySet<string | undefined> = new Set(["summary", "content"]);

const CLIENT_CALL = /^(?:function|custom_tool|shell|local_shell|apply_patch|computer)_call$/;

/** Whether the client runs it. The provider's own tools have already run on the placeholders. */
export function isClientCall(item: JsonNode | undefined): boolean {
  if (item?.get("environment")?.get("type")?.string?.startsWith("container")) return false;
  return CLIENT_CALL.test(item?.get("type")?.string ?? "") || item?.get("execution")?.string === "client";
}

/** A tool's name in the policy. Built-in tools go by their type, and one in a namespace by `namespace.name`. */
export function toolOf(item: JsonNode | undefined): string | undefined {
  const name = item?.get("name")?.string;
  if (name === undefined) return item?.get("type")?.string?.replace(/_call(?:_output)?$/, "");
  const namespace = item?.get("namespace")?.string;
  return namespace && namespace !== "functions" ? `${namespace}.${name}` : name;
}

export function inputUse(item: JsonNode | undefined, json: boolean): Use {
  if (!isClientCall(item)) return { ...SEALED, json };
  return (json ? jsonArguments : rawArguments)(toolOf(item));
}

/** A kind of text that comes in deltas and is then repeated whole. */
export interface TextKind {
  /** OpenAI's own SDK throws on its deltas, so Weir sends one only after the upstream has. */
  hasRareDeltas?: true;
  /** Its events are `response.{name}.delta` and `response.{name}.done`. */
  name: string;
  /** The member that holds it whole. */
  field: string;
  /** What numbers it within its item. */
  position?: string;
  use(item: JsonNode | undefined): Use;
}

const ANSWER: Use = { ...TEXT, offsets: "codePoints" };
const signed = (): Use => SIGNED_REASONING;
const json = (item: JsonNode | undefined): Use => inputUse(item, true);
const raw = (item: JsonNode | undefined): Use => inputUse(item, false);

/** By the type of the part or item that holds it. */
export const TEXT_KINDS: ReadonlyMap<string | undefined, TextKind> = new Map<string, TextKind>([
  ["output_text", { name: "output_text", field: "text", position: "content_index", use: () => ANSWER }],
  ["refusal", { name: "refusal", field: "refusal", position: "content_index", use: () => TEXT }],
  ["reasoning_text", { name: "reasoning_text", field: "text", position: "content_index", use: signed }],
  ["summary_text", { name: "reasoning_summary_text", field: "text", position: "summary_index", use: signed }],
  ["function_call", { name: "function_call_arguments", field: "arguments", use: json }],
  ["custom_tool_call", { name: "custom_tool_call_input", field: "input", use: raw }],
  ["mcp_call", { name: "mcp_call_arguments", field: "arguments", use: json }],
  ["code_interpreter_call", { name: "code_interpreter_call_code", field: "code", use: raw }],
  [
    "shell_call",
    { name: "shell_call_command", field: "command", position: "command_index", use: raw, hasRareDeltas: true },
  ],
  ["apply_patch_call", { name: "apply_patch_call_operation_diff", field: "diff", use: raw, hasRareDeltas: true }],
]);

/** Clients may leave out a compaction's id, but never its content. */
export function compactionNamed(item: JsonNode): string | undefined {
  const content = item.get("type")?.string === "compaction" ? item.get("encrypted_content")?.string : undefined;
  return content ? `compaction ${content}` : undefined;
}
