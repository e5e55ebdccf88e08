import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import OpenAI from "openai";
import { beforeAll, expect, test } from "vitest";
import { chunk, completion } from "../shared/protocols/drivers/chat.ts";
import { openStream } from "../support/upstream.ts";
import { answers, chat, freePort, ROOT, until, workspace } from "./weir.ts";

const { dir, start, write, read, json, listen } = workspace();
const EMAIL = "lena.okafor@fastmail.com";
const PHONE = "+1 415 555 0132";
let silent = 0;

beforeAll(async () => {
  const url = await listen(async (request, response) => {
    const { stream, messages } = JSON.parse(await text(request));
    if (stream) openStream(response).write(chunk({ role: "assistant", content: "Let me think about that. " }));
    else if (messages[0].content === "Silence") silent++;
    else response.setHeader("content-type", "application/json").end(JSON.stringify(completion({ text: "Fine." })));
  });
  const ai = { protocol: "openai", url, actions: { email: "allow", phone: "allow" } };
  write("policy.json", { upstreams: { ai }, budget: { session: 5, conservativeBelow: 0, onExceed: "approve" } });
});

/** A process that this test started, and all under it. */
function family(pid: number): { pid: number; name: string }[] {
  const rows = execFileSync("ps", ["-A", "-o", "pid=,ppid=,comm="], { encoding: "utf8" }).trim().split("\n");
  const all = rows.map((row) => row.trim().split(/\s+/));
  const under = (id: string): string[][] =>
    all.filter((row) => row[1] === id).flatMap((row) => [row, ...under(row[0])]);
  return [{ pid, name: "weir" }, ...under(`${pid}`).map(([id, , name]) => ({ pid: Number(id), name }))];
}

const signal = (processes: { pid: number }[]) => {
  for (const { pid } of processes) process.kill(pid, "SIGTERM");
};
const STOPS: Record<string, (pid: number) => unknown> = {
  "Ctrl-C": (pid) => process.kill(-pid, "SIGINT"),
  SIGTERM: (pid) => signal([{ pid }]),
  "SIGTERM to every process": (pid) => signal(family(pid)),
  "SIGTERM to workerd alone": (pid) => signal(family(pid).filter(({ name }) => name.endsWith("workerd"))),
};

const cases = [
  ...Object.keys(STOPS).map((how) => ["serve", how]),
  ["dev", "Ctrl-C"],
  ["dev", "SIGTERM"],
  ["dev", "SIGTERM to every process"],
].map(([command, how], index) => ({ command, how, state: `state-${index}` }));

// Each waits out the time that open calls are given, so only `npm run test:stop` runs them all.
test.each(process.env.MODE === "all" ? cases : cases.slice(0, 1))(
  "$command: $how ends every call with an error and a record",
  { timeout: 120_000 },
  async ({ command, how, state }) => {
    const args = `${command} --port ${await freePort()} --state ${state} --policy policy.json`;
    const server = await start(args, { detached: true });
    const { WEIR_KEY: key } = JSON.parse(read(`${state}/secrets.json`));
    const base = `${server.url}/ai`;

    const stream = await new OpenAI({ baseURL: `${base}/v1`, apiKey: key, maxRetries: 0 }).chat.completions.create({
      model: "m",
      stream: true,
      messages: [{ role: "user", content: `Write to ${EMAIL}` }],
    });
    const streamed = (async () => {
      for await (const _ of stream);
    })().catch((error) => error);
    const stalled = request(`${base}/v1/chat/completions`, {
      method: "POST",
      headers: { authorization: `Bearer ${key}`, "content-length": 100 },
    });
    const stalledEnds = once(stalled, "response").catch((error) => error);
    stalled.write("{");
    const before = silent;
    const unanswered = chat(base, key, "Silence");
    const unapproved = chat(base, key, PHONE, { "x-weir-wait": "60" });
    await until(() => expect(silent).toBeGreaterThan(before));
    const ended = await chat(base, key, "Hello");

    STOPS[how](server.child.pid);
    expect(await server.done).toMatchObject({ code: 0 });
    expect(await streamed).toMatchObject({ message: expect.stringContaining("Weir is stopping") });
    expect([ended.status, (await unanswered).status, (await unapproved).status]).toEqual([200, 503, 503]);
    await stalledEnds;
    await until(async () => expect(await answers(server.url)).toBe(false));

    const again = await start(args);
    const { entries } = await json(`audit --state ${state}`);
    await again.stop();
    expect(entries.map(({ record }: any) => `${record.outcome} ${record.status} ${record.cost}`).sort()).toEqual([
      "completed 200 0",
      "cut_off 200 5",
      "cut_off 503 0",
      "cut_off 503 0",
      "cut_off 503 0",
    ]);
  },
);

test("it stops when npm, which ran it in a shell, gets SIGTERM", async () => {
  const script = `node ${JSON.stringify(join(ROOT, "dist/weir.js"))} serve --port 0 --state npm --json; true`;
  write("package.json", { scripts: { start: script } });
  const npm = spawn("npm", ["start", "--silent"], { cwd: dir, stdio: ["ignore", "pipe", "ignore"] });
  const [ready] = await once(npm.stdout, "data");
  npm.kill();
  await once(npm, "close");
  expect(await answers(JSON.parse(ready).url)).toBe(false);
});
