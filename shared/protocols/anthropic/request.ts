import type { JsonNode } from "../../base/json/node.ts";
import { all, data, list, object, opaque, ordered, structural, variants } from "../../base/json/shape.ts";
import { Refusal } from "../../base/refusal.ts";
import type { Reader, RequestShape } from "../../read/reader.ts";
import type { Omission } from "../../read/signed-texts.ts";
import type { Origin } from "../../read/types.ts";
import type { Asked } from "../../reply/context.ts";
import { attachment, type InlineFile } from "../attachment.ts";
import { mcpAddress, userId } from "../constrained.ts";
import { isMediaType } from "../loose-media.ts";
import { MODEL } from "../model-name.ts";
import { schemasOf } from "../schemas/declared.ts";
import { schemaOf } from "../schemas/request.ts";
import { schemaBeside, toolsBeside } from "../schemas/unions.ts";
import type { UnionAllowance } from "../schemas/widen.ts";
import { definition, eachPart, itemsOf, MARKERS, oneOrMany, partsOf, passage, prose, toolResult } from "../shapes.ts";
import { filledMembers, REASONING_LEFT_OUT, removing } from "../signed.ts";
import { signaturesToRecall, swapsOf } from "../signed-run.ts";
import { CONTENT_KEYS, IDS, isThinking, signatureOf } from "./blocks.ts";

const COMMON = { ...MARKERS, ...all<Reader>(structural, IDS), caller: object<Reader>(all(structural, "type tool_id")) };

const citation = object<Reader>({
  ...all(structural, "type encrypted_index file_id document_index start_char_index end_char_index"),
  cited_text: prose,
});

const unreadSource = object<Reader>({
  ...COMMON,
  file_id: structural,
  source: object(all(structural, "type media_type data url file_id")),
});
const fileOf = (block: JsonNode): InlineFile => {
  const source = block.get("source");
  const data = source?.get("type")?.string === "base64" ? source.get("data") : undefined;
  return { data, type: source?.get("media_type")?.string ?? "application/pdf" };
};
const image = attachment({ file: fileOf, asText: (text) => ({ type: "text", text }), around: unreadSource });
/** Its text or note is a document too, so that it can be cited, and those after it keep their numbers. */
const fileDocument = attachment({
  file: fileOf,
  asText: (text) => ({ type: "document", source: { type: "text", media_type: "text/plain", data: text } }),
  around: unreadSource,
  kept: all(data, "title context citations"),
});

function blockOf(text: RequestShape): RequestShape {
  const content = oneOrMany<Reader>((node, reader) => (node.kind === "object" ? block : text)(node, reader));
  const source = object<Reader>({ ...all(structural, "type media_type"), data: text, content });
  const textDocument = object<Reader>({ ...COMMON, source });
  const document: RequestShape = (node, reader) => {
    const type = node.get("source")?.get("type")?.string;
    (type === "text" || type === "content" ? textDocument : fileDocument)(node, reader);
  };
  const other = object<Reader>({
    ...COMMON,
    ...all(structural, "encrypted_content encrypted_stdout file_id tool_name"),
    ...all(prose, "thinking input"),
    text,
    content,
    citations: list(citation),
  });
  const block: RequestShape = variants("type", { image, document }, (node, reader) =>
    (isMediaType(node) ? image : other)(node, reader),
  );
  return block;
}

const block = blockOf(prose);
const resultBlock = blockOf(toolResult);
const signedBlock = object<Reader>({
  ...COMMON,
  ...all(structural, "signature encrypted_content data thinking content"),
});
const swappedBlock = object<Reader>({ ...COMMON, ...all(opaque, [...CONTENT_KEYS].join(" ")) });

const ORIGINS = new Map<string | undefined, Origin>([
  ["system", "system"],
  ["assistant", "assistant"],
]);

/** It stands for all that came before it. */
const keepCompaction: Omission = () => {
  throw new Refusal(
    "blocked",
    "A signed compaction block holds a value that is hidden from this upstream, and can be neither changed nor left out. Send its summary as text, or the messages that it replaces.",
  );
};

function readBlocks(content: JsonNode, origin: Origin, reader: Reader, tools: Map<unknown, string>): void {
  const blocks = content.children;
  const withoutThinking = removing(content, isThinking, { type: "text", text: REASONING_LEFT_OUT });
  const swaps = origin === "assistant" ? swapsOf(blocks, signatureOf, reader) : [];
  eachPart(blocks, reader, (node, index) => {
    const type = node.get("type")?.string;
    if (type === "tool_use") tools.set(node.get("id")?.string, node.get("name")?.string ?? "");
    const swapped = swaps[index]?.(filledMembers(node, CONTENT_KEYS));
    const isSigned = origin === "assistant" && signatureOf(node) !== undefined;
    if (isSigned || swapped) {
      const omission = type === "compaction" ? keepCompaction : withoutThinking;
      reader.signed({ nodes: filledMembers(node, CONTENT_KEYS), originals: swapped, omission });
    }
    if (isSigned) signedBlock(node, reader);
    else if (swapped) swappedBlock(node, reader);
    else if (type === "tool_result")
      reader.passage(node, "tool", resultBlock, tools.get(node.get("tool_use_id")?.string));
    else reader.passage(node, origin, block);
  });
}

