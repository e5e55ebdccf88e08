import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import OpenAI from "openai";
import { chunk } from "../test/shared/protocols/drivers/chat.ts";
import { TestGateway, type TestTenant } from "../test/support/gateway.ts";
import { pieces, sse, writeEvents } from "../test/support/upstream.ts";

export interface Message {
  role: string;
  content: string | null;
  tool_calls?: { id: string; type: string; function: { name: string; arguments: string } }[];
}

export const PLACEHOLDER = /(\[[A-Z_]+_[a-z]\d[a-z\d]{6}(?:_\d[a-z])?\])/;
const EMAIL = /[\w.+-]+@[\w-]+\.\w+/g;
const DELTA_CHARS = 5;

export const textsOf = ({ content, tool_calls = [] }: Message): string[] => [
  content ?? "",
  ...tool_calls.map((call) => call.function.arguments),
];
const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** Lines up what was sent with what arrived, to learn which placeholder stands for which value. */
export function learn(placeholders: Map<string, string>, sent: string, arrived: string): void {
  const parts = arrived.split(PLACEHOLDER);
  const values = new RegExp(
    `^${parts.map((part, index) => (index % 2 ? "(.+?)" : literal(part))).join("")}$`,
    "s",
  ).exec(sent);
  assert.ok(values, "Something other than a value was changed");
  const known = new Set(placeholders.values());
  for (const [index, value] of values.slice(1).entries()) {
    if (!known.has(parts[2 * index + 1])) placeholders.set(value, parts[2 * index + 1]);
  }
}

/** The recorded reply as a model would write it that has seen only placeholders. */
export function eventsOf({ content, tool_calls = [] }: Message, placeholders: Map<string, string>): string[] {
  const values = [...placeholders.keys()].sort((a, b) => b.length - a.length).map(literal);
  const anyValue = new RegExp(`(?<!\\w)(?:${values.join("|") || "(?!)"})(?!\\w)`, "g");
  const cut = (text: string): string[] =>
    pieces(
      text.replace(anyValue, (value) => placeholders.get(value) as string),
      DELTA_CHARS,
    );
  return [
    chunk({ role: "assistant" }),
    ...cut(content ?? "").map((piece) => chunk({ content: piece })),
    ...tool_calls.flatMap((call, index) => [
      chunk({ tool_calls: [{ index, ...call, function: { name: call.function.name, arguments: "" } }] }),
      ...cut(call.function.arguments).map((piece) =>
        chunk({ tool_calls: [{ index, function: { arguments: piece } }] }),
      ),
    ]),
    chunk({}, tool_calls.length > 0 ? "tool_calls" : "stop"),
    sse("[DONE]"),
  ];
}

async function replay(
  gateway: TestGateway,
  tenant: TestTenant,
  conversations: Message[][],
  inSessions: boolean,
): Promise<boolean> {
  const client = new OpenAI({ baseURL: `${gateway.url}/openai/v1`, apiKey: tenant.key, maxRetries: 0 });
  const count = { turns: 0, emailsSent: 0, emailsArrived: 0, hidden: 0, replies: 0, histories: 0 };
  for (const [index, conversation] of conversations.entries()) {
    const placeholders = new Map<string, string>();
    let before: string[] = [];
    for (const [turn, recorded] of conversation.entries()) {
      if (recorded.role !== "assistant") continue;
      const messages = conversation.slice(0, turn);
      gateway.upstream.received = [];
      gateway.upstream.handler = ({ json }, response) => {
        for (let at = before.length; at < turn; at++) {
          const arrived = textsOf(json.messages[at]);
          for (const [part, sent] of textsOf(messages[at]).entries()) learn(placeholders, sent, arrived[part]);
        }
        return writeEvents(response, eventsOf(recorded, placeholders));
      };
      const headers = inSessions ? { "x-weir-session": `replay ${index}` } : {};
      const reply = await client.chat.completions
        .stream({ model: "mock", messages: messages as never }, { headers })
        .finalMessage();

      const history: string[] = gateway.upstream.last.json.messages.map((message: Message) => JSON.stringify(message));
      count.turns++;
      count.emailsSent += JSON.stringify(messages).match(EMAIL)?.length ?? 0;
      count.emailsArrived += gateway.upstream.raw.match(EMAIL)?.length ?? 0;
      count.replies += Number(JSON.stringify(textsOf(reply as Message)) === JSON.stringify(textsOf(recorded)));
      count.histories += Number(before.every((message, at) => message === history[at]));
      before = history;
    }
    count.hidden += placeholders.size;
  }
  const { turns, emailsSent, emailsArrived, hidden, replies, histories } = count;
  console.log(
    `  ${inSessions ? "In sessions" : "With no session"}: ${conversations.length} conversations, ${turns} streamed turns, ${hidden} values hidden`,
  );
  console.log(`    email addresses that reached the upstream: ${emailsArrived} of ${emailsSent}`);
  console.log(`    replies that came back as recorded: ${replies} of ${turns}`);
  console.log(`    histories rewritten as on the turn before: ${histories} of ${turns}`);
  return emailsArrived === 0 && replies === turns && histories === turns;
}

export const conversationsIn = (dataDir: string): Message[][] =>
  readFileSync(join(dataDir, "traffic", "taubench-airline.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((row) => JSON.parse(row).messages);

/** Replays recorded support conversations turn by turn through the running Worker. */
export async function run(dataDir: string | undefined): Promise<void> {
  if (dataDir === undefined)
    return console.log("  Skipped: it needs a data folder with traffic/taubench-airline.jsonl.");
  const conversations = conversationsIn(dataDir);
  const gateway = await new TestGateway().start();
  try {
    const tenant = await gateway.tenant();
    const passed = [
      await replay(gateway, tenant, conversations, true),
      await replay(gateway, tenant, conversations, false),
    ];
    assert.ok(passed.every(Boolean), "The replay went wrong");
  } finally {
    await gateway.stop();
  }
}
