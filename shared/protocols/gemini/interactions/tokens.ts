import { countOf, type TokenReader } from "../../../reply/tokens.ts";

export const tokensIn: TokenReader = (message) => {
  const usage = (message.get("interaction") ?? message).get("usage");
  if (usage?.kind !== "object") return undefined;
  return {
    input: countOf(usage.get("total_input_tokens"), usage.get("total_tool_use_tokens")),
    output: countOf(usage.get("total_output_tokens"), usage.get("total_thought_tokens")),
    cached: countOf(usage.get("total_cached_tokens")),
  };
};
