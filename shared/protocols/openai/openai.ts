import type { ModelProtocol } from "../protocol.ts";
import { models, routesOf } from "../routes.ts";
import { chat } from "./chat.ts";
import { completions } from "./completions.ts";
import { embeddings } from "./embeddings.ts";
import { openAiError } from "./errors.ts";
import { images, speech, transcriptions, videoContent } from "./media.ts";
import { rerank } from "./rerank.ts";
import { compact, inputTokens, newConversation, responses, stored } from "./responses.ts";
import { simpleAnswer, simpleRequest } from "./simple-call.ts";
import { tokensIn } from "./tokens.ts";

export const openai: ModelProtocol = {
  credentialHeader: ({ hostname }, sent) =>
    sent.has("api-key") || /\.azure\.(?:com|us|cn)$/.test(hostname) ? "api-key" : "authorization",
  error: openAiError,
  simpleRequest,
  simpleAnswer,
  tokensIn,
  operationFor: routesOf([
    [/^POST .*\/chat\/completions$/, chat],
    [/^POST .*\/responses$/, responses],
    [/^POST .*\/responses\/input_tokens$/, inputTokens],
    [/^POST .*\/responses\/compact$/, compact],
    [/^POST .*\/conversations$/, newConversation],
    [/\/(?:responses|conversations)\/([^/]+)(?:\/cancel|\/input_items|\/items(?:\/[^/]+)?)?$/, stored],
    [/^POST .*\/embeddings$/, embeddings],
    [/^POST .*\/rerank$/, rerank],
    [/^POST .*\/completions$/, completions],
    [/^GET .*\/models(?:\/[^/]+)?$/, models],
    [/^POST .*\/images\/(?:generations|edits|variations)$/, images],
    [/^POST .*\/audio\/(?:transcriptions|translations)$/, transcriptions],
    [/^POST .*\/audio\/speech$/, speech],
    [/^GET .*\/videos\/[^/]+\/content$/, videoContent],
  ]),
};
