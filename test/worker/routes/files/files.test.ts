import { createHash } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type OpenAI from "openai";
import { describe, expect, test } from "vitest";
import { letterPdf, letterWord, PERSONAL } from "../../../support/files.ts";
import { type Headers, useGateway } from "../../../support/gateway.ts";
import { objectsWithData, storedFiles } from "../../../support/stored-files.ts";
import { clientsOf, jsonLines, Providers, parseLines } from "./providers.ts";

const gateway = useGateway();
const emailOf = (index: number) => `odile.varga${index}@fernhollow.example`;
const textOf = (index: number) => `Write to ${emailOf(index)} today.`;
const chatLine = (index: number, content: unknown = textOf(index)) => ({
  custom_id: `r${index}`,
  method: "POST",
  url: "/v1/chat/completions",
  body: { model: "m", messages: [{ role: "user", content }] },
});
const chatLines = (count: number) => Array.from({ length: count }, (_, index) => chatLine(index));

async function setUp(policy: object = {}, headers: Headers = {}) {
  const tenant = await gateway.tenant(policy);
  const later = clientsOf(gateway, tenant.key);
  return { tenant, providers: new Providers(gateway), ...clientsOf(gateway, tenant.key, headers), later };
}

const upload = (openai: OpenAI, lines: unknown[]) =>
  openai.files.create({ file: new File([jsonLines(lines)], "in.jsonl"), purpose: "batch" });

async function submit(openai: OpenAI, lines: unknown[]) {
  const { id } = await upload(openai, lines);
  return (
    await openai.batches.create({ input_file_id: id, endpoint: "/v1/chat/completions", completion_window: "24h" })
  ).id;
}

async function resultsOf(openai: OpenAI, batch: string) {
  const response = await openai.files.content((await openai.batches.retrieve(batch)).output_file_id as string);
  const lines = parseLines(await response.text()).reverse();
  const texts = lines.map((line) => line.response?.body.choices?.[0].message.content);
  return { lines, texts, headers: response.headers };
}

