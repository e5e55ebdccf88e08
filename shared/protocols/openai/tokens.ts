import { countOf, type TokenReader } from "../../reply/tokens.ts";

/** Chat Completions and Responses name the same counts differently. */
export const tokensIn: TokenReader = (message) => {
  const usage = (message.get("response") ?? message).get("usage");
  if (usage?.kind !== "object") return undefined;
  return {
    input: countOf(usage.get("prompt_tokens") ?? usage.get("input_tokens")),
    output: countOf(usage.get("completion_tokens") ?? usage.get("output_tokens")),
    cached: countOf((usage.get("prompt_tokens_details") ?? usage.get("input_tokens_details"))?.get("cached_tokens")),
  };
};
