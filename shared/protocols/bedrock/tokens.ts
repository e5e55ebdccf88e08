import { countOf, type TokenReader } from "../../reply/tokens.ts";

/** `inputTokens` leaves out what was read from the cache or written to it. Nova's own form has other names for those. */
export const converseTokensIn: TokenReader = (message) => {
  const usage = (message.get("metadata") ?? message).get("usage");
  if (usage?.kind !== "object") return undefined;
  const [cached, written] = ["cacheRead", "cacheWrite"].map(
    (kind) => usage.get(`${kind}InputTokens`) ?? usage.get(`${kind}InputTokenCount`),
  );
  return {
    input: countOf(usage.get("inputTokens"), cached, written),
    output: countOf(usage.get("outputTokens")),
    cached: countOf(cached),
  };
};

export const METRICS = "amazon-bedrock-invocationMetrics";

/** Bedrock counts in a stream's last chunk. In a whole reply only Llama and Titan do. */
export const promptTokensIn: TokenReader = (message) => {
  const metrics = message.get(METRICS);
  const results = message.get("results")?.children ?? [];
  const input = countOf(
    metrics?.get("inputTokenCount") ?? message.get("prompt_token_count") ?? message.get("inputTextTokenCount"),
  );
  const output = metrics
    ? countOf(metrics.get("outputTokenCount"))
    : countOf(message.get("generation_token_count"), ...results.map((result) => result.get("tokenCount")));
  return input === undefined ? undefined : { input, output };
};
