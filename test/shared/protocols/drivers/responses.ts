import OpenAI from "openai";
import type { TestGateway } from "../../../support/gateway.ts";
import { writeEvents } from "../../../support/upstream.ts";
import { typed } from "./anthropic.ts";
import { cutter } from "./chat.ts";
import { type Cutting, type Driver, recordingFetch, type Said, type Turn } from "./driver.ts";

const functionCalls = (calls: Said["calls"] = [], turn = 0) =>
  calls.map(({ name, input }, index) => ({
    type: "function_call",
    id: `fc_${turn}_${index}`,
    call_id: `call_${turn}_${index}`,
    name,
    arguments: JSON.stringify(input),
  }));

export const messageItem = (text: string, more: object = {}) => ({
  type: "message",
  id: "msg_1",
  role: "assistant",
  status: "completed",
  content: [{ type: "output_text", text, annotations: [], ...more }],
});

export const outputOf = ({ text, reasoning, calls }: Said): any[] => [
  ...(reasoning
    ? [
        {
          type: "reasoning",
          id: "rs_1",
          summary: [{ type: "summary_text", text: reasoning }],
          encrypted_content: "c2lnbmVkIGFuZCBzZWFsZWQ=",
        },
      ]
    : []),
  ...(text ? [messageItem(text)] : []),
  ...functionCalls(calls),
];

export const responseOf = (output: any[], more: object = {}) => ({
  id: "resp_1",
  object: "response",
  created_at: 1,
  model: "mock",
  status: "completed",
  incomplete_details: null,
  output,
  usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 },
  ...more,
});

function streamed(item: any, cut: (text: string) => string[]): [start: object, events: object[]] {
  const text = (name: string, field: string, whole: string, at: object = {}, annotations: object[] = []) => [
    ...cut(whole).map((delta) => ({ type: `response.${name}.delta`, ...at, delta })),
    ...annotations.map((annotation, annotation_index) => {
      return { type: "response.output_text.annotation.added", ...at, annotation_index, annotation };
    }),
    { type: `response.${name}.done`, ...at, [field]: whole },
  ];
  const parts = (all: any[], event: string, name: string, position: string) =>
    all.flatMap((part, index) => [
      { type: `response.${event}.added`, [position]: index, part: { type: part.type, text: "", annotations: [] } },
      ...text(name, "text", part.text, { [position]: index }, part.annotations),
      { type: `response.${event}.done`, [position]: index, part },
    ]);
  switch (item.type) {
    case "message":
      return [{ ...item, content: [] }, parts(item.content, "content_part", "output_text", "content_index")];
    case "reasoning":
      return [
        { ...item, summary: [] },
        parts(item.summary, "reasoning_summary_part", "reasoning_summary_text", "summary_index"),
      ];
    case "function_call":
      return [{ ...item, arguments: "" }, text("function_call_arguments", "arguments", item.arguments)];
    case "custom_tool_call":
      return [{ ...item, input: "" }, text("custom_tool_call_input", "input", item.input)];
    default:
      return [item, []];
  }
}

export function responseEvents(response: any, cutting: Cutting = {}): string[] {
  const events = [
    { type: "response.created", response: { ...response, status: "in_progress", output: [] } },
    ...response.output.flatMap((item: any, output_index: number) => {
      const [start, middle] = streamed(item, cutter(cutting));
      return [
        { type: "response.output_item.added", output_index, item: start },
        ...middle.map((event) => ({ ...event, item_id: item.id, output_index })),
        { type: "response.output_item.done", output_index, item },
      ];
    }),
    { type: "response.completed", response },
  ];
  return events
    .slice(0, cutting.unfinished ? -4 : undefined)
    .map((event, sequence_number) => typed({ ...event, sequence_number }));
}

const inputOf = (turns: Turn[]): any[] =>
  turns.flatMap((turn, index): object[] => {
    if (turn.role === "tool")
      return [{ type: "function_call_output", call_id: `call_${index - 1}_0`, output: turn.text }];
    if (turn.role !== "assistant") return [{ role: turn.role, content: turn.text }];
    return [...outputOf({ text: turn.text }), ...functionCalls(turn.calls, index)];
  });

export const openAiClient = (gateway: TestGateway, apiKey: string, options: object = {}) =>
  new OpenAI({ baseURL: `${gateway.url}/openai/v1`, apiKey, maxRetries: 0, ...options });

export const responses: Driver = {
  name: "OpenAI Responses",
  upstream: "openai",

  mock: (script, cutting) => async (received, response) => {
    const whole = responseOf(outputOf(await script(received)));
    return received.json.stream ? writeEvents(response, responseEvents(whole, cutting), cutting?.bytes) : whole;
  },

  async ask(gateway, tenant, turns, { stream, headers, key = tenant.key, tool, output, onCall = () => {} } = {}) {
    const { seen, fetch } = recordingFetch();
    const client = openAiClient(gateway, key, { defaultHeaders: headers, fetch });
    const request = {
      model: "mock",
      store: false,
      input: inputOf(turns),
      tools: tool && [{ type: "function", name: "act", strict: true, parameters: tool }],
      text: output && { format: { type: "json_schema", name: "answer", strict: true, schema: output } },
    };
    let deltas = "";
    const reply: any = await (stream
      ? client.responses
          .stream(request)
          .on("response.function_call_arguments.done", onCall)
          .on("response.output_item.done", ({ item }) => item.type === "function_call" && onCall())
          .on("response.output_text.delta", ({ delta }) => {
            deltas += delta;
          })
          .finalResponse()
      : client.responses.create(request));
    const ofType = (wanted: string): any[] => reply.output.filter(({ type }: any) => type === wanted);
    const joined = (parts: any[]) => parts.map(({ text }) => text).join("");
    const text = joined(ofType("message").flatMap(({ content }) => content));
    if (stream && deltas !== text) throw new Error("The deltas do not add up to the final text.");
    return {
      text,
      reasoning: joined(ofType("reasoning").flatMap(({ summary }) => summary)),
      calls: ofType("function_call").map((call) => ({ name: call.name, input: JSON.parse(call.arguments) })),
      filtered: reply.incomplete_details?.reason === "content_filter",
      raw: await seen.raw,
      headers: seen.headers,
    };
  },

  schemas: ({ json }) => ({ tool: json.tools?.[0].parameters, output: json.text?.format.schema }),

  history: ({ json }) => json.input.map((item: unknown) => JSON.stringify(item)),
};
