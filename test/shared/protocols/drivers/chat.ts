import OpenAI from "openai";
import { pieces, sse, writeEvents } from "../../../support/upstream.ts";
import { type Cutting, type Driver, recordingFetch, type Said, type Turn } from "./driver.ts";

const ENVELOPE = { id: "chatcmpl-1", created: 1, model: "mock" };

export const chunk = (delta: object, finish_reason: string | null = null, more: object = {}): string =>
  sse({ ...ENVELOPE, object: "chat.completion.chunk", choices: [{ index: 0, delta, finish_reason, ...more }] });

export const cutter = ({ cut = 3 }: Cutting) => (typeof cut === "number" ? (text: string) => pieces(text, cut) : cut);

const toolCalls = (calls: Said["calls"], turn: number) =>
  calls?.map(({ name, input }, index) => ({
    id: `call_${turn}_${index}`,
    type: "function",
    function: { name, arguments: JSON.stringify(input) },
  }));

const finishOf = (said: Said) => (said.calls?.length ? "tool_calls" : "stop");

export function completion(said: Said) {
  const message = {
    role: "assistant",
    content: said.text ?? null,
    reasoning_content: said.reasoning,
    tool_calls: toolCalls(said.calls, 0),
  };
  return { ...ENVELOPE, object: "chat.completion", choices: [{ index: 0, message, finish_reason: finishOf(said) }] };
}

export function chunks(said: Said, cutting: Cutting = {}): string[] {
  const cut = cutter(cutting);
  const calls = (toolCalls(said.calls, 0) ?? []).map(({ function: { name, arguments: input }, ...call }, index) => [
    chunk({ tool_calls: [{ index, ...call, function: { name, arguments: "" } }] }),
    ...cut(input).map((piece) => chunk({ tool_calls: [{ index, function: { arguments: piece } }] })),
  ]);
  // Parallel calls take turns.
  const interleaved = Array.from({ length: Math.max(0, ...calls.map((call) => call.length)) }, (_, at) =>
    calls.map((call) => call[at] ?? ""),
  );
  return [
    chunk({ role: "assistant", content: "" }),
    ...cut(said.reasoning ?? "").map((piece) => chunk({ reasoning_content: piece })),
    ...cut(said.text ?? "").map((piece) => chunk({ content: piece })),
    ...interleaved.flat(),
    ...(cutting.unfinished
      ? []
      : [chunk({}, finishOf(said)), sse({ ...ENVELOPE, choices: [], usage: { total_tokens: 9 } }), sse("[DONE]")]),
  ];
}

export const messagesOf = (turns: Turn[]): any[] =>
  turns.map((turn, index) => {
    if (turn.role === "tool") return { role: "tool", tool_call_id: `call_${index - 1}_0`, content: turn.text };
    if (turn.role !== "assistant") return { role: turn.role, content: turn.text };
    return { role: "assistant", content: turn.text ?? null, tool_calls: toolCalls(turn.calls, index) };
  });

export const chat: Driver = {
  name: "OpenAI Chat",
  upstream: "openai",

  mock: (script, cutting) => async (received, response) => {
    const said = await script(received);
    return received.json.stream ? writeEvents(response, chunks(said, cutting), cutting?.bytes) : completion(said);
  },

  async ask(gateway, tenant, turns, { stream, headers, key = tenant.key, tool, output, onCall = () => {} } = {}) {
    const { seen, fetch } = recordingFetch();
    const client = new OpenAI({
      baseURL: `${gateway.url}/openai/v1`,
      apiKey: key,
      defaultHeaders: headers,
      fetch,
      maxRetries: 0,
    });
    const request = {
      model: "mock",
      messages: messagesOf(turns),
      tools: tool && [{ type: "function", function: { name: "act", strict: true, parameters: tool } }],
      response_format: output && { type: "json_schema", json_schema: { name: "answer", strict: true, schema: output } },
    };
    let reasoning = "";
    const reply = stream
      ? await client.chat.completions
          .stream(request)
          .on("tool_calls.function.arguments.done", onCall)
          .on("chunk", ({ choices }) => {
            reasoning += (choices[0]?.delta as any)?.reasoning_content ?? "";
          })
          .finalChatCompletion()
      : await client.chat.completions.create(request);
    const { message, finish_reason }: any = reply.choices[0];
    return {
      text: message.content ?? "",
      reasoning: stream ? reasoning : (message.reasoning_content ?? ""),
      calls: (message.tool_calls ?? []).map((call: any) => ({
        name: call.function.name,
        input: JSON.parse(call.function.arguments),
      })),
      filtered: finish_reason === "content_filter",
      raw: await seen.raw,
      headers: seen.headers,
    };
  },

  schemas: ({ json }) => ({
    tool: json.tools?.[0].function.parameters,
    output: json.response_format?.json_schema.schema,
  }),

  history: ({ json }) => json.messages.map((message: unknown) => JSON.stringify(message)),
};
