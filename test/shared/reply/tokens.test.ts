import { expect, it } from "vitest";
import { parseJson } from "../../../shared/base/json/parse.ts";
import { MODEL_PROTOCOLS } from "../../../shared/protocols/protocols.ts";
import { TokenCounter } from "../../../shared/reply/tokens.ts";

const counterOf = (protocol: string) => new TokenCounter(MODEL_PROTOCOLS[protocol].tokensIn);
const TOKENS = { input: 30, output: 7, cached: 20 };

it.each([
  [
    "openai",
    [
      { usage: null },
      { usage: { prompt_tokens: 30, completion_tokens: 7, prompt_tokens_details: { cached_tokens: 20 } } },
    ],
  ],
  [
    "openai",
    [{ response: { usage: { input_tokens: 30, output_tokens: 7, input_tokens_details: { cached_tokens: 20 } } } }],
  ],
  [
    "anthropic",
    [
      {
        message: {
          usage: { input_tokens: 4, cache_creation_input_tokens: 6, cache_read_input_tokens: 20, output_tokens: 1 },
        },
      },
      { delta: { text: '"usage": {"output_tokens": 99}' } },
      { usage: { output_tokens: 7 } },
    ],
  ],
  [
    "gemini",
    [
      { usageMetadata: { promptTokenCount: 30 } },
      { usageMetadata: { promptTokenCount: 30, candidatesTokenCount: 1 } },
      {
        usageMetadata: {
          promptTokenCount: 30,
          cachedContentTokenCount: 20,
          candidatesTokenCount: 5,
          thoughtsTokenCount: 2,
        },
      },
    ],
  ],
])("gives the tokens of a stream of %s one meaning", (protocol, events) => {
  const counter = counterOf(protocol);
  for (const event of events) counter.noteEvent(JSON.stringify(event));
  expect(counter.tokens).toEqual(TOKENS);
});

it("takes nothing but whole numbers for a count", () => {
  const counter = counterOf("openai");
  counter.noteReply(parseJson('{"usage": {"prompt_tokens": "ada@example.com", "completion_tokens": 1.5}}'));
  expect(counter.tokens).toEqual({});
});
