import { BedrockRuntimeClient, ConverseCommand, ConverseStreamCommand } from "@aws-sdk/client-bedrock-runtime";
import { FetchHttpHandler } from "@smithy/fetch-http-handler";
import type { TestGateway } from "../../../support/gateway.ts";
import { cutter } from "./chat.ts";
import { type Cutting, type Driver, recordingFetch, type Said, type Turn } from "./driver.ts";
import { frame, framesAsEvents, PADDING, writeFrames } from "./frames.ts";

export const MODEL = "eu.anthropic.claude-sonnet-4-5-20250929-v1:0";
const USAGE = { usage: { inputTokens: 7, outputTokens: 9, totalTokens: 16 }, metrics: { latencyMs: 3 } };

export const contentOf = ({ text, reasoning, calls = [] }: Said, turn = 0): any[] => [
  ...(reasoning
    ? [{ reasoningContent: { reasoningText: { text: reasoning, signature: "c2lnbmVkIGFuZCBzZWFsZWQ=" } } }]
    : []),
  ...(text ? [{ text }] : []),
  ...calls.map((call, index) => ({ toolUse: { toolUseId: `tooluse_${turn}_${index}`, ...call } })),
];

const stopReasonOf = (content: any[]) => (content.some(({ toolUse }) => toolUse) ? "tool_use" : "end_turn");

export const conversed = (content: any[]) => ({
  output: { message: { role: "assistant", content } },
  stopReason: stopReasonOf(content),
  ...USAGE,
});

function deltasOf({ text, toolUse, reasoningContent }: any, cut: (text: string) => string[]): object[] {
  if (text) return cut(text).map((piece) => ({ text: piece }));
  if (toolUse) return cut(JSON.stringify(toolUse.input)).map((input) => ({ toolUse: { input } }));
  const { text: thought, signature } = reasoningContent.reasoningText;
  return [...cut(thought).map((piece) => ({ text: piece })), { signature }].map((each) => ({ reasoningContent: each }));
}

/** Only a tool call has an event that starts it. */
export function converseEvents(content: any[], cutting: Cutting = {}): [string, object][] {
  const events: [string, object][] = [["messageStart", { role: "assistant" }]];
  for (const [contentBlockIndex, block] of content.entries()) {
    const start = { toolUse: { ...block.toolUse, input: undefined } };
    if (block.toolUse) events.push(["contentBlockStart", { contentBlockIndex, start }]);
    for (const delta of deltasOf(block, cutter(cutting)))
      events.push(["contentBlockDelta", { contentBlockIndex, delta }]);
    events.push(["contentBlockStop", { contentBlockIndex }]);
  }
  events.push(["messageStop", { stopReason: stopReasonOf(content) }], ["metadata", USAGE]);
  return events.slice(0, cutting.unfinished ? -3 : undefined);
}

export const converseFrames = (content: any[], cutting?: Cutting): Uint8Array[] =>
  converseEvents(content, cutting).map(([type, payload]) => frame(type, { ...payload, p: PADDING }));

function messagesOf(turns: Turn[]): any[] {
  return turns.flatMap((turn, index): object[] => {
    if (turn.role === "system") return [];
    if (turn.role === "assistant") return [{ role: "assistant", content: contentOf(turn, index) }];
    if (turn.role === "user") return [{ role: "user", content: [{ text: turn.text }] }];
    const content = [turn.text.startsWith("{") ? { json: JSON.parse(turn.text) } : { text: turn.text }];
    return [{ role: "user", content: [{ toolResult: { toolUseId: `tooluse_${index - 1}_0`, content } }] }];
  });
}

/** It signs with SigV4, as boto3 does, and gives the Weir key as its access key id. */
export function bedrockClient(
  gateway: TestGateway,
  key: string,
  { headers = {}, fetch = globalThis.fetch, upstream = "bedrock" } = {},
) {
  const client = new BedrockRuntimeClient({
    endpoint: `${gateway.url}/${upstream}`,
    region: "eu-central-1",
    credentials: { accessKeyId: key, secretAccessKey: "unused" },
    authSchemePreference: ["sigv4"],
    defaultsMode: "standard",
    maxAttempts: 1,
    requestHandler: new FetchHttpHandler({ customFetch: fetch }),
  });
  client.middlewareStack.add(
    (next) => (args: any) => {
      Object.assign(args.request.headers, headers);
      return next(args);
    },
    { step: "build" },
  );
  return client;
}

