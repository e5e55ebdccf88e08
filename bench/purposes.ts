import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { createParser } from "eventsource-parser";
import { CHAT } from "../test/support/chat.ts";
import { TestGateway, type TestTenant } from "../test/support/gateway.ts";
import { openStream } from "../test/support/upstream.ts";
import { conversationsIn, eventsOf, learn, type Message, PLACEHOLDER, textsOf } from "./replay.ts";

/** A first token that has not come by then is waiting for more events. */
const PATIENCE_MS = 5000;
const ANY_PLACEHOLDER = new RegExp(PLACEHOLDER, "g");

interface Turn {
  /** What the upstream got, without the ids of placeholders. */
  sent: string;
  results: string[];
  reply: string;
  /** How many events the upstream had sent before the one that brought the client its first token. */
  firstTokenAfter: number;
  isLate: boolean;
}

const subjectOf = (conversation: Message[], index: number): string =>
  /\b[a-z]+_[a-z]+_\d{4}\b/.exec(conversation.slice(1).flatMap(textsOf).join(" "))?.[0] ?? `caller ${index}`;

/** Weir passes on each comment in its place, so those before the first token count the events that it took. */
async function readReply(response: Response, onToken: () => void): Promise<Pick<Turn, "reply" | "firstTokenAfter">> {
  let [reply, comments] = ["", 0];
  const parser = createParser({
    onComment: () => {
      if (reply === "") comments++;
    },
    onEvent({ data }) {
      const { error, choices } = data === "[DONE]" ? { error: undefined, choices: [] } : JSON.parse(data);
      const { content, tool_calls: [call] = [] } = choices?.[0]?.delta ?? {};
      reply += error?.message ?? content ?? `${call?.function.name ?? ""}${call?.function.arguments ?? ""}`;
      if (reply !== "") onToken();
    },
  });
  for await (const text of response.body?.pipeThrough(new TextDecoderStream()) ?? []) parser.feed(text);
  return { reply: response.ok ? reply : `${response.status}`, firstTokenAfter: comments };
}

/** With `plain`, the upstream sends one event more than the first token took there, and then waits for the client to have it. */
async function play(
  gateway: TestGateway,
  tenant: TestTenant,
  conversation: Message[],
  headers: Record<string, string>,
  plain?: Turn[],
): Promise<Turn[]> {
  const placeholders = new Map<string, string>();
  const turns: Turn[] = [];
  let learned = 0;
  for (const [at, recorded] of conversation.entries()) {
    if (recorded.role !== "assistant") continue;
    const messages = conversation.slice(0, at);
    let [sent, results, isLate, onToken] = ["", [] as string[], false, (): void => {}];
    const token = new Promise<boolean>((resolve) => {
      onToken = () => resolve(false);
    });
    gateway.upstream.received = [];
    gateway.upstream.handler = async ({ json, body }, response) => {
      sent = body.replace(ANY_PLACEHOLDER, (placeholder) => placeholder.replace(/_[a-z]\d.*/, ""));
      results = json.messages.flatMap(({ role, content }: Message) => (role === "tool" ? [content] : []));
      for (; learned < at && !body.includes("[withheld"); learned++) {
        const arrived = textsOf(json.messages[learned]);
        for (const [part, text] of textsOf(messages[learned]).entries()) learn(placeholders, text, arrived[part]);
      }
      const events = eventsOf(recorded, placeholders).map((event) => `${event}: sent\n\n`);
      const early = (plain?.[turns.length].firstTokenAfter ?? events.length) + 2;
      openStream(response).write(events.slice(0, early).join(""));
      if (early < events.length) isLate = await Promise.race([token, sleep(PATIENCE_MS, true, { ref: false })]);
      response.end(events.slice(early).join(""));
    };
    const heard = await readReply(await tenant.post(CHAT, { model: "mock", messages, stream: true }, headers), onToken);
    turns.push({ ...heard, sent, results, isLate });
  }
  return turns;
}

/** Replays support conversations with every tool as a source of evidence, and every third customer withdrawn. */
export async function run(dataDir: string | undefined): Promise<void> {
  if (dataDir === undefined)
    return console.log("  Skipped: it needs a data folder with traffic/taubench-airline.jsonl.");
  const conversations = conversationsIn(dataDir);
  const tools = new Set(
    conversations.flat().flatMap(({ tool_calls = [] }) => tool_calls.map((call) => call.function.name)),
  );
  const forEachTool = (rules: object): object => Object.fromEntries([...tools].map((name) => [name, rules]));
  const subjects = [...new Set(conversations.map(subjectOf))];
  const withdrawn = new Set(subjects.filter((_, index) => index % 3 === 2));
  const gateway = await new TestGateway().start();
  try {
    const plain = await gateway.tenant({ localTools: forEachTool({}) });
    const sources = forEachTool({ purpose: "support", subjectField: "user_id" });
    const limited = await gateway.tenant({ localTools: forEachTool({}), evidence: { sources } });
    for (const subject of withdrawn) {
      const ref = (await limited.admin("POST", "/refs", { subject })).body.subject;
      await limited.admin("POST", `/subjects/${ref}/consents`, { purpose: "*", status: "withdrawn" });
    }

    const count = { calls: 0, altered: 0, otherReply: 0, late: 0, results: 0, withheld: 0 };
    for (const [index, conversation] of conversations.entries()) {
      const subject = subjectOf(conversation, index);
      const headers = { "x-weir-session": `replay ${index}`, "x-weir-subject": subject, "x-weir-purpose": "support" };
      const before = withdrawn.has(subject) ? undefined : await play(gateway, plain, conversation, headers);
      const turns = await play(gateway, limited, conversation, headers, before);
      for (const [at, { sent, reply, firstTokenAfter }] of before?.entries() ?? []) {
        count.calls++;
        count.altered += Number(turns[at].sent !== sent);
        count.otherReply += Number(turns[at].reply !== reply);
        count.late += Number(turns[at].isLate || turns[at].firstTokenAfter > firstTokenAfter + 1);
      }
      const records = before ? [] : (turns.at(-1)?.results.filter((result) => /^\[*\{/.test(result)) ?? []);
      count.results += records.length;
      count.withheld += records.filter((result) => result.includes("[withheld")).length;
    }
    console.log(
      `  ${conversations.length} conversations, ${tools.size} sources, ${withdrawn.size} of ${subjects.length} subjects withdrawn`,
    );
    console.log(
      `    of ${count.calls} calls about the others: ${count.altered} altered, ${count.otherReply} refused or answered otherwise`,
    );
    console.log(`    first tokens more than one event later than with no evidence: ${count.late}`);
    console.log(`    records of the withdrawn that were withheld: ${count.withheld} of ${count.results}`);
    assert.ok(
      count.altered + count.otherReply + count.late === 0 && count.withheld === count.results,
      "The replay went wrong",
    );
  } finally {
    await gateway.stop();
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await run(process.argv[2]);
