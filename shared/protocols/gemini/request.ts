import { Buffer } from "node:buffer";
import type { JsonNode } from "../../base/json/node.ts";
import { all, data, list, opaque, ordered, structural } from "../../base/json/shape.ts";
import { unreadableMedia } from "../../read/media.ts";
import type { Reader, RequestShape } from "../../read/reader.ts";
import type { Origin } from "../../read/types.ts";
import type { Asked } from "../../reply/context.ts";
import { attachment, type InlineFile } from "../attachment.ts";
import { coordinates, labels, mcpAddress } from "../constrained.ts";
import { anyJson } from "../generic.ts";
import { MODEL } from "../model-name.ts";
import { schemasOf } from "../schemas/declared.ts";
import { schemaOf } from "../schemas/request.ts";
import { definition, eachPart, itemsOf, oneOrMany, passage, prose, toolResult } from "../shapes.ts";
import { emptying, filledMembers, holdsRedaction, readSigned, TEXT_KEYS } from "../signed.ts";
import { bothCases, field, isThought, listed, message, signatureOf } from "./keys.ts";

const [inlineData, fileData, mimeType, functionResponse] = [
  "inlineData",
  "fileData",
  "mimeType",
  "functionResponse",
].map(field);

const MARKS = all<Reader>(structural, "thought thoughtSignature");
const NAMES = all<Reader>(structural, "id name");

const unread = message<Reader>({
  ...MARKS,
  ...all(message<Reader>(all(structural, "mimeType data fileUri")), "inlineData fileData"),
  text: prose,
});

function fileOf(part: JsonNode): InlineFile {
  const blob = fileData(part) ? undefined : inlineData(part);
  return { data: blob?.get("data"), type: mimeType(blob)?.string ?? "" };
}

function partOf(asText: (text: string) => object, readable: RequestShape): RequestShape {
  const file = attachment({ file: fileOf, asText, around: unread });
  return (node, reader) => (inlineData(node) || fileData(node) ? file : readable)(node, reader);
}

/** A function's result may hold files but no text part, so a text goes as a file. */
const resultPart = partOf(
  (text) => ({ inlineData: { mimeType: "text/plain", data: Buffer.from(text).toString("base64") } }),
  data,
);

const part = partOf(
  (text) => ({ text }),
  message<Reader>({
    ...MARKS,
    text: prose,
    functionCall: message({ ...NAMES, args: prose }),
    functionResponse: message({ ...NAMES, response: toolResult, parts: list(resultPart) }),
    ...all(message<Reader>(all(structural, "id toolType")), "toolCall toolResponse"),
    executableCode: message({ ...all(structural, "id language"), code: prose }),
    codeExecutionResult: message({ ...all(structural, "id outcome"), output: prose }),
  }),
);

const signedThought = message<Reader>({ ...MARKS, text: structural });
const thoughtSignatureOf = (node: JsonNode): string | undefined => (isThought(node) ? signatureOf(node) : undefined);

function readPart(node: JsonNode, origin: Origin, reader: Reader): void {
  const signature = origin === "assistant" ? thoughtSignatureOf(node) : undefined;
  const result = functionResponse(node);
  if (signature !== undefined) {
    const texts = filledMembers(node, TEXT_KEYS);
    readSigned(reader, signature, texts, emptying(texts));
    signedThought(node, reader);
  } else if (result) reader.passage(node, "tool", part, result.get("name")?.string);
  else reader.passage(node, origin, part);
}

const contentOf = (originOf: (content: JsonNode) => Origin): RequestShape => {
  const around = message<Reader>({ role: structural, parts: opaque });
  return (node, reader) => {
    for (const member of node.children) {
      if (member.key === "parts") eachPart(listed(member), reader, (child) => readPart(child, originOf(node), reader));
    }
    around(node, reader);
  };
};

const turn = contentOf((content) => (content.get("role")?.string === "model" ? "assistant" : "user"));

/** Code Assist, which serves a Google login, wraps the request. */
const unwrapped = (body: JsonNode): JsonNode => body.get("request") ?? body;

const cachedContent = field("cachedContent");

export const cacheOf = (body: JsonNode | undefined): string | undefined =>
  cachedContent(body && unwrapped(body))?.string;

