import { countOf, type TokenReader } from "../../reply/tokens.ts";

export const tokensIn: TokenReader = (message) => {
  const usage = (message.get("response") ?? message).get("usageMetadata");
  if (usage?.kind !== "object") return undefined;
  return {
    input: countOf(usage.get("promptTokenCount"), usage.get("toolUsePromptTokenCount")),
    output: countOf(usage.get("candidatesTokenCount"), usage.get("thoughtsTokenCount")),
    cached: countOf(usage.get("cachedContentTokenCount")),
  };
};
