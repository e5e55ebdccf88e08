import { GoogleGenAI } from "@google/genai";
import type { TestGateway } from "../../../support/gateway.ts";
import { sse, writeEvents } from "../../../support/upstream.ts";
import { cutter } from "./chat.ts";
import { type Cutting, type Driver, recordingFetch, type Said, type Turn } from "./driver.ts";

export const generated = (parts: object[], more: object = {}) => ({
  candidates: [{ content: { role: "model", parts }, index: 0, ...more }],
  usageMetadata: {
    promptTokenCount: 1,
    totalTokenCount: 2,
    promptTokensDetails: [{ modality: "TEXT", tokenCount: 1 }],
  },
  modelVersion: "mock",
});

export const STOP = { finishReason: "STOP" };

export const partsOf = ({ text, reasoning, calls = [] }: Said, cut = (whole: string) => [whole]): object[] => [
  ...(reasoning ? cut(reasoning).map((piece) => ({ text: piece, thought: true })) : []),
  ...(text ? cut(text).map((piece) => ({ text: piece })) : []),
  ...calls.map(({ name, input }) => ({
    functionCall: { name, args: input },
    thoughtSignature: "c2lnbmVkIGFuZCBzZWFsZWQ=",
  })),
];

export const generatedChunks = (said: Said, cutting: Cutting = {}): object[] => [
  ...partsOf(said, cutter(cutting)).map((part) => generated([part])),
  ...(cutting.unfinished ? [] : [generated([{ text: "" }], STOP)]),
];

function contentsOf(turns: Turn[]): object[] {
  return turns.flatMap((turn, index): object[] => {
    if (turn.role === "system") return [];
    if (turn.role === "assistant") return [{ role: "model", parts: partsOf(turn) }];
    if (turn.role === "user") return [{ role: "user", parts: [{ text: turn.text }] }];
    const { name } = (turns[index - 1] as any).calls[0];
    const response = turn.text.startsWith("{") ? JSON.parse(turn.text) : { output: turn.text };
    return [{ role: "user", parts: [{ functionResponse: { name, response } }] }];
  });
}

export const geminiClient = (gateway: TestGateway, apiKey: string, options: object = {}) =>
  new GoogleGenAI({ apiKey, httpOptions: { baseUrl: `${gateway.url}/gemini`, ...options } });

export const gemini: Driver = {
  name: "Gemini",
  upstream: "gemini",

  mock: (script, cutting) => async (received, response) => {
    const said = await script(received);
    if (!received.url.includes(":stream")) return generated(partsOf(said), STOP);
    const events = generatedChunks(said, cutting).map((chunk) => sse(chunk));
    return writeEvents(response, events, cutting?.bytes);
  },

  async ask(gateway, tenant, turns, { stream, headers, key = tenant.key, tool, output, onCall = () => {} } = {}) {
    const { seen, fetch } = recordingFetch();
    const { models } = geminiClient(gateway, key, { headers, fetch });
    const config = {
      systemInstruction: turns.find(({ role }) => role === "system")?.text,
      tools: tool && [{ functionDeclarations: [{ name: "act", parametersJsonSchema: tool }] }],
      responseJsonSchema: output,
    };
    const request = { model: "mock", contents: contentsOf(turns), config };
    const candidates: any[] = [];
    for await (const chunk of stream
      ? await models.generateContentStream(request)
      : [models.generateContent(request)]) {
      candidates.push(chunk.candidates?.[0]);
      if (candidates.at(-1)?.content?.parts.some((part: any) => part.functionCall)) onCall();
    }
    const parts: any[] = candidates.flatMap((candidate) => candidate.content?.parts ?? []);
    const joined = (thought?: true) => parts.map((part) => (part.thought === thought && part.text) || "").join("");
    return {
      text: joined(),
      reasoning: joined(true),
      calls: parts.flatMap(({ functionCall: call }) => (call ? [{ name: call.name, input: call.args }] : [])),
      filtered: candidates.at(-1).finishReason === "SPII",
      raw: await seen.raw,
      headers: seen.headers,
    };
  },

  schemas: ({ json }) => ({
    tool: json.tools?.[0].functionDeclarations[0].parametersJsonSchema,
    output: json.generationConfig?.responseJsonSchema,
  }),

  history: ({ json }) => [json.systemInstruction ?? "", ...json.contents].map((content) => JSON.stringify(content)),
};
