import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { NOTE } from "../../../shared/decide/note.ts";
import { anthropic } from "../../shared/protocols/drivers/anthropic.ts";
import { CHAT, newSession, repeating } from "../../support/chat.ts";
import { placeholdersIn } from "../../support/fakes.ts";
import {
  base64Of,
  dataUrl,
  EMAIL,
  excelOf,
  letterPdf,
  letterWord,
  PERSONAL,
  PICTURE,
  pdfOf,
  TYPES,
  unzipped,
} from "../../support/files.ts";
import { useGateway } from "../../support/gateway.ts";
import { withTool } from "../routes/tools/support.ts";

const gateway = useGateway();
const [pdf, word, scan] = await Promise.all([letterPdf(), letterWord(), pdfOf([[]])]);
const CSV = `name,email\nJürgen Müller,${EMAIL}\n`;
const withheldIn = (response: Response) => response.headers.get("x-weir-withheld");

function expectMasked(text: string): void {
  expect(text).toContain("boiler was serviced on Tuesday");
  for (const value of PERSONAL) expect(text).not.toContain(value);
}

const said = (...content: object[]) => ({ model: "m", messages: [{ role: "user", content }] });
const chatFile = (bytes: Uint8Array, type: string) => ({ type: "file", file: { file_data: dataUrl(bytes, type) } });
const source = (bytes: Uint8Array, media_type: string) => ({ type: "base64", media_type, data: base64Of(bytes) });

const PROTOCOLS = [
  {
    path: CHAT,
    body: (bytes: Uint8Array, type: string) => said(chatFile(bytes, type)),
    part: (json: any) => json.messages[0].content[0],
    form: (text: unknown) => ({ type: "text", text }),
  },
  {
    path: "/openai/v1/responses",
    body: (bytes: Uint8Array, type: string) => ({
      input: [{ role: "user", content: [{ type: "input_file", filename: "a", file_data: dataUrl(bytes, type) }] }],
    }),
    part: (json: any) => json.input[0].content[0],
    form: (text: unknown) => ({ type: "input_text", text }),
  },
  {
    path: "/anthropic/v1/messages",
    body: (bytes: Uint8Array, type: string) => said({ type: "document", source: source(bytes, type) }),
    part: (json: any) => json.messages[0].content[0],
    form: (data: unknown) => ({ type: "document", source: { type: "text", media_type: "text/plain", data } }),
  },
  {
    path: "/gemini/v1beta/models/m:generateContent",
    body: (bytes: Uint8Array, mimeType: string) => ({
      contents: [{ parts: [{ inlineData: { mimeType, data: base64Of(bytes) } }] }],
    }),
    part: (json: any) => json.contents[0].parts[0],
    form: (text: unknown) => ({ text }),
  },
  {
    path: "/gemini/v1beta/interactions",
    body: (bytes: Uint8Array, mime_type: string) => ({
      model: "m",
      input: [{ type: "document", mime_type, data: base64Of(bytes) }],
    }),
    part: (json: any) => json.input[0],
    form: (text: unknown) => ({ type: "text", text }),
  },
];