const fileSearch = field("fileSearch");

export const searchesFiles = (body: JsonNode): boolean =>
  listed(unwrapped(body).get("tools")).some((tool) => fileSearch(tool) !== undefined);

export const thoughtsToRecall = (body: JsonNode): string[] =>
  listed(unwrapped(body).get("contents"))
    .flatMap((content) => listed(content.get("parts")))
    .flatMap((node) => {
      const signature = thoughtSignatureOf(node);
      return signature !== undefined && holdsRedaction(node.raw) ? [signature] : [];
    });

const declaration = message<Reader>({
  ...all(structural, "name behavior"),
  ...all(definition, "description response responseJsonSchema"),
  ...all(schemaOf(true), "parameters parametersJsonSchema"),
});

const either = (node: JsonNode | undefined, keys: string[]): JsonNode | undefined =>
  keys.map((key) => field(key)(node)).find(Boolean);

export const generateSchemas = (body: JsonNode): Asked =>
  schemasOf(
    listed(unwrapped(body).get("tools"))
      .flatMap((each) => listed(field("functionDeclarations")(each)))
      .map((each) => [each.get("name")?.string, either(each, ["parameters", "parametersJsonSchema"])]),
    either(field("generationConfig")(unwrapped(body)), ["responseSchema", "responseJsonSchema"]),
  );

const apiKeyConfig = message<Reader>(all(structural, "apiKeyString apiKeySecret apiKeySecretVersion name"));
const auth = message<Reader>({
  apiKey: structural,
  apiKeyConfig,
  ...all(message<Reader>(all(structural, "accessToken idToken serviceAccount")), "oauthConfig oidcConfig"),
});

/** The headers for an MCP server, and the keys for Maps or a search service, are sent on purpose. */
const tool = message<Reader>({
  functionDeclarations: oneOrMany(declaration),
  mcpServers: list(
    message({ name: structural, streamableHttpTransport: message({ headers: opaque, url: mcpAddress }) }),
  ),
  ...all(message<Reader>({ apiKey: structural }), "exaAiSearch parallelAiSearch"),
  googleMaps: message({ authConfig: auth }),
  retrieval: message({ externalApi: message(all(auth, "authConfig apiAuth")) }),
});

/** Spoken replies cannot be redacted. */
export const modalities: RequestShape = (node, reader) => {
  if (itemsOf(node).some((item) => /^audio$/i.test(item.string ?? "")) && !reader.media.admits())
    throw unreadableMedia();
  reader.data(node);
};

export const generateRequest: RequestShape = ordered<Reader>(
  bothCases({
    tools: passage("system", oneOrMany(tool)),
    systemInstruction: contentOf(() => "system"),
    contents: oneOrMany(turn),
  }),
  bothCases({
    ...MODEL,
    ...all(structural, "cachedContent continuationToken serviceTier ttl expireTime kmsKeyName"),
    generationConfig: message({
      ...all(structural, "seed temperature topP topK maxOutputTokens candidateCount responseMimeType"),
      ...all(schemaOf(true), "responseSchema responseJsonSchema"),
      responseModalities: modalities,
      speechConfig: message({ voiceConfig: message({ prebuiltVoiceConfig: message({ voiceName: structural }) }) }),
    }),
    toolConfig: message({
      functionCallingConfig: message({ mode: structural, allowedFunctionNames: list(structural) }),
      retrievalConfig: message({ latLng: coordinates }),
    }),
    labels,
    ...all((node: JsonNode, reader: Reader) => generateRequest(node, reader), "generateContentRequest request"),
  }),
);

const document = passage("document", prose);
const embedded = message<Reader>({
  role: structural,
  parts: oneOrMany(part),
});

/** One request of Gemini's, a batch of them, or Vertex's `instances`. */
export const embedRequest: RequestShape = message<Reader>({
  ...MODEL,
  ...all(structural, "taskType outputDimensionality"),
  content: passage("document", embedded),
  title: document,
  ...all(anyJson, "image video"),
  ...all(
    oneOrMany<Reader>((node, reader) => embedRequest(node, reader)),
    "requests instances",
  ),
});
