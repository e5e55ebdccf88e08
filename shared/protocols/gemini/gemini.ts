import { appendChild, replaceNode } from "../../base/json/edit.ts";
import type { JsonNode } from "../../base/json/node.ts";
import { data } from "../../base/json/shape.ts";
import type { Edit } from "../../base/text.ts";
import { EventStream } from "../../reply/event-stream.ts";
import { anthropic, VERTEX_ROUTES } from "../anthropic/anthropic.ts";
import { chat } from "../openai/chat.ts";
import { rerank } from "../openai/rerank.ts";
import type { ModelProtocol, Operation } from "../protocol.ts";
import { bypass, isVertexPartner, models, routesOf } from "../routes.ts";
import { VECTOR_REPLY } from "../vectors.ts";
import { cacheNamed, caches, newCache } from "./caches.ts";
import { geminiError, overlooksErrors } from "./errors.ts";
import { EitherFraming } from "./framing.ts";
import { interactions, storedInteraction } from "./interactions/interactions.ts";
import { isImageModel, isSpeechModel } from "./keys.ts";
import { GenerateStream, generateReply } from "./reply.ts";
import { cacheOf, embedRequest, generateRequest, generateSchemas, searchesFiles, thoughtsToRecall } from "./request.ts";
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
  readsMore: searchesFiles,
  drawsOn: (body) => cacheNamed(cacheOf(body)),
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

function forModel(model: string, operation: Operation): Operation {
  if (isSpeechModel(model)) return { ...operation, spoken: (body) => body.get("contents") };
  return isImageModel(model) ? { ...operation, drawn: (body) => body.get("contents") } : operation;
}

const embeddings: Operation = { name: "embeddings", request: embedRequest, ...VECTOR_REPLY };

export const gemini: ModelProtocol = {
  credentialHeader: ({ pathname }) => (isVertexPartner(pathname) ? "authorization" : "x-goog-api-key"),
  error: geminiError,
  simpleRequest: (call) => (isVertexPartner(call.path ?? "") ? anthropic.simpleRequest : simpleRequest)(call),
  simpleAnswer: (reply) => simpleAnswer(reply) || anthropic.simpleAnswer(reply),
  tokensIn,
  operationFor: routesOf([
    [/^POST (.*):generateContent$/, (model) => forModel(model, generate)],
    [
      /^POST (.*):streamGenerateContent$/,
      (model, query) => forModel(model, query.get("alt") === "sse" ? streamAsEvents : streamAsArray),
    ],
    [/^POST .*:countTokens$/, countTokens],
    [/^POST .*(?::embedContent|:batchEmbedContents|embedding[^/]*:predict)$/, embeddings],
    [/^GET .*\/models(?:\/[^/]+)?$/, models],
    [/^\w+ (?:\/resumable)?\/upload\//, bypass("Upload the file to /upload/v1beta/files, or send it inline.")],
    [/^POST .*\/interactions$/, interactions],
    [/^(?:GET|POST) .*\/interactions\/([^/]+)(?:\/cancel)?$/, storedInteraction],
    [/^POST .*\/cachedContents$/, newCache],
    [/^(?:GET|PATCH) .*\/cachedContents(?:\/([^/]+))?$/, caches],
    [/^POST .*:rank$/, rerank],
    ...VERTEX_ROUTES,
    [/^POST .*(?:\/chat\/completions|\/publishers\/mistralai\/models\/[^/]+:(?:r|streamR)awPredict)$/, chat],
    [/^POST .*\/(?:batchPredictionJobs|tuningJobs)$/, bypass("A job reads from storage. Make each call by itself.")],
  ]),
};
