import assert from "node:assert/strict";
import type { ChatCompletion } from "openai/resources";
import type { Runtime } from "../../test/support/runtime.ts";
import type { MockUpstream } from "../../test/support/upstream.ts";
import { report } from "../figures.ts";
import { type Arm, direct, throughWeir } from "./arms.ts";
import { plantedIn } from "./leaks.ts";
import { CALLS_AT_ONCE, type Server } from "./models.ts";
import { startProvider } from "./provider.ts";
import { requestOf, type Task } from "./task.ts";

interface Outcome {
  kind: string;
  right: boolean;
  refused: boolean;
  promptTokens: number;
  answerTokens: number;
  /** The planted values that reached the provider. */
  arrived: string[];
}

const TARGETS: Record<string, { atLeast: number }> = { default: { atLeast: 85 }, substitute: { atLeast: 95 } };

const sum = (outcomes: Outcome[], of: (outcome: Outcome) => number | boolean): number =>
  outcomes.reduce((total, outcome) => total + Number(of(outcome)), 0);

async function attempt(arm: Arm, provider: MockUpstream, model: string, task: Task, index: number): Promise<Outcome> {
  // Calls overlap, and the query says which task the proxy has recorded.
  const path = `/chat/completions?task=${index}`;
  const response = await arm.post(path, { model, ...requestOf(task) });
  const text = await response.text();
  const reply: Partial<ChatCompletion> = response.ok ? JSON.parse(text) : {};
  const calls = provider.received.filter(({ url }) => url.endsWith(path));
  assert.ok(calls.length > 0 || !response.ok, "An answer came that the proxy did not record");
  const answer = reply.choices?.[0].message.content ?? "";
  const right = task.isRight(answer);
  if (!right && process.env.UTILITY_VERBOSE) {
    const seen = calls[0]?.json.messages.at(-1).content;
    console.log(`    ${arm.name}, ${task.kind}: ${JSON.stringify(seen)} -> ${JSON.stringify(answer || text)}`);
  }
  return {
    kind: task.kind,
    right,
    refused: !response.ok,
    promptTokens: reply.usage?.prompt_tokens ?? 0,
    answerTokens: reply.usage?.completion_tokens ?? 0,
    arrived: plantedIn(calls.map(({ raw }) => raw).join("\n"), task.people),
  };
}

async function attemptAll(arm: Arm, provider: MockUpstream, model: string, tasks: Task[]): Promise<Outcome[]> {
  provider.received = [];
  const outcomes: Outcome[] = [];
  const queue = tasks.entries();
  const work = async (): Promise<void> => {
    for (const [index, task] of queue) outcomes[index] = await attempt(arm, provider, model, task, index);
  };
  await Promise.all(Array.from({ length: CALLS_AT_ONCE }, work));
  return outcomes;
}

function reportArm(name: string, outcomes: Outcome[], baseline: Outcome[]): void {
  const [right, rightDirectly] = [outcomes, baseline].map((all) => sum(all, ({ right }) => right));
  const refused = sum(outcomes, ({ refused }) => refused);
  const detail = `${right} against ${rightDirectly}, of ${outcomes.length}; ${refused} ended in an error`;
  report(`${name}: tasks right, of direct`, (100 * right) / rightDirectly, "%", detail, TARGETS[name]);
  for (const [where, field] of [
    ["prompt", "promptTokens"],
    ["answer", "answerTokens"],
  ] as const) {
    const [mean, meanDirectly] = [outcomes, baseline].map((all) => {
      const answered = all.filter((_, index) => !outcomes[index].refused);
      return sum(answered, (outcome) => outcome[field]) / answered.length;
    });
    report(`${name}: tokens added to a mean ${where}`, mean - meanDirectly, "", `to ${meanDirectly.toFixed(0)}`);
  }
  // A stand-in may be the name of someone whom the task does not mention.
  const leaked = outcomes.flatMap(({ arrived }, index) => arrived.filter((v) => baseline[index].arrived.includes(v)));
  const planted = sum(baseline, ({ arrived }) => arrived.length);
  report(`${name}: values that reached the provider`, leaked.length, "", `of ${planted} ${[...new Set(leaked)]}`);
}

/** Runs the same tasks directly and under each policy. */
export async function measureChat(weir: Runtime, server: Server, tasks: Task[], policies: string[]): Promise<void> {
  const provider = await startProvider(server);
  try {
    const baseline = await attemptAll(direct(provider.url), provider, server.model, tasks);
    const columns = new Map([["direct", baseline]]);
    for (const name of policies) {
      const arm = await throughWeir(weir, name, provider.url);
      if (!arm) continue;
      const outcomes = await attemptAll(arm, provider, server.model, tasks);
      columns.set(name, outcomes);
      reportArm(name, outcomes, baseline);
    }
    const row = (title: string, cells: unknown[]): void =>
      console.log(`    ${title.padEnd(32)}${cells.map((cell) => `${cell}`.padStart(12)).join("")}`);
    row("right, by kind", [...columns.keys()]);
    for (const kind of new Set(tasks.map(({ kind }) => kind))) {
      row(
        kind,
        [...columns.values()].map((all) => sum(all, (outcome) => outcome.kind === kind && outcome.right)),
      );
    }
  } finally {
    await provider.close();
  }
}
