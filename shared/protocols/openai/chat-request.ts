import type { JsonNode } from "../../base/json/node.ts";
import { all, data, list, type Members, object, opaque, ordered, structural, variants } from "../../base/json/shape.ts";
import { unreadableMedia } from "../../read/media.ts";
import type { Reader, RequestShape } from "../../read/reader.ts";
import type { Origin } from "../../read/types.ts";
import type { Asked } from "../../reply/context.ts";
import { attachment } from "../attachment.ts";
import { link, USER_IDS } from "../constrained.ts";
import { anyMember } from "../generic.ts";
import { isMediaType } from "../loose-media.ts";
import { MODEL } from "../model-name.ts";
import { schemasOf } from "../schemas/declared.ts";
import { byStrict, schemaOf } from "../schemas/request.ts";
import { definition, itemsOf, MARKERS, media, partsOf, passage, prose, toolResult } from "../shapes.ts";
import { filledMembers, holdsRedaction, readSigned, removing, signatureIn, TEXT_KEYS } from "../signed.ts";

const asText = (text: string): object => ({ type: "text", text });

/** A part whose file is the member `holder` of its member `key`, or that member itself. */
function filePart(key: string, holder: string, settings = ""): RequestShape {
  const members = object<Reader>(all(structural, `${holder} ${settings}`.trim()));
  return attachment({
    file(part) {
      const inner = part.get(key);
      const type = key === "input_audio" ? "audio/*" : undefined;
      return { data: inner?.get(holder) ?? inner, name: inner?.get("filename")?.string, type };
    },
    asText,
    around: object({ ...MARKERS, [key]: (node, reader) => node.string ?? members(node, reader) }),
  });
}

const otherMedia = media(asText, object(MARKERS, anyMember));

function contentOf(text: RequestShape): RequestShape {
  const parts = {
    image_url: filePart("image_url", "url", "detail"),
    input_audio: filePart("input_audio", "data", "format"),
    video_url: filePart("video_url", "url"),
    audio_url: filePart("audio_url", "url"),
    file: filePart("file", "file_data", "file_id"),
  };
  const spoken = object<Reader>({ ...MARKERS, text });
  return partsOf(
    variants("type", parts, (node, reader) => (isMediaType(node) ? otherMedia : spoken)(node, reader)),
    text,
  );
}

const call = object<Reader>({ name: structural, arguments: prose, input: prose });
const toolCall = object<Reader>({
  ...all(structural, "id type index"),
  function: call,
  custom: call,
  extra_content: object({ google: object({ thought_signature: structural }) }),
});

const signatureOf = (detail: JsonNode): string | undefined => signatureIn(detail.get("signature"));
const isEncrypted = (detail: JsonNode): boolean => detail.get("type")?.string === "reasoning.encrypted";
const unsignedDetail = object<Reader>(all(structural, "type id format index signature"));
/** OpenRouter hands on other providers' signed and encrypted reasoning, which must return as it was. */
const reasoningDetail: RequestShape = (node, reader) => {
  if (isEncrypted(node)) encryptedDetail(node, reader);
  else if (signatureOf(node)) signedDetail(node, reader);
  else unsignedDetail(node, reader);
};
const encryptedDetail = object<Reader>(all(structural, "type id format index data"));
const signedDetail = object<Reader>(all(structural, "type id format index signature text"));

const common = {
  ...all(structural, "role tool_call_id"),
  tool_calls: list(toolCall),
  function_call: call,
  audio: object<Reader>({ id: structural }),
};
const spoken = { ...common, content: contentOf(prose), name: data };
const message = object<Reader>(spoken);
const assistantMessage = object<Reader>({ ...spoken, reasoning_details: list(reasoningDetail) });
const toolMessage = object<Reader>({ ...common, content: contentOf(toolResult), name: structural });

const ORIGINS = new Map<string | undefined, Origin>([
  ["system", "system"],
  ["developer", "system"],
  ["assistant", "assistant"],
  ["tool", "tool"],
  ["function", "tool"],
]);

const redactedSignatures = (item: JsonNode): string[] =>
  itemsOf(item.get("reasoning_details")).flatMap((detail) => {
    const signature = signatureOf(detail);
    return signature && holdsRedaction(detail.raw) ? [signature] : [];
  });

export const detailsToRecall = (body: JsonNode): string[] => itemsOf(body.get("messages")).flatMap(redactedSignatures);