describe("a batch on OpenAI", () => {
  test("whose file was saved in UTF-16 is refused with how to save it", async () => {
    const { openai } = await setUp();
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
    const { openai, tenant } = await setUp(policy, { "x-weir-subject": "odile" });
    await expect(upload(openai, [chatLine(0), chatLine(1, "Card 4111 1111 1111 1111")])).rejects.toThrow("403");
    expect((await tenant.admin("POST", "/audit/query", {})).body.entries).toMatchObject([{ record: expected }]);
    const { cost, by } = (await tenant.admin("GET", "/usage")).body;
    expect([cost, by.upstreamType.reduce((sum, row) => sum + row.cost, 0)]).toEqual([expected.cost, expected.cost]);
  });

  test("each line is read by its own endpoint's shape, and restored after a restart with no session", async () => {
    const { openai, later, providers } = await setUp({ placeholderNote: true });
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
    const { tenant, openai, later, providers } = await setUp({}, { "x-weir-subject": "U-1" });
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
    const { tenant, openai, later } = await setUp({}, { "x-weir-subject": "U-1", ...session });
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
    const { tenant, openai } = await setUp({ ...policy, budget });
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
    const { tenant, openai } = await setUp();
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
      const { openai, providers } = await setUp({ replies: { types: { secret } } });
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
    const { openai, providers } = await setUp();
    await submit(openai, chatLines(1));
    const response = await openai.files.content([...providers.files.keys()].at(-1) as string);
    expect(await response.text()).toContain(textOf(0));
  });

  test("faulty batches are refused with the cause", async () => {
    const { openai } = await setUp();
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
    const { openai, providers } = await setUp();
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
  const { anthropic, later } = await setUp();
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
    const { gemini, later } = await setUp();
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
    const { gemini } = await setUp();
    const inlinedResponses = [{ response: { embedding: { values: [0.4111111111111111, 1] } } }];
    const metadata = { state: "BATCH_STATE_SUCCEEDED", output: { inlinedResponses: { inlinedResponses } } };
    gateway.upstream.handler = ({ method }) => ({ name: "batches/e", metadata: method === "GET" ? metadata : {} });
    await gemini.batches.createEmbeddings({ model: "m", src: { inlinedRequests: { contents: [textOf(0)] } } });
    expect(gateway.upstream.last.body).toMatch(/Write to (?!odile)\w+@example\./);
    const { dest } = await gemini.batches.get({ name: "batches/e" });
    expect(dest?.inlinedEmbedContentResponses).toEqual(inlinedResponses);
  });

  test("from a file", async () => {
    const { gemini, later } = await setUp();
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
    const { tenant, providers } = await setUp();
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

const ask = (openai: OpenAI, file_id: string) =>
  openai.responses.create({
    model: "m",
    store: false,
    input: [{ role: "user", content: [{ type: "input_file", file_id }] }],
  });

describe("a file that is no batch", () => {
  const csv = `name,email\nOdile Varga,${emailOf(0)}\n`;

  test("is masked with its name, passes by its id, and its values come back for the key that sent it", async () => {
    const { tenant, openai, providers } = await setUp();
    const file = await openai.files.create({
      file: new File([csv], "Odile Varga.csv", { type: "text/csv" }),
      purpose: "user_data",
    });
    expect(file.filename).toBe("Odile Varga.csv");
    expect(gateway.upstream.raw).not.toMatch(/odile|varga/i);
    expect((await ask(openai, file.id)).output_text).toBe(csv);
    expect((await ask(clientsOf(gateway, tenant.key, { "x-weir-session": "s" }).openai, file.id)).output_text).toBe(
      csv,
    );
    expect((await ask(clientsOf(gateway, await tenant.newKey()).openai, file.id)).output_text).toBe(
      providers.lastFile.text,
    );
    expect((await ask(openai, "file-elsewhere")).output_text).toContain("withheld");
  });

  test("a session is shown a second file that is named in the same words", async () => {
    const { openai } = await setUp({}, { "x-weir-session": "s" });
    for (const text of [textOf(0), textOf(1)]) {
      const { id } = await openai.files.create({ file: new File([text], "a.txt"), purpose: "user_data" });
      expect((await ask(openai, id)).output_text).toBe(text);
    }
  });

  test("is masked and passes by its id on Gemini and Anthropic too", async () => {
    const { gemini, anthropic, providers } = await setUp();
    const { uri } = await gemini.files.upload({
      file: new Blob([csv]),
      config: { mimeType: "text/csv", displayName: "Odile Varga" },
    });
    const contents = [{ fileData: { fileUri: uri, mimeType: "text/csv" } }];
    expect((await gemini.models.generateContent({ model: "m", contents })).text).toBe(csv);
    await anthropic.beta.files.upload({ file: new File([csv], "people.csv", { type: "text/csv" }) });
    expect(providers.files.size).toBe(2);
    expect(gateway.upstream.raw).not.toMatch(/odile|varga/i);
  });

  test("a PDF goes as its masked text, and a Word file stays one", async () => {
    const { openai, providers } = await setUp();
    await openai.files.create({ file: new File([await letterPdf()], "letter.pdf"), purpose: "user_data" });
    expect(providers.lastFile).toEqual({
      name: "letter.pdf.txt",
      text: expect.stringContaining("boiler was serviced"),
    });
    for (const value of PERSONAL) expect(providers.lastFile.text).not.toContain(value);
    const file = new File([await letterWord()], "letter.docx");
    const { response } = await openai.files.create({ file, purpose: "user_data" }).withResponse();
    expect(providers.lastFile).toEqual({ name: "letter.docx", text: expect.stringMatching(/^PK/) });
    expect(response.headers.get("x-weir-findings")).toContain("email=");
  });

  test("a picture is refused unless media may pass, and is then still media by its id", async () => {
    const { tenant, openai } = await setUp();
    const file = new File([Buffer.from("89504e470d0a1a0a0000000d49484452", "hex")], "a.png", { type: "image/png" });
    await expect(openai.files.create({ file, purpose: "vision" })).rejects.toThrow(/415/);
    await tenant.deploy({ upstreams: { openai: { media: "allow" } } });
    const { id } = await openai.files.create({ file, purpose: "vision" });
    await tenant.deploy({});
    expect((await ask(openai, id)).output_text).toContain("withheld");
  });
});

describe("purpose limits", () => {
  const record = "Slipped lumbar disc after lifting crates at the warehouse, prescribed naproxen twice daily";

  async function withEvidence() {
    const all = await setUp();
    await all.tenant.post("/_weir/v1/sessions/s/evidence", {
      id: "back",
      content: record,
      subject: "m",
      purpose: "care",
    });
    const clientFor = (purpose: string) =>
      clientsOf(gateway, all.tenant.key, { "x-weir-session": "s", "x-weir-purpose": purpose }).openai;
    return { ...all, clientFor };
  }

  test("hold for each line, and results are fetched for their batch's purpose unless another is stated", async () => {
    const { clientFor, later } = await withEvidence();
    const lines = [chatLine(0, record), chatLine(1)];
    const refused = await resultsOf(later.openai, await submit(clientFor("marketing"), lines));
    expect(refused.texts).toEqual([expect.stringContaining("[withheld"), textOf(1)]);
    expect(gateway.upstream.raw).not.toContain("lumbar");

    const batch = await submit(clientFor("care"), lines);
    expect((await resultsOf(later.openai, batch)).texts).toEqual([record, textOf(1)]);
    expect((await resultsOf(clientFor("marketing"), batch)).lines[0].error.code).toBe("evidence_discordance");
  });

  test("a file's values come back in the session that a subject's evidence implies", async () => {
    const { tenant } = await withEvidence();
    const { openai } = clientsOf(gateway, tenant.key, { "x-weir-subject": "m", "x-weir-purpose": "care" });
    for (const _ of ["once", "again"]) {
      const { id } = await openai.files.create({ file: new File([textOf(0)], "a.txt"), purpose: "user_data" });
      expect((await ask(openai, id)).output_text).toBe(textOf(0));
    }
  });

  test("a file with evidence in it serves only the purpose that it was uploaded for", async () => {
    const { clientFor, later } = await withEvidence();
    const { id } = await clientFor("care").files.create({ file: new File([record], "a.txt"), purpose: "user_data" });
    expect((await ask(clientFor("care"), id)).output_text).toBe(record);
    gateway.upstream.received = [];
    for (const openai of [clientFor("marketing"), later.openai])
      await expect(ask(openai, id)).rejects.toThrow(/403 evidence_discordance/);
    expect(gateway.upstream.received).toEqual([]);
  });

  test("such a file is refused while consent is withdrawn, and once its subject is erased", async () => {
    const { clientFor, tenant } = await withEvidence();
    const { id } = await clientFor("care").files.create({ file: new File([record], "a.txt"), purpose: "user_data" });
    const { openai } = clientsOf(gateway, tenant.key, { "x-weir-purpose": "care" });
    const subject = `/subjects/${(await tenant.admin("POST", "/refs", { subject: "m" })).body.subject}`;
    const consent = (status: string) => tenant.admin("POST", `${subject}/consents`, { purpose: "care", status });
    await consent("withdrawn");
    await expect(ask(openai, id)).rejects.toThrow(/403 evidence_discordance.*withdrawn/);
    await consent("granted");
    expect((await ask(openai, id)).output_text).toBe(record);
    await tenant.admin("DELETE", subject);
    await expect(ask(openai, id)).rejects.toThrow(/403 evidence_discordance.*erased/);
  });

  test("such a file is refused once its evidence has expired", async () => {
    async function uploadedInTime(marginMs: number) {
      const { tenant, openai } = await setUp({}, { "x-weir-session": "s", "x-weir-purpose": "care" });
      const expiresAt = Date.now() + marginMs;
      const evidence = { id: "back", content: record, subject: "m", purpose: "care", expiresAt };
      await tenant.post("/_weir/v1/sessions/s/evidence", evidence);
      const { id } = await openai.files.create({ file: new File([record], "a.txt"), purpose: "user_data" });
      return Date.now() < expiresAt ? { openai, id, expiresAt } : uploadedInTime(4 * marginMs);
    }
    const { openai, id, expiresAt } = await uploadedInTime(300);
    await new Promise((resolve) => setTimeout(resolve, expiresAt - Date.now() + 50));
    await expect(ask(openai, id)).rejects.toThrow(/403 evidence_discordance.*expired/);
  });
});

test.each([
  [{}, {}],
  [{}, { "x-weir-session": "s" }],
  [{ actions: { email: "substitute" } }, {}],
])("names and metadata are restored in later reads, for the key that sent them (%o, %o)", async (policy, headers) => {
  const { tenant, openai, later, providers } = await setUp(policy, headers);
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

test("a file search store takes by name only a file that Weir has read", async () => {
  const { gemini } = await setUp();
  const { name } = await gemini.files.upload({ file: new Blob([textOf(0)]), config: { mimeType: "text/plain" } });
  const take = (fileName = "") =>
    gemini.fileSearchStores.importFile({ fileSearchStoreName: "fileSearchStores/notes-1", fileName });
  await take(name);
  expect(gateway.upstream.last.json).toEqual({ fileName: name });
  await expect(take("files/from0elsewhere")).rejects.toThrow(/unsupported_media/);
});

test("deleting a tenant deletes its batches' rows and links", async () => {
  const lockers = () => objectsWithData(gateway.runtime.stateDir, "Locker");
  const { tenant, openai } = await setUp();
  const before = lockers();
  await resultsOf(openai, await submit(openai, chatLines(2)));
  expect(lockers()).toBeGreaterThan(before);
  await tenant.admin("DELETE", "");
  await expect.poll(lockers, { timeout: 20_000 }).toBeLessThanOrEqual(before);
});