describe.each(PROTOCOLS)("attached to $path", ({ path, body, part, form }) => {
  const sender = async (policy = {}) => {
    const tenant = await gateway.tenant(policy);
    gateway.upstream.handler = () => ({});
    return async (bytes: Uint8Array, type: string) => {
      const response = await tenant.post(path, body(bytes, type));
      return { withheld: withheldIn(response), part: part(gateway.upstream.last.json) };
    };
  };

  test("a document goes as its masked text, and what cannot be read as a note that both sides get", async () => {
    const send = await sender();
    expect(await send(pdf, TYPES.pdf)).toEqual({ withheld: null, part: form(expect.stringContaining("## Page 2")) });
    expectMasked(gateway.upstream.last.body);
    expect((await send(word, TYPES.docx)).withheld).toBe("media=1");
    expectMasked(gateway.upstream.last.body);
    expect(await send(scan, TYPES.pdf)).toEqual({
      withheld: "scanned=1",
      part: form(expect.stringContaining("its pages are pictures")),
    });
  });

  test("the preset for coding agents passes pictures and scans, and nothing that can be read", async () => {
    const send = await sender({ extends: ["default", "coding-agent"] });
    for (const [bytes, type] of [
      [PICTURE, "image/png"],
      [scan, TYPES.pdf],
    ] as const)
      expect(await send(bytes, type)).toEqual({ withheld: null, part: part(body(bytes, type)) });
    await send(pdf, "image/png");
    expectMasked(gateway.upstream.last.body);
    const masked = form(expect.stringMatching(/name,email\n\[FIRST_NAME_\w+\] \[SURNAME_\w+\],\[EMAIL_\w+\]/));
    expect((await send(Buffer.from(CSV), "application/vnd.ms-excel")).part).toEqual(masked);
    expect((await send(Buffer.from(`\ufeff${CSV}`, "utf16le"), "text/csv")).part).toEqual(masked);
    expect((await send(Buffer.from(CSV, "latin1"), "application/vnd.ms-excel")).withheld).toBe("encoding=1");
    expect((await send(gzipSync(CSV), "image/png")).withheld).toBe("format=1");
  });
});

test("the answer is restored, history stays as it was sent, and no document is taken for another", async () => {
  const tenant = await gateway.tenant();
  gateway.upstream.handler = repeating;
  const session = newSession();
  const first = said(chatFile(pdf, TYPES.pdf));
  expect(await (await tenant.post(CHAT, first, session)).text()).toContain(EMAIL);
  const sent = gateway.upstream.last.json.messages[0];
  await tenant.deploy({ media: "allow", types: { email: { ladder: ["allow"] } } });
  await tenant.post(
    CHAT,
    { ...first, messages: [...first.messages, ...said(chatFile(word, TYPES.docx)).messages] },
    session,
  );
  const [again, other] = gateway.upstream.last.json.messages;
  expect(again).toEqual(sent);
  expect(other.content[0].text).toMatch(/_NAME_\w+\] \[SURNAME_\w+\], the boiler/);
});

test("a document keeps its title, citations and cache marker, and carries the note on placeholders", async () => {
  const tenant = await gateway.tenant({ placeholderNote: true });
  gateway.upstream.handler = anthropic.mock(() => ({ text: "Done" }));
  const kept = { citations: { enabled: true }, cache_control: { type: "ephemeral" } };
  const block = { title: EMAIL, type: "document", ...kept, source: source(pdf, TYPES.pdf) };
  await tenant.post("/anthropic/v1/messages", said(block));
  const [sent] = gateway.upstream.last.json.messages[0].content;
  expect(sent).toMatchObject({ ...kept, title: placeholdersIn(sent.source.data, "EMAIL")[0] });
  expect(sent.source.data.startsWith(`${NOTE}\n\n## Page 1`)).toBe(true);
});

describe("a tool's result", () => {
  const fetched = async (bytes: Uint8Array, type: string, crm = {}, policy = {}) => {
    const { send } = await withTool(gateway, crm, policy);
    gateway.upstream.handler = (_, response) => void response.setHeader("content-type", type).end(bytes);
    return send("GET", "/crm/file");
  };

  test("that is a document reaches the agent as masked text, within its maxLength", async () => {
    const response = await fetched(word, "application/octet-stream", { media: "allow" });
    expect(response.headers.get("content-type")).toBe("text/plain; charset=utf-8");
    expectMasked(await response.text());
    expect((await (await fetched(word, TYPES.docx, { results: { maxLength: 200 } })).text()).length).toBeLessThan(300);
    expect(await (await fetched(pdf, TYPES.pdf, {}, { mode: "observe" })).bytes()).toEqual(pdf);
  });

  test("is decoded as it declares, or withheld with the cause", async () => {
    const xml = Buffer.from(`<?xml version="1.0" encoding="ISO-8859-1"?><a>Grüße an ${EMAIL}</a>`, "latin1");
    expect(await (await fetched(xml, "application/xml")).text()).toMatch(/encoding="UTF-8"\?><a>Grüße an \[EMAIL_/);
    const response = await fetched(Buffer.from(CSV, "latin1"), "text/csv", { media: "allow" });
    expect([withheldIn(response), await response.text()]).toEqual(["encoding=1", expect.stringContaining("UTF-8")]);
  });

  test("from MCP has its documents read, in a resource and in its data", async () => {
    const { post } = await withTool(gateway, { protocol: "mcp", media: "allow" });
    const resource = { uri: "file:///a.pdf", mimeType: TYPES.pdf, blob: base64Of(pdf) };
    const result = { content: [{ type: "resource", resource }], structuredContent: { file: base64Of(word) } };
    gateway.upstream.handler = () => ({ jsonrpc: "2.0", id: 1, result });
    const response = await post("/crm", { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "get" } });
    const { content, structuredContent } = ((await response.json()) as any).result;
    expect(content[0].resource).toEqual({ uri: resource.uri, mimeType: "text/plain", text: expect.any(String) });
    expectMasked(content[0].resource.text);
    expectMasked(structuredContent.file);
  });
});

