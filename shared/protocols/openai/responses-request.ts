import type { JsonNode } from "../../base/json/node.ts";
import { all, data, list, object, opaque, ordered, structural, variants } from "../../base/json/shape.ts";
import { jsonString } from "../../read/codecs.ts";
import { unreadableMedia } from "../../read/media.ts";
import type { Reader, RequestShape } from "../../read/reader.ts";
import type { Origin } from "../../read/types.ts";
import type { Asked } from "../../reply/context.ts";
import { attachment } from "../attachment.ts";
import { mcpAddress, USER_IDS } from "../constrained.ts";
import { anyJson } from "../generic.ts";
import { isMediaType } from "../loose-media.ts";
import { MODEL } from "../model-name.ts";
import { type DeclaredSchema, schemasOf } from "../schemas/declared.ts";
import { byStrict, schemaOf } from "../schemas/request.ts";
import { definition, itemsOf, MARKERS, partsOf, passage, prose, toolResult } from "../shapes.ts";
import { emptying, filledMembers, holdsRedaction, readSigned, signatureIn } from "../signed.ts";
import { ITEM_NAMES, REASONING_KEYS, toolOf } from "./responses-items.ts";

const unread = object<Reader>({
  ...MARKERS,
  ...all(structural, "image_url file_id file_data file_url audio_url video_url video_id detail"),
  input_audio: object(all(structural, "data format")),
});
const file = attachment({
  file(part) {
    const audio = part.get("input_audio")?.get("data");
    const inline = ["file_data", "image_url", "file_url", "audio_url", "video_url"].map((key) => part.get(key));
    const data = audio ?? inline.find((node) => node?.kind === "string");
    return { data, name: part.get("filename")?.string, type: audio && "audio/*" };
  },
  asText: (text) => ({ type: "input_text", text }),
  around: unread,
});

/** They spell the text as the model wrote it, in bytes that no pattern reads, and the provider has no use for them. */
const logprobs: RequestShape = (node, reader) => {
  if (node.children.length > 0) reader.replace(node, "[]");
  else reader.data(node);
};

function contentOf(text: RequestShape): RequestShape {
  const annotations = list(object<Reader>(all(structural, "type file_id container_id index start_index end_index")));
  const spoken = object<Reader>({ ...MARKERS, text, refusal: text, annotations, logprobs });
  return partsOf((node, reader) => (isMediaType(node) ? file : spoken)(node, reader), text);
}

/** An MCP server's token and a sandbox's secrets are sent on purpose, for the provider to use. */
const environment = object<Reader>({
  ...all(structural, "type container_id"),
  network_policy: object({ type: structural, domain_secrets: list(object({ value: structural })) }),
});
const defined = {
  ...all<Reader>(structural, "type name"),
  ...all(definition, "description parameters output_schema format"),
  schema: schemaOf(true),
};
const tool: RequestShape = variants<Reader>(
  "type",
  {
    // Unlike in Chat, a function is strict unless it says otherwise.
    function: byStrict((parameters) => object<Reader>({ ...defined, parameters }), true),
    mcp: object<Reader>({
      ...defined,
      ...all(structural, "authorization server_label connector_id"),
      headers: opaque,
      server_url: mcpAddress,
    }),
  },
  object({
    ...defined,
    ...all(environment, "environment container"),
    vector_store_ids: list(structural),
    input_image_mask: anyJson,
    tools: (node, reader) => tools(node, reader),
  }),
);
const tools: RequestShape = list(tool);

/** Tools also stand in namespaces, and in items that add them later. */
const declaredIn = (holder: JsonNode, prefix = ""): DeclaredSchema[] =>
  itemsOf(holder.get("tools")).flatMap((each): DeclaredSchema[] => {
    const name = each.get("name")?.string;
    return [[prefix + name, each.get("parameters")], ...declaredIn(each, name === "functions" ? "" : `${name}.`)];
  });

