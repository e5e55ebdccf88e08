import { sse, writeEvents } from "../../../support/upstream.ts";
import { cutter } from "./chat.ts";
import { type Cutting, type Driver, recordingFetch, type Said, type Turn } from "./driver.ts";
import { geminiClient } from "./gemini.ts";

const textOf = (text: string) => ({ type: "text", text });
const USAGE = { total_input_tokens: 7, total_output_tokens: 5, total_thought_tokens: 4 };

export const stepsOf = ({ text, reasoning, calls = [] }: Said, turn = 0): any[] => [
  ...(reasoning ? [{ type: "thought", summary: [textOf(reasoning)], signature: "c2lnbmVkIGFuZCBzZWFsZWQ=" }] : []),
  ...(text ? [{ type: "model_output", content: [textOf(text)] }] : []),
  ...calls.map(({ name, input }, index) => ({
    type: "function_call",
    id: `call_${turn}_${index}`,
    name,
    arguments: input,
  })),
];

export const interactionOf = (steps?: any[], id = "v1_ChdNb2Nr") => ({
  id,
  model: "mock",
  status: "completed",
  steps,
  usage: USAGE,
});

function streamed(step: any, cut: (text: string) => string[]): [start: object, deltas: object[]] {
  const { type, content, summary, signature } = step;
  if (type === "function_call") {
    const pieces = cut(JSON.stringify(step.arguments));
    return [{ ...step, arguments: {} }, pieces.map((piece) => ({ type: "arguments_delta", arguments: piece }))];
  }
  if (type === "thought") {
    const deltas = cut(summary[0].text).map((piece) => ({ type: "thought_summary", content: textOf(piece) }));
    return [{ type }, [...deltas, { type: "thought_signature", signature }]];
  }
  const [{ text, annotations }] = content;
  return [
    { type },
    [...(annotations ? [{ type: "text_annotation_delta", annotations }] : []), ...cut(text).map(textOf)],
  ];
}

export function interactionEvents(steps: any[], cutting: Cutting = {}, id?: string): string[] {
  const interaction = interactionOf(undefined, id);
  const events = [
    { event_type: "interaction.created", interaction: { id: interaction.id, status: "in_progress" } },
    ...steps.flatMap((whole, index) => {
      const [step, deltas] = streamed(whole, cutter(cutting));
      return [
        { event_type: "step.start", index, step },
        ...deltas.map((delta) => ({ event_type: "step.delta", index, delta })),
        { event_type: "step.stop", index },
      ];
    }),
    { event_type: "interaction.completed", interaction },
  ].map((event) => sse(event, event.event_type));
  return cutting.unfinished ? events.slice(0, -2) : [...events, sse("[DONE]", "done")];
}

function inputOf(turns: Turn[]): any[] {
  return turns.flatMap((turn, index): object[] => {
    if (turn.role === "system") return [];
    if (turn.role === "assistant") return stepsOf(turn, index);
    if (turn.role === "user") return [{ type: "user_input", content: [textOf(turn.text)] }];
    const result = turn.text.startsWith("{") ? JSON.parse(turn.text) : turn.text;
    return [{ type: "function_result", call_id: `call_${index - 1}_0`, result }];
  });
}

/** The SDK hands on every event, errors too, and leaves it to its caller to put the steps together. */
export async function gather(events: any, onCall = () => {}): Promise<{ steps: any[]; status: string }> {
  const [steps, texts]: any[][] = [[], []];
  let status = "";
  for await (const { event_type, index, step, delta = {}, error, interaction } of events) {
    if (error) throw new Error(error.message);
    status = interaction?.status ?? status;
    if (step) steps[index] = step;
    texts[index] = (texts[index] ?? "") + (delta.text ?? delta.content?.text ?? delta.arguments ?? "");
    if (delta.signature || delta.annotations) Object.assign(steps[index], { ...delta, type: steps[index].type });
    if (event_type !== "step.stop") continue;
    const done = steps[index];
    if (done.type === "function_call") onCall();
    if (done.type === "function_call") done.arguments = JSON.parse(texts[index]);
    else
      done[done.type === "thought" ? "summary" : "content"] = [
        { ...textOf(texts[index]), annotations: done.annotations },
      ];
  }
  return { steps, status };
}

export const interactions: Driver = {
  name: "Gemini Interactions",
  upstream: "gemini",

  mock: (script, cutting) => async (received, response) => {
    const steps = stepsOf(await script(received));
    if (!received.json.stream) return interactionOf(steps);
    return writeEvents(response, interactionEvents(steps, cutting), cutting?.bytes);
  },

  async ask(gateway, tenant, turns, { stream, headers, key = tenant.key, tool, output, onCall } = {}) {
    const { seen, fetch } = recordingFetch();
    const request: any = {
      model: "mock",
      stream,
      store: false,
      system_instruction: turns.find(({ role }) => role === "system")?.text,
      input: inputOf(turns),
      tools: tool && [{ type: "function", name: "act", parameters: tool }],
      response_format: output && { type: "text", mime_type: "application/json", schema: output },
    };
    const reply: any = await geminiClient(gateway, key, { headers, fetch }).interactions.create(request, {
      maxRetries: 0,
    });
    const { steps, status } = stream ? await gather(reply, onCall) : reply;
    const joined = (key: string) =>
      steps
        .flatMap((step: any) => step[key] ?? [])
        .map(({ text }: any) => text)
        .join("");
    return {
      text: joined("content"),
      reasoning: joined("summary"),
      calls: steps.flatMap(({ name, arguments: input }: any) => (name ? [{ name, input }] : [])),
      filtered: status === "incomplete",
      raw: await seen.raw,
      headers: seen.headers,
    };
  },

  schemas: ({ json }) => ({ tool: json.tools?.[0].parameters, output: json.response_format?.schema }),

  history: ({ json }) => [json.system_instruction ?? "", ...json.input].map((step) => JSON.stringify(step)),
};
