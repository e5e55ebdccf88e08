import { createHash } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { type Headers, useGateway } from "../../../support/gateway.ts";
import { objectsWithData, storedFiles } from "../../../support/stored-files.ts";
import { clientsOf, jsonLines, parseLines } from "./providers.ts";
import { chatLine, chatLines, emailOf, resultsOf, setUp, submit, textOf, upload } from "./support.ts";

const gateway = useGateway();

describe("a batch on OpenAI", () => {
  test("whose file was saved in UTF-16 is refused with how to save it", async () => {
    const { openai } = await setUp(gateway);
    const file = new File([Buffer.from(`\ufeff${jsonLines(chatLines(2))}`, "utf16le")], "in.jsonl");
    const { id } = await openai.files.create({ file, purpose: "batch" });
    const batch = { input_file_id: id, endpoint: "/v1/chat/completions", completion_window: "24h" } as const;
    await expect(openai.batches.create(batch)).rejects.toThrow(/^415 .*JSON Lines in UTF-8/);
  });

  test.each([
    [{}, { cost: 0, price: 5 }],
    [{ subject: { limit: 50 } }, { cost: 5 }],
  ])("one that never left has a cost only where a budget keeps the charge: %#", async (budget, expected) => {
    const policy = { budget, actions: { email: "allow", card: "block" } };
    const { openai, tenant } = await setUp(gateway, policy, { "x-weir-subject": "odile" });
    await expect(upload(openai, [chatLine(0), chatLine(1, "Card 4111 1111 1111 1111")])).rejects.toThrow("403");
    expect((await tenant.admin("POST", "/audit/query", {})).body.entries).toMatchObject([{ record: expected }]);
    const { cost, by } = (await tenant.admin("GET", "/usage")).body;
    expect([cost, by.upstreamType.reduce((sum, row) => sum + row.cost, 0)]).toEqual([expected.cost, expected.cost]);
  });

  test("each line is read by its own endpoint's shape, and restored after a restart with no session", async () => {
    const { openai, later, providers } = await setUp(gateway, { placeholderNote: true });
    const picture = { type: "image_url", image_url: { url: "https://photos.example/odile.png" } };
    const batch = await submit(openai, [
      chatLine(0),
      chatLine(1, [{ type: "text", text: textOf(1) }, picture]),
      { custom_id: emailOf(2), method: "POST", url: "/v1/responses", body: { model: "m", input: textOf(2) } },
      { custom_id: "r3", method: "POST", url: "/v1/embeddings", body: { model: "m", input: textOf(3) } },
    ]);
    const sent = parseLines([...providers.files.values()][0].text);
    expect(gateway.upstream.raw).not.toMatch(/odile/i);
    expect(sent.map(({ custom_id }) => custom_id)).toEqual(["r0", "r1", expect.stringMatching(/^weir-[\w-]+$/), "r3"]);
    expect(sent[3].body.input).toMatch(/^Write to [^[\]]+@[^[\]]+ today.$/);
    expect(storedFiles(gateway.runtime.stateDir).join()).not.toContain("odile");

    await gateway.runtime.restart();
    const { lines, texts } = await resultsOf(later.openai, batch);
    expect(texts[0]).toContain(textOf(0));
    expect(texts[1]).toMatch(/varga1@.*withheld/s);
    expect(lines[2].custom_id).toBe(emailOf(2));
    expect(lines[2].response.body.output[0].content[0].text).toContain(textOf(2));
    expect(lines[3].response.body.data[0].embedding).toEqual([0.4111111111111111, 1]);
  });

  test("a result gets back only what its own request held, and only for the key and subject that sent it", async () => {
    const { tenant, openai, later, providers } = await setUp(gateway, {}, { "x-weir-subject": "U-1" });
    let first: string | undefined;
    providers.say = (text) => (first ??= text);
    const batch = await submit(openai, chatLines(2));
    expect((await resultsOf(later.openai, batch)).texts).toEqual([textOf(0), first]);
    for (const other of [
      clientsOf(gateway, await tenant.newKey()),
      clientsOf(gateway, tenant.key, { "x-weir-subject": "U-2" }),
    ]) {
      const { texts, headers } = await resultsOf(other.openai, batch);
      expect([texts, headers.get("x-weir-batch")]).toEqual([[first, first], "unknown"]);
    }
  });

  test.each([{}, { "x-weir-session": "s" }])("erasing the subject erases what restores it (%o)", async (session) => {
    const { tenant, openai, later } = await setUp(gateway, {}, { "x-weir-subject": "U-1", ...session });
    const batch = await submit(openai, chatLines(2));
    const { texts, headers } = await resultsOf(later.openai, batch);
    expect(texts).toEqual([textOf(0), textOf(1)]);
    const { subject } = (await tenant.admin("POST", "/refs", { subject: "U-1" })).body;
    expect(await tenant.recordOf(new Response(null, { headers }))).toMatchObject({
      operation: "batch_results",
      subject,
    });
    await tenant.admin("DELETE", `/subjects/${subject}`);
    expect((await resultsOf(later.openai, batch)).texts.join()).not.toContain("odile");
  });

  test("a session's or subject's budget holds for all lines, and a refusal names the line and sends nothing", async () => {
    const policy = {
      actions: { email: "allow" },
      types: { email: { weight: 10 } },
      sinks: { external_llm: { coefficient: 1 } },
    };
    const budget = { session: 25, onExceed: "block" };
    const { tenant, openai } = await setUp(gateway, { ...policy, budget });
    const { response } = await upload(openai, chatLines(3)).withResponse();
    expect(await tenant.recordOf(response)).toMatchObject({ operation: "batch", cost: 30, outcome: "completed" });

    gateway.upstream.received = [];
    const refused = /403.*Request 3 of the batch.*budget/;
    await expect(
      upload(clientsOf(gateway, tenant.key, { "x-weir-session": "s" }).openai, chatLines(3)),
    ).rejects.toThrow(refused);
    await tenant.deploy({ ...policy, budget: { ...budget, subject: { limit: 25 } } });
    await expect(
      upload(clientsOf(gateway, tenant.key, { "x-weir-subject": "U" }).openai, chatLines(3)),
    ).rejects.toThrow(refused);
    expect(gateway.upstream.received).toEqual([]);
  });

  test("a session's lines are decided together, and each is still its own request", async () => {
    const { openai, providers, tenant } = await setUp(
      gateway,
      { placeholderNote: true, actions: { phone: "block" } },
      { "x-weir-session": "s" },
    );
    const schema = { type: "string", enum: ["odilevarga", "nobody"] };
    const choosing = chatLine(3, "This is from Odile Varga.");
    Object.assign(choosing.body, { response_format: { type: "json_schema", json_schema: { name: "n", schema } } });
    const lines = [chatLine(0), chatLine(1, "Hello."), chatLine(2), choosing];
    const { texts } = await resultsOf(openai, await submit(openai, lines));
    const sent = [...providers.files.values()][0].text;
    expect(sent).not.toMatch(/odile|varga/i);
    expect(parseLines(sent).map(({ body }) => body.messages[0].content[0])).toEqual(["(", "H", "(", "("]);
    expect(texts[2]).toContain(textOf(2));

    const many = chatLines(40).with(22, chatLine(22, "Call +1 415 555 0132."));
    await expect(upload(openai, many)).rejects.toThrow(/Request 23 of the batch.*phone/);
    const { entries } = (await tenant.admin("POST", "/audit/query", {})).body;
    expect(entries.filter(({ record }: any) => record.price !== undefined)).toEqual([]);
  });

  test("the log finds every value of a batch that has more than a record holds", async () => {
    const { tenant, openai } = await setUp(gateway);
    const many = (from: number) => Array.from({ length: 600 }, (_, index) => emailOf(from + index)).join(" ");
    const { response } = await upload(
      openai,
      [0, 1, 2].map((line) => chatLine(line, many(line * 600))),
    ).withResponse();
    const found = await tenant.admin("POST", "/audit/query", { value: emailOf(1799) });
    expect(found.body.entries.map(({ record }: any) => record.requestId)).toEqual([
      `${response.headers.get("x-weir-request-id")}-2`,
    ]);
  });

  // A reply that might have to be asked for again is held for inspection, which is another way through.
  test.each(["replace", "regenerate"])(
    "an unusable reply fails its own line, and a secret is redacted (%s)",
    async (secret) => {
      const { openai, providers } = await setUp(gateway, { replies: { types: { secret } } });
      const call = { id: "c", type: "function", function: { name: "send", arguments: '{"to":"[EMAIL_a1bcdefg]"}' } };
      const key = `ghp_${createHash("sha256").update("made up").digest("base64").replace(/\W/g, "").slice(0, 36)}`;
      const answers = [{ tool_calls: [call] }, `Use ${key}`];
      providers.say = () => answers.shift() as string;
      const { lines, texts } = await resultsOf(openai, await submit(openai, chatLines(2)));
      expect(lines[0]).toMatchObject({ custom_id: "r0", response: null, error: { code: "unusable_reply" } });
      expect(texts[1]).toMatch(/^Use \[\w+_REDACTED\]$/);
    },
  );

  test("results are restored though their batch was never retrieved through Weir", async () => {
    const { openai, providers } = await setUp(gateway);
    await submit(openai, chatLines(1));
    const response = await openai.files.content([...providers.files.keys()].at(-1) as string);
    expect(await response.text()).toContain(textOf(0));
  });

  test("faulty batches are refused with the cause", async () => {
    const { openai } = await setUp(gateway);
    await expect(upload(openai, [chatLine(0), chatLine(0)])).rejects.toThrow(/400.*same id/);
    await expect(upload(openai, [chatLine(0), { note: textOf(1) }])).rejects.toThrow(/400.*Request 2/);
    const foreign = {
      input_file_id: "file-elsewhere",
      endpoint: "/v1/chat/completions",
      completion_window: "24h",
    } as const;
    await expect(openai.batches.create(foreign)).rejects.toThrow(/415.*has not read/);
    expect(gateway.upstream.received).toEqual([]);
  });

  test("an upload in parts may be cut inside a value", async () => {
    const { openai, providers } = await setUp(gateway);
    const bytes = Buffer.from(jsonLines(chatLines(2)));
    const cut = bytes.indexOf("varga1");
    const { id } = await openai.uploads.create({
      bytes: bytes.length,
      filename: "in.jsonl",
      mime_type: "text/jsonl",
      purpose: "batch",
    });
    const part_ids: string[] = [];
    for (const piece of [bytes.subarray(cut), bytes.subarray(0, cut)])
      part_ids.unshift((await openai.uploads.parts.create(id, { data: new File([piece], "part") })).id);
    await expect(openai.uploads.complete(id, { part_ids, md5: "0" })).rejects.toThrow(/400.*md5/);
    const { file, status } = await openai.uploads.complete(id, {
      part_ids,
      md5: createHash("md5").update(bytes).digest("hex"),
    });
    expect([status, file?.purpose, providers.files.size]).toEqual(["completed", "batch", 1]);
    expect(providers.lastFile.text).not.toMatch(/odile|varga/);
    await expect(openai.uploads.cancel(id)).rejects.toThrow(/404/);
  });
});