export const responsesSchemas = (body: JsonNode): Asked =>
  schemasOf(
    [body, ...itemsOf(body.get("input"))].flatMap((holder) => declaredIn(holder)),
    body.get("text")?.get("format")?.get("schema"),
  );

const NAMES = {
  ...all<Reader>(structural, ITEM_NAMES),
  caller: object<Reader>(all(structural, "type caller_id")),
  environment,
};
const plainItem = object<Reader>({
  ...NAMES,
  ...all(contentOf(prose), "content summary"),
  ...all(prose, "arguments input code"),
  tools,
});
const resultItem = object<Reader>({ ...NAMES, output: contentOf(toolResult), tools });
const signedItem = object<Reader>({
  ...NAMES,
  ...all(list(object<Reader>(all(structural, "type text"))), "summary content"),
});

const screenshotItem = object<Reader>({ ...NAMES, output: unread });
/** The API takes nothing but an image here, so no note can stand in for it. */
const screenshot: RequestShape = (node, reader) => {
  if (reader.media.admits()) screenshotItem(node, reader);
  else throw unreadableMedia();
};
const generatedImage = object<Reader>({
  ...NAMES,
  result: (node, reader) => {
    if (node.kind !== "string") reader.data(node);
    else if (!reader.media.admits()) reader.replace(node, "null");
  },
});
const item = variants("type", { computer_call_output: screenshot, image_generation_call: generatedImage }, plainItem);

const ORIGINS = new Map<string | undefined, Origin>([
  ["system", "system"],
  ["developer", "system"],
  ["user", "user"],
]);

const signatureOf = (node: JsonNode): string | undefined =>
  node.get("type")?.string === "reasoning" ? signatureIn(node.get("encrypted_content")) : undefined;

const items: RequestShape = (node, reader) => {
  if (node.kind !== "array") return reader.passage(node, "user", prose);
  const called = new Map<string | undefined, string | undefined>();
  for (const child of node.children) {
    const type = child.get("type")?.string ?? "";
    const call = (child.get("call_id") ?? child.get("id"))?.string;
    const signature = signatureOf(child);
    if (signature !== undefined) {
      const texts = filledMembers(child, REASONING_KEYS);
      readSigned(reader, signature, texts, emptying(texts));
      signedItem(child, reader);
    } else if (type.endsWith("_output") && type !== "computer_call_output") {
      reader.passage(child, "tool", resultItem, called.get(call) ?? toolOf(child));
    } else {
      if (type.endsWith("_call")) called.set(call, toolOf(child));
      reader.passage(child, ORIGINS.get(child.get("role")?.string) ?? "assistant", item);
    }
  }
};

export const reasoningToRecall = (body: JsonNode): string[] =>
  itemsOf(body.get("input")).flatMap((child) => {
    const signature = signatureOf(child);
    return signature !== undefined && holdsRedaction(child.raw) ? [signature] : [];
  });

const named = object<Reader>(all(structural, "type name server_label"));
const reference = object<Reader>({ id: structural });
const mediaVariable = variants("type", all(file, "input_image input_file"), data);
const variable: RequestShape = (node, reader) => {
  reader.encodedName({ start: node.keyStart, end: node.keyEnd }, jsonString, node.key as string);
  mediaVariable(node, reader);
};

export const responsesRequest = ordered<Reader>(
  {
    tools: passage("system", tools),
    text: passage("system", object({ verbosity: structural, format: object(defined) })),
    instructions: passage("system", prose),
    input: items,
    items,
  },
  {
    ...MODEL,
    ...all(structural, "stream store background previous_response_id temperature top_p top_logprobs"),
    ...all(structural, "max_output_tokens max_tool_calls parallel_tool_calls service_tier truncation"),
    conversation: (node, reader) => (node.kind === "object" ? reference : structural)(node, reader),
    include: list(structural),
    ...USER_IDS,
    reasoning: object(all(structural, "effort summary")),
    tool_choice: object({ ...all(structural, "type name mode server_label"), tools: list(named) }),
    prompt: object({ ...all(structural, "id version"), variables: object({}, variable) }),
  },
);
