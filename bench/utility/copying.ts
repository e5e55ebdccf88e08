import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import type { ChatCompletion, ChatCompletionMessageFunctionToolCall as ToolCall } from "openai/resources";
import type { Runtime } from "../../test/support/runtime.ts";
import { MockUpstream } from "../../test/support/upstream.ts";
import { report } from "../figures.ts";
import { Alignment } from "./alignment.ts";
import { type Arm, throughWeir } from "./arms.ts";

interface Message {
  content: string | { text: string }[] | null;
  tool_calls?: ToolCall[];
}

const textsOf = ({ content, tool_calls = [] }: Message): string[] => [
  Array.isArray(content) ? content.map(({ text }) => text).join("\n") : (content ?? ""),
  ...tool_calls.map((call) => call.function.arguments),
];

/** Writes a call's arguments with each string copied from what was seen. `complete` is false if one cannot be. */
function copy(call: ToolCall, texts: Alignment[]): { complete: boolean; json: string } {
  let complete = true;
  const json = JSON.stringify(JSON.parse(call.function.arguments), (_, value) => {
    if (typeof value !== "string" || value === "") return value;
    const [shortest] = texts.flatMap((text) => text.copiesOf(value)).sort((a, b) => a.length - b.length);
    complete &&= shortest !== undefined;
    return shortest ?? "";
  });
  return { complete, json };
}

/** For each tool call of one conversation that can be copied without Weir, whether it can be through Weir. */
async function replay(arm: Arm, provider: MockUpstream, conversation: Message[], session: string): Promise<boolean[]> {
  const known = new Map<string, Alignment>();
  const align = (sent: string[], seen: string[]): Alignment[] =>
    sent.map((text, index) => {
      const key = JSON.stringify([text, seen[index]]);
      if (!known.has(key)) known.set(key, new Alignment(text, seen[index]));
      return known.get(key) as Alignment;
    });
  const results: boolean[] = [];
  for (const [turn, { tool_calls = [] }] of conversation.entries()) {
    const messages = conversation.slice(0, turn);
    const sent = messages.flatMap(textsOf);
    for (const call of tool_calls.filter((call) => copy(call, align(sent, sent)).complete)) {
      provider.received = [];
      provider.handler = ({ json }) => {
        const seen = json.messages.flatMap(textsOf);
        assert.equal(seen.length, sent.length, "Weir added or removed a message");
        const copied = { ...call, function: { ...call.function, arguments: copy(call, align(sent, seen)).json } };
        const message = { role: "assistant", content: null, tool_calls: [copied] };
        return { object: "chat.completion", choices: [{ index: 0, message, finish_reason: "tool_calls" }] };
      };
      const response = await arm.post(
        "/chat/completions",
        { model: "copier", messages },
        { "x-weir-session": session },
      );
      const text = await response.text();
      const reply: Partial<ChatCompletion> = response.ok ? JSON.parse(text) : {};
      const delivered = (reply.choices?.[0].message.tool_calls?.[0] as ToolCall | undefined)?.function.arguments;
      const right = isDeepStrictEqual(JSON.parse(delivered ?? "null"), JSON.parse(call.function.arguments));
      if (!right && process.env.UTILITY_VERBOSE) {
        console.log(`    ${session}: ${call.function.arguments} -> ${delivered ?? text}`);
      }
      results.push(right);
    }
  }
  return results;
}

/** Plays a model that can only copy, through recorded conversations. No real model is needed. */
export async function measureCopying(weir: Runtime, file: string): Promise<void> {
  const rows = readFileSync(file, "utf8").trim().split("\n");
  const conversations = rows.map((row): Message[] => JSON.parse(row).messages);
  const provider = await MockUpstream.start();
  try {
    const arm = (await throughWeir(weir, "default", provider.url)) as Arm;
    const results: boolean[] = [];
    for (const [index, conversation] of conversations.entries()) {
      results.push(...(await replay(arm, provider, conversation, `conversation ${index}`)));
    }
    const right = results.filter(Boolean).length;
    const recorded = conversations.flat().flatMap(({ tool_calls = [] }) => tool_calls).length;
    const detail = `${right} against ${results.length}, of ${recorded}`;
    report("tool calls made by copying, of direct", (100 * right) / results.length, "%", detail, { atLeast: 99 });
  } finally {
    await provider.close();
  }
}
