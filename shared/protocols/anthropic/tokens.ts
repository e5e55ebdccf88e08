import { countOf, type TokenReader } from "../../reply/tokens.ts";

/** `input_tokens` leaves out what was read from the cache or written to it. */
export const tokensIn: TokenReader = (message) => {
  const usage = (message.get("message") ?? message).get("usage");
  if (usage?.kind !== "object") return undefined;
  const cached = usage.get("cache_read_input_tokens");
  return {
    input: countOf(usage.get("input_tokens"), usage.get("cache_creation_input_tokens"), cached),
    output: countOf(usage.get("output_tokens")),
    cached: countOf(cached),
  };
};