/** Puts a stream together as the frameworks do. */
export async function gather(stream: any, onCall = () => {}): Promise<{ content: any[]; stopReason: string }> {
  const content: any[] = [];
  let stopReason = "";
  for await (const { contentBlockStart, contentBlockDelta, contentBlockStop, messageStop } of stream) {
    const index = (contentBlockStart ?? contentBlockDelta ?? contentBlockStop)?.contentBlockIndex;
    const { text, toolUse, reasoningContent } = contentBlockDelta?.delta ?? {};
    if (contentBlockStart) content[index] = { toolUse: { ...contentBlockStart.start.toolUse, input: "" } };
    if (text !== undefined) content[index] = { text: (content[index]?.text ?? "") + text };
    if (toolUse) content[index].toolUse.input += toolUse.input;
    if (reasoningContent) {
      const before = content[index]?.reasoningContent.reasoningText;
      const reasoningText = {
        ...before,
        ...reasoningContent,
        text: (before?.text ?? "") + (reasoningContent.text ?? ""),
      };
      content[index] = { reasoningContent: { reasoningText } };
    }
    if (contentBlockStop && content[index]?.toolUse) {
      content[index].toolUse.input = JSON.parse(content[index].toolUse.input);
      onCall();
    }
    stopReason = messageStop?.stopReason ?? stopReason;
  }
  return { content: content.filter(Boolean), stopReason };
}

export const converse: Driver = {
  name: "Bedrock Converse",
  upstream: "bedrock",
  decode: framesAsEvents,

  mock: (script, cutting) => async (received, response) => {
    const content = contentOf(await script(received));
    if (!received.url.endsWith("-stream")) return conversed(content);
    return writeFrames(response, converseFrames(content, cutting), cutting?.bytes);
  },

  async ask(gateway, tenant, turns, { stream, headers, key = tenant.key, tool, output, onCall } = {}) {
    const { seen, fetch } = recordingFetch(framesAsEvents);
    const client = bedrockClient(gateway, key, { headers, fetch });
    const request: any = {
      modelId: MODEL,
      system: turns.flatMap(({ role, text }) => (role === "system" ? [{ text }] : [])),
      messages: messagesOf(turns),
      toolConfig: tool && { tools: [{ toolSpec: { name: "act", strict: true, inputSchema: { json: tool } } }] },
      outputConfig: output && {
        textFormat: { type: "json_schema", structure: { jsonSchema: { schema: JSON.stringify(output) } } },
      },
    };
    const reply: any = await client
      .send((stream ? new ConverseStreamCommand(request) : new ConverseCommand(request)) as any)
      .catch((error) => Promise.reject(Object.assign(error, { status: error.$metadata?.httpStatusCode })));
    const { content, stopReason } = stream ? await gather(reply.stream, onCall) : { ...reply, ...reply.output.message };
    return {
      text: content.map(({ text }: any) => text ?? "").join(""),
      reasoning: content.map(({ reasoningContent }: any) => reasoningContent?.reasoningText.text ?? "").join(""),
      calls: content.flatMap(({ toolUse }: any) => (toolUse ? [{ name: toolUse.name, input: toolUse.input }] : [])),
      filtered: stopReason === "content_filtered",
      raw: await seen.raw,
      headers: seen.headers,
    };
  },

  schemas: ({ json }) => ({
    tool: json.toolConfig?.tools[0].toolSpec.inputSchema.json,
    output: json.outputConfig && JSON.parse(json.outputConfig.textFormat.structure.jsonSchema.schema),
  }),

  history: ({ json }) =>
    [json.system[0] ?? "", ...json.messages.flatMap(({ content }: any) => content)].map((block) =>
      JSON.stringify(block),
    ),
};
