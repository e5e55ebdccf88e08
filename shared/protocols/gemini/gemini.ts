import { appendChild, replaceNode } from "../../base/json/edit.ts";
import type { JsonNode } from "../../base/json/node.ts";
import { data } from "../../base/json/shape.ts";
import type { Edit } from "../../base/text.ts";
import { EventStream } from "../../reply/event-stream.ts";
import type { ModelProtocol, Operation } from "../protocol.ts";
import { bypass, models, routesOf } from "../routes.ts";
import { VECTOR_REPLY } from "../vectors.ts";
import { geminiError, overlooksErrors } from "./errors.ts";
import { EitherFraming } from "./framing.ts";
import { GenerateStream, generateReply } from "./reply.ts";
import { embedRequest, generateRequest, generateSchemas, thoughtsToRecall } from "./request.ts";
import { simpleAnswer, simpleRequest } from "./simple-call.ts";
import { tokensIn } from "./tokens.ts";

function withNote(body: JsonNode, text: string): Edit[] {
  const contents = (body.get("request") ?? body).get("contents");
  const note = JSON.stringify({ role: "user", parts: [{ text }] });
  if (!contents) return [];
  return [contents.kind === "array" ? appendChild(contents, note) : replaceNode(contents, `[${contents.raw},${note}]`)];
}

const canned = (text: string): string =>
  JSON.stringify({ candidates: [{ index: 0, content: { role: "model", parts: [{ text }] }, finishReason: "STOP" }] });

const countTokens: Operation = {
  name: "count_tokens",
  history: true,
  request: generateRequest,
  reply: data,
  recalls: thoughtsToRecall,
};

export const generate: Operation = {
  ...countTokens,
  name: "generate",
  reply: generateReply,
  asked: generateSchemas,
  withNote,
  canned,
};

const streamAsArray: Operation = {
  ...generate,
  stream: (reply) =>
    new EitherFraming(new EventStream(new GenerateStream(reply), reply.context), overlooksErrors(reply.context)),
  alwaysStreams: true,
  canned: (text) => `[${canned(text)}]`,
};

const streamAsEvents: Operation = { ...streamAsArray, canned: (text) => [{ data: canned(text) }] };

const embeddings: Operation = { name: "embeddings", request: embedRequest, ...VECTOR_REPLY };

export const gemini: ModelProtocol = {
  credentialHeader: () => "x-goog-api-key",
  error: geminiError,
  simpleRequest,
  simpleAnswer,
  tokensIn,
  operationFor: routesOf([
    [/^POST .*:generateContent$/, generate],
    [/^POST .*:streamGenerateContent$/, (_, query) => (query.get("alt") === "sse" ? streamAsEvents : streamAsArray)],
    [/^POST .*:countTokens$/, countTokens],
    [/^POST .*(?::embedContent|:batchEmbedContents|embedding[^/]*:predict)$/, embeddings],
    [/^GET .*\/models(?:\/[^/]+)?$/, models],
    [/^\w+ (?:\/resumable)?\/upload\//, bypass("Send the file inline, in the request that uses it.")],
    [/\/auth_?tokens$/i, bypass("Use generateContent.")],
  ]),
};
