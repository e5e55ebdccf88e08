import type OpenAI from "openai";
import { describe, expect, test } from "vitest";
import { letterPdf, letterWord, PERSONAL } from "../../../support/files.ts";
import { useGateway } from "../../../support/gateway.ts";
import { clientsOf } from "./providers.ts";
import { chatLine, emailOf, resultsOf, setUp, submit, textOf } from "./support.ts";

const gateway = useGateway();

const ask = (openai: OpenAI, file_id: string) =>
  openai.responses.create({
    model: "m",
    store: false,
    input: [{ role: "user", content: [{ type: "input_file", file_id }] }],
  });

describe("a file that is no batch", () => {
  const csv = `name,email\nOdile Varga,${emailOf(0)}\n`;

  test("is masked with its name, passes by its id, and its values come back for the key that sent it", async () => {
    const { tenant, openai, providers } = await setUp(gateway);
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
    const { openai } = await setUp(gateway, {}, { "x-weir-session": "s" });
    for (const text of [textOf(0), textOf(1)]) {
      const { id } = await openai.files.create({ file: new File([text], "a.txt"), purpose: "user_data" });
      expect((await ask(openai, id)).output_text).toBe(text);
    }
  });

  test("is masked and passes by its id on Gemini and Anthropic too", async () => {
    const { gemini, anthropic, providers } = await setUp(gateway);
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
    const { openai, providers } = await setUp(gateway);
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
    const { tenant, openai } = await setUp(gateway);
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
    const all = await setUp(gateway);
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

  test("a store has the limits of its files, until they are removed from it", async () => {
    const { clientFor, tenant } = await withEvidence();
    const [care, ads] = [clientFor("care"), clientFor("marketing")];
    const { id } = await care.files.create({ file: new File([record], "a.txt"), purpose: "assistants" });
    gateway.upstream.handler = () => ({ id: "vs_2", output: [], data: [] });
    const search = (openai: OpenAI, store: string) =>
      openai.responses.create({ model: "m", input: "Hi", tools: [{ type: "file_search", vector_store_ids: [store] }] });
    await care.vectorStores.files.create("vs_1", { file_id: id });
    expect((await care.vectorStores.create({ file_ids: [id] })).id).toBe("vs_2");
    await Promise.all([search(care, "vs_1"), search(ads, "vs_3")]);
    gateway.upstream.received = [];
    const refusal = /403 evidence_discordance.*store.*another purpose/;
    for (const store of ["vs_1", "vs_2"]) await expect(search(ads, store)).rejects.toThrow(refusal);
    await expect(ads.vectorStores.search("vs_1", { query: "back" })).rejects.toThrow(refusal);
    await expect(ads.vectorStores.files.content(id, { vector_store_id: "vs_1" })).rejects.toThrow(refusal);
    expect(gateway.upstream.received).toEqual([]);

    await ads.vectorStores.files.delete(id, { vector_store_id: "vs_1" });
    await search(ads, "vs_1");
    await tenant.admin("DELETE", `/subjects/${(await tenant.admin("POST", "/refs", { subject: "m" })).body.subject}`);
    await expect(search(care, "vs_2")).rejects.toThrow(/403 evidence_discordance.*erased/);
  });

  test("so has Gemini's, whether a file is imported or uploaded into it", async () => {
    const { tenant } = await withEvidence();
    const as = (purpose: string) =>
      clientsOf(gateway, tenant.key, { "x-weir-session": "s", "x-weir-purpose": purpose }).gemini;
    const upload = { file: new Blob([record]), config: { mimeType: "text/plain" } };
    const { name: fileName = "" } = await as("care").files.upload(upload);
    await as("care").fileSearchStores.importFile({ fileSearchStoreName: "fileSearchStores/a", fileName });
    gateway.upstream.handler = ({ url }, response) => {
      response.setHeader("x-goog-upload-url", `${gateway.upstream.url}${url}?upload_id=theirs`);
      response.setHeader("x-goog-upload-status", "final");
      return { name: "fileSearchStores/b/upload/operations/1" };
    };
    await as("care").fileSearchStores.uploadToFileSearchStore({ fileSearchStoreName: "fileSearchStores/b", ...upload });
    for (const store of ["a", "b"]) {
      const config = { tools: [{ fileSearch: { fileSearchStoreNames: [`fileSearchStores/${store}`] } }] };
      const search = (purpose: string) => as(purpose).models.generateContent({ model: "m", contents: "Hi", config });
      await search("care");
      await expect(search("marketing")).rejects.toThrow(/evidence_discordance/);
    }
  });

  test("such a file is refused once its evidence has expired", async () => {
    async function uploadedInTime(marginMs: number) {
      const { tenant, openai } = await setUp(gateway, {}, { "x-weir-session": "s", "x-weir-purpose": "care" });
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

test("a file search store takes by name only a file that Weir has read", async () => {
  const { gemini } = await setUp(gateway);
  const { name } = await gemini.files.upload({ file: new Blob([textOf(0)]), config: { mimeType: "text/plain" } });
  const take = (fileName = "") =>
    gemini.fileSearchStores.importFile({ fileSearchStoreName: "fileSearchStores/notes-1", fileName });
  await take(name);
  expect(gateway.upstream.last.json).toEqual({ fileName: name });
  await expect(take("files/from0elsewhere")).rejects.toThrow(/unsupported_media/);
});
