import { blocksOf, messageEvents, messageOf } from "../shared/protocols/drivers/anthropic.ts";
import { chunks, completion } from "../shared/protocols/drivers/chat.ts";
import { generated, generatedChunks, STOP } from "../shared/protocols/drivers/gemini.ts";
import { outputOf, responseEvents, responseOf } from "../shared/protocols/drivers/responses.ts";
import { CHAT, conversation } from "../support/chat.ts";
import { sse } from "../support/upstream.ts";
import { evidenceOf, LAST_WORDS, nameOf } from "./planted.ts";

/** One way through the gateway, as its client and its upstream speak it. */
export interface Route {
  name: string;
  kind: "model" | "vectors" | "tool" | "filter" | "evidence";
  path: string;
  request(texts: string[], call: number): object;
  /** The upstream's answer: JSON, or the events of a stream. */
  answer(text: string, call: number): object | string[];
  /** The text in a whole reply, or in one event. */
  textOf(json: any): string | undefined;
  /** What tells a client that the stream is complete. Whole replies have none. */
  ending?: RegExp;
}

const cutting = { cut: 11 };
const streamed = (whole: Route, differences: Partial<Route>): Route[] => [
  whole,
  {
    ...whole,
    name: `${whole.name} stream`,
    request: (texts, call) => ({ ...whole.request(texts, call), stream: true }),
    ...differences,
  },
];

const responseFor = (text: string, call: number) => responseOf(outputOf({ text }), { id: `resp_${call}` });
const contents = (texts: string[]) => ({ contents: texts.map((text) => ({ role: "user", parts: [{ text }] })) });
const toolCall = ([note]: string[]) => ({
  jsonrpc: "2.0",
  id: 1,
  method: "tools/call",
  params: { name: "save", arguments: { note } },
});
const toolResult = (text: string) => ({ jsonrpc: "2.0", id: 1, result: { content: [{ type: "text", text }] } });
const filter = (sink: string): Route => ({
  name: `filter ${sink}`,
  kind: "filter",
  path: "/_weir/v1/filter",
  request: ([value]) => ({ sink, value }),
  answer: () => ({}),
  textOf: (json) => json.value,
});

export const ROUTES: Route[] = [
  ...streamed(
    {
      name: "chat",
      kind: "model",
      path: CHAT,
      request: (texts) => conversation(...texts),
      answer: (text) => completion({ text }),
      textOf: (json) => (json.choices?.[0]?.message ?? json.choices?.[0]?.delta)?.content,
    },
    { answer: (text) => chunks({ text }, cutting), ending: /\[DONE\]|"finish_reason":"/ },
  ),
  ...streamed(
    {
      name: "responses",
      kind: "model",
      path: "/openai/v1/responses",
      request: (texts, call) => ({ model: "mock", store: call % 10 === 0, input: conversation(...texts).messages }),
      answer: responseFor,
      textOf: (json) => json.output?.[0].content[0].text ?? json.delta,
    },
    { answer: (text, call) => responseEvents(responseFor(text, call), cutting), ending: /response\.completed/ },
  ),
  ...streamed(
    {
      name: "anthropic",
      kind: "model",
      path: "/anthropic/v1/messages",
      request: (texts) => ({ ...conversation(...texts), max_tokens: 100 }),
      answer: (text) => messageOf(blocksOf({ text })),
      textOf: (json) => (json.content?.[0] ?? json.delta)?.text,
    },
    { answer: (text) => messageEvents(blocksOf({ text }), cutting), ending: /message_stop|"stop_reason":"/ },
  ),
  ...streamed(
    {
      name: "gemini",
      kind: "model",
      path: "/gemini/v1beta/models/mock:generateContent",
      request: contents,
      answer: (text) => generated([{ text }], STOP),
      textOf: (json) => json.candidates?.[0].content?.parts?.map(({ text }: any) => text).join(""),
    },
    {
      path: "/gemini/v1beta/models/mock:streamGenerateContent?alt=sse",
      request: contents,
      answer: (text) => generatedChunks({ text }, cutting).map((chunk) => sse(chunk)),
      ending: /"finishReason":"STOP"/,
    },
  ),
  ...streamed(
    {
      name: "http",
      kind: "tool",
      path: "/crm/notes",
      request: ([note]) => ({ note }),
      answer: (text) => ({ text }),
      textOf: (json) => json.text,
    },
    { answer: (text) => [sse({ text }), sse({ last: true })], ending: /"last":true/ },
  ),
  ...streamed(
    {
      name: "mcp",
      kind: "tool",
      path: "/desk",
      request: toolCall,
      answer: toolResult,
      textOf: (json) => json.result?.content[0].text,
    },
    { request: toolCall, answer: (text) => [sse(toolResult(text), "message")], ending: /"result":/ },
  ),
  {
    name: "embeddings",
    kind: "vectors",
    path: "/openai/v1/embeddings",
    request: (input) => ({ model: "mock", input }),
    answer: () => ({
      object: "list",
      model: "mock",
      data: [{ object: "embedding", index: 0, embedding: [0.5, 0.25] }],
    }),
    textOf: (json) => (json.data?.[0].embedding.length === 2 ? LAST_WORDS : undefined),
  },
  filter("log"),
  filter("memory"),
];

export const EVIDENCE: Route = {
  name: "evidence",
  kind: "evidence",
  path: "/_weir/v1/sessions/{session}/evidence",
  request: (_, call) => ({
    id: `piece-${call}`,
    content: evidenceOf(call),
    subject: nameOf("subject", -1),
    purpose: "treatment",
  }),
  answer: () => ({}),
  textOf: (json) => (json.matchable ? LAST_WORDS : undefined),
};