/** What is swapped back cannot lie in a passage, so this message is several passages around its signed reasoning. */
const messageWithOriginals = object<Reader>({
  ...common,
  ...all(passage("assistant", contentOf(prose)), "content reasoning reasoning_content"),
  tool_calls: passage("assistant", common.tool_calls),
  reasoning_details: list((node, reader) =>
    signatureOf(node) ? signedDetail(node, reader) : reader.passage(node, "assistant", reasoningDetail),
  ),
});

/** Another provider's encrypted entries stay, since Gemini takes no tool call without them. */
const isSignedOrClaudes = (detail: JsonNode): boolean =>
  signatureOf(detail) !== undefined || /^anthropic/.test(detail.get("format")?.string ?? "");

function readSignedDetails(details: JsonNode, reader: Reader): void {
  const omission = removing(details, isSignedOrClaudes);
  for (const detail of itemsOf(details)) {
    const signature = signatureOf(detail);
    if (signature) readSigned(reader, signature, filledMembers(detail, TEXT_KEYS), omission);
    else if (isEncrypted(detail)) reader.signed({ nodes: filledMembers(detail, TEXT_KEYS), omission });
  }
}

const nameOf = (toolCall: JsonNode): string | undefined =>
  (toolCall.get("function") ?? toolCall.get("custom"))?.get("name")?.string;

const messages: RequestShape = (node, reader) => {
  if (node.kind !== "array") return reader.data(node);
  const tools = new Map<string | undefined, string | undefined>();
  for (const item of node.children) {
    const origin = ORIGINS.get(item.get("role")?.string) ?? "user";
    for (const toolCall of itemsOf(item.get("tool_calls"))) tools.set(toolCall.get("id")?.string, nameOf(toolCall));
    for (const member of origin === "assistant" ? item.children : [])
      if (member.key === "reasoning_details") readSignedDetails(member, reader);
    if (origin === "assistant" && redactedSignatures(item).length > 0) messageWithOriginals(item, reader);
    else if (origin !== "tool") reader.passage(item, origin, origin === "assistant" ? assistantMessage : message);
    else
      reader.passage(
        item,
        origin,
        toolMessage,
        tools.get(item.get("tool_call_id")?.string) ?? item.get("name")?.string,
      );
  }
};

const described = byStrict((parameters) =>
  object<Reader>({
    name: structural,
    ...all(definition, "description format strict"),
    parameters,
    // Compatible servers enforce the output's schema with or without `strict`.
    schema: schemaOf(true),
  }),
);
const tool = object<Reader>({ ...MARKERS, function: described, custom: described });
const named = object<Reader>({ name: structural });

export function chatSchemas(body: JsonNode): Asked {
  const functions = [
    ...itemsOf(body.get("tools")).map((each) => each.get("function")),
    ...itemsOf(body.get("functions")),
  ];
  return schemasOf(
    functions.map((each) => [each?.get("name")?.string, each?.get("parameters")]),
    body.get("response_format")?.get("json_schema")?.get("schema"),
  );
}

/** Spoken replies cannot be redacted. */
const modalities: RequestShape = (node, reader) => {
  if (itemsOf(node).some((item) => item.string === "audio") && !reader.media.admits()) throw unreadableMedia();
  reader.data(node);
};

/** Azure searches these for the model, and is sent their keys on purpose. */
const service = { authentication: opaque, endpoint: link("A data source's address", "Use an address without it.") };
const dataSource = object<Reader>({ parameters: object({ ...service, embedding_dependency: object(service) }) });

const isBias = ({ key, kind }: JsonNode): boolean => /^\d{1,7}$/.test(`${key}`) && kind === "number";

/** The settings that Chat has kept from Completions. */
export const SAMPLING: Members<Reader> = {
  ...MODEL,
  ...all(structural, "stream n seed temperature top_p max_tokens frequency_penalty presence_penalty logprobs"),
  stream_options: object(all(structural, "include_usage include_obfuscation")),
  ...USER_IDS,
  logit_bias: (node, reader) => (node.kind === "object" && node.children.every(isBias) ? opaque : data)(node, reader),
};

export const chatRequest = ordered<Reader>(
  {
    tools: passage("system", list(tool)),
    functions: passage("system", list(described)),
    response_format: passage("system", object({ type: structural, json_schema: described })),
    messages,
  },
  {
    ...SAMPLING,
    ...all(structural, "max_completion_tokens store top_logprobs parallel_tool_calls"),
    ...all(structural, "reasoning_effort service_tier verbosity"),
    tool_choice: object({ type: structural, function: named, custom: named }),
    function_call: named,
    data_sources: list(dataSource),
    modalities,
  },
);
