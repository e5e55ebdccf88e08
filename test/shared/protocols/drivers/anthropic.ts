import Anthropic from "@anthropic-ai/sdk";
import type { TestGateway } from "../../../support/gateway.ts";
import { sse, writeEvents } from "../../../support/upstream.ts";
import { cutter } from "./chat.ts";
import { type Cutting, type Driver, recordingFetch, type Said, type Turn } from "./driver.ts";

export const typed = (event: any): string => sse(event, event.type);

const toolUses = (calls: Said["calls"] = [], turn = 0) =>
  calls.map((call, index) => ({ type: "tool_use", id: `toolu_${turn}_${index}`, ...call }));

export const blocksOf = ({ text, reasoning, calls }: Said): any[] => [
  ...(reasoning ? [{ type: "thinking", thinking: reasoning, signature: "c2lnbmVkIGFuZCBzZWFsZWQ=" }] : []),
  ...(text ? [{ type: "text", text }] : []),
  ...toolUses(calls),
];

export const messageOf = (content: any[]) => ({
  id: "msg_1",
  type: "message",
  role: "assistant",
  model: "mock",
  content,
  stop_reason: content.some(({ type }) => type === "tool_use") ? "tool_use" : "end_turn",
  stop_sequence: null,
  usage: { input_tokens: 1, output_tokens: 1 },
});

function streamed(block: any, cut: (text: string) => string[]): [start: object, deltas: object[]] {
  if (block.type === "text") {
    const citations = (block.citations ?? []).map((citation: object) => ({ type: "citations_delta", citation }));
    return [
      { type: "text", text: "" },
      [...citations, ...cut(block.text).map((text) => ({ type: "text_delta", text }))],
    ];
  }
  if (block.type === "thinking") {
    const deltas = cut(block.thinking).map((thinking) => ({ type: "thinking_delta", thinking }));
    const signed = { type: "signature_delta", signature: block.signature };
    return [{ type: "thinking", thinking: "", signature: "" }, [...deltas, signed]];
  }
  if (!block.input) return [block, []];
  const pieces = cut(JSON.stringify(block.input));
  return [{ ...block, input: {} }, pieces.map((partial_json) => ({ type: "input_json_delta", partial_json }))];
}

export function messageEvents(content: any[], cutting: Cutting = {}): string[] {
  const message = messageOf(content);
  const events = [
    { type: "message_start", message: { ...message, content: [], stop_reason: null } },
    { type: "ping" },
    ...content.flatMap((block, index) => {
      const [content_block, deltas] = streamed(block, cutter(cutting));
      return [
        { type: "content_block_start", index, content_block },
        ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
        { type: "content_block_stop", index },
      ];
    }),
    { type: "message_delta", delta: { stop_reason: message.stop_reason }, usage: { output_tokens: 9 } },
    { type: "message_stop" },
  ];
  return events.slice(0, cutting.unfinished ? -3 : undefined).map(typed);
}

function requestOf(turns: Turn[]): any {
  const messages = turns.flatMap((turn, index): object[] => {
    if (turn.role === "system") return [];
    if (turn.role === "assistant") {
      return [{ role: "assistant", content: [...blocksOf({ text: turn.text }), ...toolUses(turn.calls, index)] }];
    }
    const result = { type: "tool_result", tool_use_id: `toolu_${index - 1}_0`, content: turn.text };
    return [{ role: "user", content: turn.role === "tool" ? [result] : turn.text }];
  });
  return { model: "mock", max_tokens: 100, system: turns.find(({ role }) => role === "system")?.text, messages };
}

export const anthropicClient = (gateway: TestGateway, apiKey: string, options: object = {}) =>
  new Anthropic({ baseURL: `${gateway.url}/anthropic`, apiKey, maxRetries: 0, ...options });

/** Claude's clients differ only in how they are made. */
export const claudeDriver = (
  name: string,
  upstream: string,
  clientOf: (gateway: TestGateway, key: string, options: object) => any,
): Driver => ({
  name,
  upstream,

  mock: (script, cutting) => async (received, response) => {
    const content = blocksOf(await script(received));
    if (!received.json.stream) return messageOf(content);
    return writeEvents(response, messageEvents(content, cutting), cutting?.bytes);
  },

  async ask(gateway, tenant, turns, { stream, headers, key = tenant.key, tool, output, onCall = () => {} } = {}) {
    const { seen, fetch } = recordingFetch(this.decode);
    const { messages } = clientOf(gateway, key, { defaultHeaders: headers, fetch });
    const request = {
      ...requestOf(turns),
      tools: tool && [{ name: "act", strict: true, input_schema: tool }],
      output_config: output && { format: { type: "json_schema", schema: output } },
    };
    const reply: any = await (stream
      ? messages
          .stream(request)
          .on("contentBlock", ({ type }: any) => type === "tool_use" && onCall())
          .finalMessage()
      : messages.create(request));
    const ofType = (wanted: string): any[] => reply.content.filter(({ type }: any) => type === wanted);
    const joined = (type: string) => ofType(type).reduce((text, block) => text + block[type], "");
    return {
      text: joined("text"),
      reasoning: joined("thinking"),
      calls: ofType("tool_use").map(({ name, input }) => ({ name, input })),
      filtered: reply.stop_reason === "refusal",
      raw: await seen.raw,
      headers: seen.headers,
    };
  },

  schemas: ({ json }) => ({ tool: json.tools?.[0].input_schema, output: json.output_config?.format.schema }),

  history: ({ json }) => [json.system ?? "", ...json.messages].map((message) => JSON.stringify(message)),
});

export const anthropic = claudeDriver("Anthropic Messages", "anthropic", anthropicClient);
