import type { JsonNode } from "../../../base/json/node.ts";
import { all, list, object, opaque, ordered, structural, variants } from "../../../base/json/shape.ts";
import type { Reader, RequestShape } from "../../../read/reader.ts";
import type { Origin } from "../../../read/types.ts";
import type { Asked } from "../../../reply/context.ts";
import { attachment } from "../../attachment.ts";
import { coordinates, labels, link, mcpAddress } from "../../constrained.ts";
import { anyJson } from "../../generic.ts";
import { requiredMedia } from "../../loose-media.ts";
import { MODEL } from "../../model-name.ts";
import { schemasOf } from "../../schemas/declared.ts";
import { schemaOf } from "../../schemas/request.ts";
import { definition, eachPart, itemsOf, oneOrMany, passage, prose, toolResult } from "../../shapes.ts";
import { emptying, holdsRedaction, readSigned } from "../../signed.ts";
import { listed } from "../keys.ts";
import { modalities } from "../request.ts";
import { isCall, isContent, STEP_NAMES, signatureOf, summaryOf, typeOf } from "./steps.ts";

const NAMES = all<Reader>(structural, STEP_NAMES);

const file = attachment({
  file: (part) => ({
    data: part.get("uri") ? undefined : part.get("data"),
    type: part.get("mime_type")?.string ?? `${typeOf(part)}/*`,
  }),
  asText: (text) => ({ type: "text", text }),
  around: object(all(structural, "type data uri mime_type resolution")),
});

const annotations = list(object<Reader>(all(structural, "type start_index end_index place_id media_id")));

const contentOf = (text: RequestShape, other: RequestShape): RequestShape =>
  variants(
    "type",
    { text: object({ type: structural, text, annotations }), ...all(file, "image audio video document") },
    other,
  );

const content = oneOrMany<Reader>((node, reader) => (node.kind === "object" ? item : prose)(node, reader));
const step = object<Reader>({
  ...NAMES,
  arguments: prose,
  ...all(content, "content summary"),
  result: list(contentOf(prose, prose), prose),
});
const item: RequestShape = contentOf(prose, step);
const functionResult = object<Reader>({ ...NAMES, result: list(contentOf(toolResult, toolResult), toolResult) });
const signedThought = object<Reader>({ ...NAMES, summary: list(contentOf(structural, step)) });
const aroundContent = object<Reader>({ ...all(structural, "type role"), content: opaque });

const isUsers = (node: JsonNode): boolean => typeOf(node) === "user_input" || node.get("role")?.string === "user";

/** `input` is a text, one content, or a list of contents or of steps. Each content is a passage. */
function readItem(node: JsonNode, origin: Origin, reader: Reader, tools: Map<unknown, string | undefined>): void {
  const [type, signature] = [typeOf(node), signatureOf(node)];
  if (isCall(node)) tools.set(node.get("id")?.string, node.get("name")?.string);
  if (node.kind !== "object") reader.passage(node, origin, prose);
  else if (signature !== undefined) {
    readSigned(reader, signature, summaryOf(node), emptying(node.children.filter(({ key }) => key === "summary")));
    signedThought(node, reader);
  } else if (type === "function_result") {
    reader.passage(node, "tool", functionResult, tools.get(node.get("call_id")?.string) ?? node.get("name")?.string);
  } else if (type === "user_input" || type === "model_output" || node.get("role")) {
    const contents = node.children.flatMap((member) => (member.key === "content" ? listed(member) : []));
    const author = isUsers(node) ? "user" : "assistant";
    eachPart(contents, reader, (each) => readItem(each, author, reader, tools));
    aroundContent(node, reader);
  } else reader.passage(node, isContent(node) ? origin : "assistant", item);
}

const input: RequestShape = (node, reader) => {
  const tools = new Map<unknown, string | undefined>();
  eachPart(listed(node), reader, (each) => readItem(each, "user", reader, tools));
};

export const summariesToRecall = (body: JsonNode): string[] =>
  listed(body.get("input")).flatMap((node) => {
    const signature = signatureOf(node);
    return signature !== undefined && holdsRedaction(node.raw) ? [signature] : [];
  });

/** The headers for an MCP server and the key for a search service are sent on purpose. */
const tool = variants<Reader>(
  "type",
  {
    function: object({ ...NAMES, description: definition, parameters: schemaOf(true) }),
    mcp_server: object({ ...NAMES, url: mcpAddress, headers: opaque, allowed_tools: definition }),
    google_maps: coordinates,
  },
  object({
    type: structural,
    file_search_store_names: list(structural),
    ...all(object<Reader>({ api_key: structural }), "exa_ai_search_config parallel_ai_search_config"),
  }),
);

/** Either a format with a schema in it, or a schema by itself. */
const schemaIn = (format: JsonNode): JsonNode | undefined => (isContent(format) ? format.get("schema") : format);

const typedFormat = object<Reader>({ ...all(structural, "type mime_type"), schema: schemaOf(true) });
/** Spoken replies cannot be redacted. */
const spokenFormat = requiredMedia(typedFormat);
const format: RequestShape = (node, reader) =>
  (typeOf(node) === "audio" ? spokenFormat : schemaIn(node) === node ? schemaOf(true) : typedFormat)(node, reader);

export const interactionSchemas = (body: JsonNode): Asked =>
  schemasOf(
    itemsOf(body.get("tools")).map((each) => [each.get("name")?.string, each.get("parameters")]),
    listed(body.get("response_format")).map(schemaIn).find(Boolean),
  );

export const interactionRequest = ordered<Reader>(
  { tools: passage("system", list(tool)), system_instruction: passage("system", prose), input },
  {
    ...MODEL,
    ...all(structural, "agent stream store background service_tier response_mime_type"),
    ...all(structural, "previous_interaction_id cached_content continuation_token"),
    generation_config: object({
      ...all(structural, "seed temperature top_p max_output_tokens thinking_level thinking_summaries"),
      tool_choice: definition,
      speech_config: oneOrMany(object({ voice: structural })),
    }),
    response_format: oneOrMany(format),
    response_modalities: modalities,
    environment: (node, reader) => (node.kind === "object" ? anyJson : structural)(node, reader),
    webhook_config: object({ uris: list(link("A webhook's address", "Use an address without it.")) }),
    labels,
  },
);