test("the filter takes a document as a data URL", async () => {
  const tenant = await gateway.tenant();
  const response = await tenant.post("/_weir/v1/filter", { sink: "log", value: dataUrl(pdf, TYPES.pdf) });
  expectMasked(((await response.json()) as any).value);
});

test("the playground shows a file as it is read and as it is sent", async () => {
  const tenant = await gateway.tenant({ placeholderNote: true });
  const { body } = await tenant.admin("POST", "/playground", { file: { data: base64Of(word) } });
  expect(body.read).toContain("Author: tlindq7");
  expect(body.sent).toContain("Author: [USERNAME_");
  expectMasked(body.sent);
});

test("a Word file among a tool's arguments is rewritten in place", async () => {
  const { post } = await withTool(gateway, {
    actions: { email: "mask", phone: "mask", person: "mask", username: "mask" },
  });
  gateway.upstream.handler = () => ({});
  expect((await post("/crm/send", { file: base64Of(word) })).status).toBe(200);
  const sent = unzipped(Buffer.from(gateway.upstream.last.json.file, "base64"));
  expect(sent).toContain("A copy went to [EMAIL]");
  expect(sent).not.toContain(EMAIL);
});

function upload(key: string, file: File): Promise<Response> {
  const body = new FormData();
  body.set("purpose", "user_data");
  body.set("file", file);
  return fetch(`${gateway.url}/openai/v1/files`, { method: "POST", headers: { authorization: `Bearer ${key}` }, body });
}

test.each([
  ["a hidden date and a formula", new Date("1984-03-09"), { formula: "YEAR(People!A2)" }, "formulas=1"],
  ["no formula", new Date("1984-03-09"), 7, null],
  ["only hidden text", "9 March 1984", { formula: "1+1" }, null],
])("the caller is told if formulas may break: %s", async (_, born, total, header) => {
  const { key } = await gateway.tenant();
  gateway.upstream.handler = () => ({ id: "file-1" });
  const bytes = await excelOf((book) => {
    book.addWorksheet("People").addRows([
      ["Date of birth", "Item"],
      [born, "Valve"],
    ]);
    book.addWorksheet("Totals").addRow([total]);
  });
  const response = await upload(key, new File([Buffer.from(bytes)], "people.xlsx"));
  expect(response.headers.get("x-weir-findings")).toContain("birth_date");
  expect(withheldIn(response)).toBe(header);
  const { post } = await withTool(gateway, { actions: { birth_date: "mask" } });
  const sent = await post("/crm/send", { file: base64Of(bytes) });
  expect([sent.status, withheldIn(sent)]).toEqual([200, header]);
});

test("a PDF that is uploaded to a provider arrives as its masked text, and a scan is refused", async () => {
  const { key } = await gateway.tenant();
  gateway.upstream.handler = () => ({ id: "file-1" });
  const uploadPdf = (bytes: Uint8Array) =>
    upload(key, new File([Buffer.from(bytes)], "letter.pdf", { type: TYPES.pdf }));
  expect((await uploadPdf(pdf)).status).toBe(200);
  expect(gateway.upstream.last.body).toContain('filename="letter.pdf.txt"');
  expectMasked(gateway.upstream.last.body);
  expect((await uploadPdf(scan)).status).toBe(415);
});
