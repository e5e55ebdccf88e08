import { messages, countTokens as messagesTokens } from "../anthropic/anthropic.ts";
import { chat } from "../openai/chat.ts";
import { rerank } from "../openai/rerank.ts";
import type { ModelProtocol } from "../protocol.ts";
import { bypass, routesOf } from "../routes.ts";
import { converse, converseStream } from "./converse.ts";
import { countTokens } from "./count-tokens.ts";
import { BEDROCK_ERRORS } from "./errors.ts";
import { invoke, invokeStream, startAsyncInvoke } from "./invoke.ts";
import { simpleAnswer, simpleRequest } from "./simple-call.ts";

export const bedrock: ModelProtocol = {
  credentialHeader: () => "authorization",
  ...BEDROCK_ERRORS,
  simpleRequest,
  simpleAnswer,
  operationFor: routesOf([
    [/^POST .*\/converse$/, converse],
    [/^POST .*\/converse-stream$/, converseStream],
    [/^POST (.*)\/invoke$/, invoke],
    [/^POST (.*)\/invoke-with-response-stream$/, invokeStream],
    [/^POST .*\/async-invoke$/, startAsyncInvoke],
    [/^POST (.*)\/count-tokens$/, countTokens],
    [/^POST .*\/rerank$/, rerank],
    [/^POST .*\/chat\/completions$/, chat],
    [/^POST .*\/v1\/messages$/, messages],
    [/^POST .*\/v1\/messages\/count_tokens$/, messagesTokens],
    [/^POST .*\/model-invocation-job$/, bypass("A batch job reads from S3. Make each call with Converse.")],
  ]),
};
