import { unknownOperation } from "../generic.ts";
import type { ModelProtocol } from "../protocol.ts";
import { chat } from "./chat.ts";
import { openAiError } from "./errors.ts";

export const openai: ModelProtocol = {
  credentialHeader: (url, sent) =>
    sent.has("api-key") || /\.azure\.(com|us|cn)(?:[:/]|$)/.test(url) ? "api-key" : "authorization",
  error: openAiError,
  operationFor: (method, path) => (method === "POST" && /\/chat\/completions\/?$/.test(path) ? chat : unknownOperation),
};