test("a batch on Anthropic is restored at a results_url that leads through Weir", async () => {
  const { anthropic, later } = await setUp(gateway);
  const requests = [0, 1].map((index) => ({
    custom_id: `r${index}`,
    params: { model: "m", max_tokens: 9, messages: [{ role: "user" as const, content: `${textOf(index)} "],{\\` }] },
  }));
  const { id, results_url } = await anthropic.messages.batches.create({ requests });
  expect(gateway.upstream.raw).not.toContain("odile");
  expect(results_url).toBe(`${gateway.url}/anthropic/v1/messages/batches/${id}/results`);
  const texts: Record<string, string> = {};
  for await (const { custom_id, result } of await later.anthropic.messages.batches.results(id))
    texts[custom_id] = (result as any).message.content[0].text;
  expect(texts).toEqual({ r0: requests[0].params.messages[0].content, r1: requests[1].params.messages[0].content });
});

describe("a batch on Gemini", () => {
  const contentsOf = (index: number) => [{ role: "user", parts: [{ text: textOf(index) }] }];
  const lines = jsonLines([0, 1].map((index) => ({ key: `r${index}`, request: { contents: contentsOf(index) } })));

  test("inline", async () => {
    const { gemini, later } = await setUp(gateway);
    const src = [{ contents: contentsOf(0) }, { contents: contentsOf(1), metadata: { key: "b", for: emailOf(1) } }];
    const { name } = await gemini.batches.create({ model: "m", src, config: { displayName: `For ${emailOf(0)}` } });
    expect(gateway.upstream.raw).not.toContain("odile");
    const results = (await later.gemini.batches.get({ name: name as string })).dest?.inlinedResponses ?? [];
    expect(results.map(({ response }) => response?.candidates?.[0].content?.parts?.[0].text)).toEqual([
      textOf(0),
      textOf(1),
    ]);
    expect(results[1].metadata).toEqual(src[1].metadata);
  });

  test("for embeddings, with stand-ins", async () => {
    const { gemini } = await setUp(gateway);
    const inlinedResponses = [{ response: { embedding: { values: [0.4111111111111111, 1] } } }];
    const metadata = { state: "BATCH_STATE_SUCCEEDED", output: { inlinedResponses: { inlinedResponses } } };
    gateway.upstream.handler = ({ method }) => ({ name: "batches/e", metadata: method === "GET" ? metadata : {} });
    await gemini.batches.createEmbeddings({ model: "m", src: { inlinedRequests: { contents: [textOf(0)] } } });
    expect(gateway.upstream.last.body).toMatch(/Write to (?!odile)\w+@example\./);
    const { dest } = await gemini.batches.get({ name: "batches/e" });
    expect(dest?.inlinedEmbedContentResponses).toEqual(inlinedResponses);
  });

  test("from a file", async () => {
    const { gemini, later } = await setUp(gateway);
    const file = await gemini.files.upload({ file: new Blob([lines]), config: { mimeType: "application/jsonl" } });
    const { name } = await gemini.batches.create({ model: "m", src: file.name as string });
    expect(gateway.upstream.raw).not.toContain("odile");
    const folder = mkdtempSync(join(tmpdir(), "weir-"));
    const output = (await later.gemini.batches.get({ name: name as string })).dest?.fileName as string;
    await later.gemini.files.download({ file: output, downloadPath: join(folder, "out") });
    const results = parseLines(readFileSync(join(folder, "out"), "utf8"));
    rmSync(folder, { recursive: true });
    expect(results.map(({ response }) => response.candidates[0].content.parts[0].text)).toEqual([textOf(1), textOf(0)]);
  });

  test("an upload's address needs no key, opens nothing else, and dies with the key", async () => {
    const { tenant, providers } = await setUp(gateway);
    const { id, secret } = (await tenant.admin("POST", "/keys", { name: "uploader" })).body;
    const command = (name: string, offset = 0) => ({
      "x-goog-upload-command": name,
      "x-goog-upload-offset": `${offset}`,
    });
    const started = await fetch(`${gateway.url}/gemini/upload/v1beta/files?key=${secret}`, {
      method: "POST",
      headers: command("start"),
    });
    const address = started.headers.get("x-goog-upload-url") as string;
    const post = (headers: Headers, body = "", url = address) => fetch(url, { method: "POST", headers, body });
    const cut = lines.indexOf("varga1");
    expect(address).not.toContain(secret);
    for (const _ of ["once", "again"]) await post(command("upload"), lines.slice(0, cut));
    expect((await post(command("query"))).headers.get("x-goog-upload-size-received")).toBe(`${cut}`);
    expect((await post(command("upload, finalize", cut + 1), lines.slice(cut + 1))).status).toBe(404);
    expect((await post(command("upload, finalize", cut), lines.slice(cut))).headers.get("x-goog-upload-status")).toBe(
      "final",
    );
    expect(parseLines(providers.lastFile.text)).toHaveLength(2);
    expect(gateway.upstream.raw).not.toMatch(/odile|varga|weir\./);
    expect(
      (await post({}, "{}", address.replace("upload/v1beta/files", "v1beta/models/m:generateContent"))).status,
    ).toBe(401);
    await tenant.admin("DELETE", `/keys/${id}`);
    expect((await post(command("query"))).status).toBe(401);
  });
});