const aroundContent = object<Reader>({ role: structural, content: opaque, cache_control: MARKERS.cache_control });

/** A passage for each block: clients append blocks to a message, and turn a string into a block to mark it. */
const messages: RequestShape = (node, reader) => {
  if (node.kind !== "array") return reader.data(node);
  const tools = new Map<unknown, string>();
  for (const message of node.children) {
    const origin = ORIGINS.get(message.get("role")?.string) ?? "user";
    for (const content of message.children) {
      if (content.key !== "content") continue;
      if (content.kind === "array") readBlocks(content, origin, reader, tools);
      else reader.passage(content, origin, prose);
    }
    aroundContent(message, reader);
  }
};

export const blocksToRecall = (body: JsonNode): string[] =>
  itemsOf(body.get("messages")).flatMap((message) => signaturesToRecall(itemsOf(message.get("content")), signatureOf));

/** Claude Code's first block. The provider takes it out again, but only if it is as it was sent. */
const ATTRIBUTION = /^x-anthropic-billing-header:(?: ?(?:cch|cc_[a-z_]{1,24})=[\w.-]{1,32};){1,8} ?$/;
const attribution = object<Reader>({ ...MARKERS, text: structural });

const systemBlock: RequestShape = (node, reader) => {
  if (ATTRIBUTION.test(node.get("text")?.string ?? "")) attribution(node, reader);
  else reader.passage(node, "system", block);
};

/** Claude Code's own id, in its old and its new form: a hash, UUIDs, and notes on itself like those above. */
const OLD_ID = String.raw`user_[\da-f]{64}_account_(?:[\da-f-]{36})?_session_[\da-f-]{36}`;
const ID_MEMBER = String.raw`"[a-z_]{1,24}_(?:id|uuid)":"(?:[\da-f]{64}|[\da-f-]{36})?"|"cc_[a-z_]{1,24}":"[\w.-]{1,32}"`;
const CLAUDE_CODE_ID = new RegExp(String.raw`^(?:${OLD_ID}|\{(?:(?:${ID_MEMBER}),?){1,12}\})$`);
const endUser: RequestShape = (node, reader) =>
  (CLAUDE_CODE_ID.test(node.string ?? "") ? opaque : userId)(node, reader);

const isStrict = (tool: JsonNode): boolean => tool.get("strict")?.raw === "true";

const strictSchemasOf = (tools: JsonNode | undefined): JsonNode[] =>
  itemsOf(tools).flatMap((tool) => (isStrict(tool) && tool.get("input_schema")) || []);

const toolsWith = (allowance: UnionAllowance): RequestShape =>
  list<Reader>((tool, reader) => {
    const input_schema = schemaOf(isStrict(tool), allowance);
    object<Reader>({ ...MARKERS, name: structural, description: definition, input_schema })(tool, reader);
  });

const formatOf = (body: JsonNode): JsonNode | undefined =>
  body.get("output_config")?.get("format") ?? body.get("output_format");

const formatBeside = (toolSchemas: JsonNode[]): RequestShape =>
  object<Reader>({ type: structural, schema: schemaBeside(toolSchemas) });

export const messagesSchemas = (body: JsonNode): Asked =>
  schemasOf(
    itemsOf(body.get("tools")).map((tool) => [tool.get("name")?.string, tool.get("input_schema")]),
    formatOf(body)?.get("schema"),
  );

const token = object<Reader>(all(structural, "type token mode"));

const requestWith = (format: RequestShape, answer?: JsonNode): RequestShape =>
  ordered<Reader>(
    {
      tools: toolsBeside(answer, strictSchemasOf, toolsWith),
      system: partsOf(systemBlock, passage("system", prose)),
      messages,
    },
    {
      ...MODEL,
      ...all(structural, "stream max_tokens temperature top_p top_k service_tier speed inference_geo"),
      ...all(structural, "anthropic_version container user_profile_id"),
      anthropic_beta: list(structural),
      cache_control: MARKERS.cache_control,
      thinking: object(all(structural, "type budget_tokens display")),
      tool_choice: object(all(structural, "type name")),
      output_config: object({ effort: structural, format }),
      output_format: format,
      metadata: object({ user_id: endUser }),
      mcp_servers: list(object({ ...all(structural, "type name authorization_token"), url: mcpAddress })),
      ...all(object(all(structural, "type previous_message_id")), "thread diagnostics"),
      resumption: token,
      fallback_credit_token: (node, reader) => (node.kind === "object" ? token : structural)(node, reader),
    },
  );

const plainRequest = requestWith(formatBeside([]));

export const messagesRequest: RequestShape = (body, reader) => {
  const format = formatOf(body);
  if (format) requestWith(formatBeside(strictSchemasOf(body.get("tools"))), format.get("schema"))(body, reader);
  else plainRequest(body, reader);
};
