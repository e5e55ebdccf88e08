// WEIR_BATCH_MB=200 npx vitest run --config test/support/slow.config.ts test/worker/routes/files -t "flat memory"
import { once } from "node:events";
import { appendFileSync, createReadStream, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { useGateway } from "../../../support/gateway.ts";
import { clientsOf } from "./providers.ts";

const MEGABYTES = Number(process.env.WEIR_BATCH_MB ?? 4);
const LINE_BYTES = 4000;
/** What the isolate may hold at its peak, over what it holds when idle. The caches take up to 43 MB of that. */
const MAX_GROWTH_MB = 55;

const gateway = useGateway({ measure: true });
const folder = mkdtempSync(join(tmpdir(), "weir-batch-"));
const [input, output] = ["in.jsonl", "out.jsonl"].map((name) => join(folder, name));
const system = "Sum the ticket up in one sentence, and say which team should take it. ".repeat(100);
const textOf = (index: number) =>
  `Ticket ${index}: the parcel came late. Reply to buyer${index}@fernhollow.example. ${"The box was wet and the manual was missing. ".repeat(8)}`;
const messagesOf = (index: number, bytes = LINE_BYTES) => [
  { role: "assistant", content: system.repeat(Math.ceil(bytes / 7000)).slice(0, bytes - 600) },
  { role: "user", content: textOf(index) },
];
const chatLine = (index: number, bytes?: number) =>
  JSON.stringify({
    custom_id: `r${index}`,
    method: "POST",
    url: "/v1/chat/completions",
    body: { model: "m", messages: messagesOf(index, bytes) },
  });

function writeLines(count: number, lineOf: (index: number) => string): void {
  writeFileSync(input, "");
  for (let index = 0; index < count; index++) appendFileSync(input, `${lineOf(index)}\n`);
}

/** What became of the last body that the provider was sent. It keeps none in memory. */
let seen = { lines: 0, leaks: 0, isWhole: false, hasEnded: false };
/** What Gemini was told of an upload's length: at its start, and with its content. */
const lengths: unknown[] = [];
let answerAtOnce: number | undefined;
let breakOffAt = Number.POSITIVE_INFINITY;

async function provide(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
  const json = (body: object) => response.setHeader("content-type", "application/json").end(JSON.stringify(body));
  if (request.url?.endsWith("/content")) {
    const file = createReadStream(output, { end: breakOffAt });
    file.on("end", () => (Number.isFinite(breakOffAt) ? response.socket?.end() : response.end()));
    return file.pipe(response, { end: false });
  }
  if (request.url === "/v1/batches")
    return json({ id: "batch_1", input_file_id: "file-in", output_file_id: "file-out" });
  const { "x-goog-upload-header-content-length": announced, "content-length": length } = request.headers;
  if (request.url?.startsWith("/upload")) lengths.push(announced ?? length);
  if (request.headers["x-goog-upload-command"] === "start")
    return response.setHeader("x-goog-upload-url", "https://elsewhere.example/upload?id=1").end();
  if (answerAtOnce)
    return response.writeHead(answerAtOnce, { "content-type": "application/json" }).end('{"error":{"message":"No."}}');
  const now = { lines: 0, leaks: 0, isWhole: false, hasEnded: false };
  seen = now;
  writeFileSync(output, "");
  request.on("close", () => Object.assign(now, { isWhole: request.complete, hasEnded: true }));
  const lines = createInterface(request).on("error", () => {});
  lines.on("line", (line) => {
    now.lines += line.match(/"(?:custom_id|key)"/g)?.length ?? 0;
    if (line.includes("fernhollow")) now.leaks++;
    if (!line.startsWith('{"custom_id"') || !line.endsWith("}")) return;
    const { custom_id, body } = JSON.parse(line);
    const choices = [{ index: 0, message: { role: "assistant", content: body.messages[1].content } }];
    appendFileSync(output, `${JSON.stringify({ custom_id, response: { status_code: 200, body: { choices } } })}\n`);
  });
  return request.on("end", () => {
    response.setHeader("x-goog-upload-status", "final");
    json({ id: "file-in", file: { name: "files/in" } });
  });
}

const server = createServer({ requestTimeout: 0 }, provide);
let clients: ReturnType<typeof clientsOf>;

beforeAll(async () => {
  await once(server.listen(0, "127.0.0.1"), "listening");
  const at = { url: `http://127.0.0.1:${(server.address() as any).port}` };
  const tenant = await gateway.tenant({ upstreams: { openai: at, anthropic: at, gemini: at } });
  clients = clientsOf(gateway, tenant.key);
});

afterAll(() => {
  server.close().closeAllConnections();
  rmSync(folder, { recursive: true });
});

const upload = () =>
  clients.openai.files.create({ file: createReadStream(input), purpose: "batch" }, { timeout: 3_000_000 });

async function countRestored(): Promise<number> {
  await clients.openai.batches.create({
    input_file_id: "file-in",
    endpoint: "/v1/chat/completions",
    completion_window: "24h",
  });
  const { body } = await clients.openai.files.content("file-out");
  let restored = 0;
  for await (const line of createInterface(Readable.fromWeb(body as any))) {
    const { custom_id, response } = JSON.parse(line);
    if (response.body.choices[0].message.content === textOf(Number(custom_id.slice(1)))) restored++;
  }
  return restored;
}

test(`a batch of ${MEGABYTES} MB and its results pass in flat memory`, { timeout: 3_000_000 }, async () => {
  const count = Math.round((MEGABYTES * 1e6) / LINE_BYTES);
  writeLines(count, chatLine);
  const idle = (await gateway.runtime.memory()).live;
  await upload();
  expect(seen).toMatchObject({ lines: count, leaks: 0 });
  const up = await gateway.runtime.memory();
  expect(await countRestored()).toBe(count);
  const down = await gateway.runtime.memory();
  console.log({ lines: count, bytes: statSync(input).size, idle, up, down });
  expect(Math.max(up.peak, down.peak) - idle).toBeLessThan(MAX_GROWTH_MB);
});

test("results that break off do not look whole", async () => {
  breakOffAt = statSync(output).size - 1;
  const text = await (await clients.openai.files.content("file-out")).text();
  expect(text.split("\n").at(-1)).toMatch(/^upstream_failed: .*broke off/);
  breakOffAt = Number.POSITIVE_INFINITY;
});

test("a refusal after the first lines have left gives the provider no whole file", async () => {
  writeLines(31, (index) => (index < 30 ? chatLine(index, 100_000) : "{}"));
  await expect(upload()).rejects.toThrow(/400.*Request 31/);
  await vi.waitFor(() => expect(seen).toMatchObject({ hasEnded: true, isWhole: false, leaks: 0 }));
  expect(seen.lines).toBeGreaterThan(0);
});

test("a provider that refuses a long upload at once has its answer relayed", async () => {
  writeLines(60, (index) => chatLine(index, 100_000));
  answerAtOnce = 429;
  // The answer may come before the first write has ended, or after it.
  for (let times = 0; times < 3; times++) await expect(upload()).rejects.toThrow(/429 No/);
  answerAtOnce = undefined;
});

test("Anthropic's list may be longer than a body, and Gemini's upload may come in pieces", async () => {
  const requests = Array.from({ length: 170 }, (_, index) => ({
    custom_id: `r${index}`,
    params: { model: "m", max_tokens: 9, messages: messagesOf(index, 100_000) as any },
  }));
  await clients.anthropic.messages.batches.create({ requests });
  expect(seen).toMatchObject({ lines: 170, leaks: 0 });

  const contentsOf = (index: number) =>
    messagesOf(index, 100_000).map(({ content }) => ({ parts: [{ text: content }] }));
  writeLines(90, (index) => JSON.stringify({ key: `r${index}`, request: { contents: contentsOf(index) } }));
  await clients.gemini.files.upload({ file: input, config: { mimeType: "application/jsonl" } });
  expect(seen).toMatchObject({ lines: 90, leaks: 0 });
  expect(lengths).toEqual([expect.stringMatching(/^\d{7}$/), lengths[0]]);
});