test.each([
  [{}, {}],
  [{}, { "x-weir-session": "s" }],
  [{ actions: { email: "substitute" } }, {}],
])("names and metadata are restored in later reads, for the key that sent them (%o, %o)", async (policy, headers) => {
  const { tenant, openai, later, providers } = await setUp(gateway, policy, headers);
  const { id } = await openai.files.create({ file: new File([jsonLines([chatLine(1)])], textOf(0)), purpose: "batch" });
  const metadata = { team: "billing", for: emailOf(2) };
  const batch = await openai.batches.create({
    input_file_id: id,
    endpoint: "/v1/chat/completions",
    completion_window: "24h",
    metadata,
  });
  expect(gateway.upstream.raw).not.toContain("odile");
  expect((await later.openai.batches.retrieve(batch.id)).metadata).toEqual(metadata);
  const filename = providers.files.get(id)?.name;
  gateway.upstream.handler = () => ({ object: "list", data: [{ id, filename }] });
  expect((await later.openai.files.list()).data[0].filename).toBe(textOf(0));
  expect((await clientsOf(gateway, await tenant.newKey()).openai.files.list()).data[0].filename).toBe(filename);
});

test("deleting a tenant deletes its batches' rows and links", async () => {
  const lockers = () => objectsWithData(gateway.runtime.stateDir, "Locker");
  const { tenant, openai } = await setUp(gateway);
  const before = lockers();
  await resultsOf(openai, await submit(openai, chatLines(2)));
  expect(lockers()).toBeGreaterThan(before);
  await tenant.admin("DELETE", "");
  await expect.poll(lockers, { timeout: 20_000 }).toBeLessThanOrEqual(before);
});

test("counts a batch's tokens once, however often its results are fetched", async () => {
  const { tenant, openai } = await setUp(gateway);
  const batch = await submit(openai, chatLines(3));
  await Promise.all([resultsOf(openai, batch), resultsOf(openai, batch)]);
  await resultsOf(openai, batch);
  expect((await tenant.admin("GET", "/usage")).body.tokens).toEqual({ input: 30, output: 15 });
});
