import { createHash } from "node:crypto";
import OpenAI from "openai";
import { describe, expect, test } from "vitest";
import { WITHHELD_NOTE } from "../../../shared/read/media.ts";
import { newSession, repeating, say } from "../../support/chat.ts";
import { base64Of, dataUrl, EMAIL, letterPdf, letterWord, PERSONAL, PICTURE, TYPES } from "../../support/files.ts";
import { useGateway } from "../../support/gateway.ts";
import { withTool } from "../routes/tools/support.ts";

const gateway = useGateway();
const [pdf, word] = await Promise.all([letterPdf(), letterWord()]);
const photo = Buffer.concat([PICTURE, createHash("shake256", { outputLength: 3000 }).digest()]);
const PHOTO_URL = dataUrl(photo, "image/png");
const wrapped = (bytes: Uint8Array, lineEnd: string): string => base64Of(bytes).replace(/.{76}(?!$)/g, `$&${lineEnd}`);
const sent = (): string => gateway.upstream.last.json.messages[0].content.replace(/_[a-z\d]{8}\]/g, "]");

async function send(text: string, policy = {}) {
  gateway.upstream.handler = repeating;
  return say(await gateway.tenant(policy), text, newSession());
}

const PICTURES = [
  ["Markdown", "![Image](", PHOTO_URL, ")"],
  ["HTML", '<img src="', PHOTO_URL, '">'],
  ["a Python record", "{'content': '", base64Of(photo), "'}"],
  ["JSON after a word", 'Got {"a":"', PHOTO_URL.replace(/(?<=,.*)\//g, "\\/"), '"}'],
  ["a pasted mail", "Content-Transfer-Encoding: base64\r\n\r\n", wrapped(photo, "\r\n"), "\r\n--part--"],
  ["a vCard", "PHOTO;ENCODING=b:", wrapped(photo, "\r\n "), "\r\nEND:VCARD"],
  ["first place", "", PHOTO_URL, ""],
  ["first place, in bare base64", "", base64Of(photo), ""],
];

describe.each(PICTURES)("a picture in %s", (_, before, picture, after) => {
  const text = `${before}${picture}${after} Did ${EMAIL} send it?`;

  test("is withheld, and the words around it arrive", async () => {
    const reply = await send(text);
    expect(sent()).toBe(`${before}${WITHHELD_NOTE}${after} Did [EMAIL] send it?`);
    expect([reply.header("withheld"), reply.text]).toEqual(["media=1", EMAIL]);
  });

  test.each([{ media: "allow" }, { extends: ["coding-agent"] }])(
    "passes with %j, and its words are read",
    async (policy) => {
      await send(text, policy);
      expect(sent()).toBe(text.replace(EMAIL, "[EMAIL]"));
    },
  );
});

test.each([
  ["a link", `<a href="${dataUrl(pdf, TYPES.pdf)}">letter</a>`],
  ["a Python record", `{'name': 'letter', 'content': '${base64Of(word)}'}`],
  ["wrapped lines", `$ base64 letter\n${wrapped(word, "\n")}\n$ exit`],
])("a document in %s gives way to its text", async (_, text) => {
  const reply = await send(text);
  expect(sent()).toContain("boiler was serviced on Tuesday");
  expect(sent()).not.toMatch(new RegExp([...PERSONAL, "[\\w+/]{60}"].join("|")));
  expect(reply.text).toContain(EMAIL);
});

test("a table keeps its header past the pictures in its cells", async () => {
  const table = (picture: string, name: string, date: string): string =>
    `| Photo | Last name | Date of birth |\n| --- | --- | --- |${`\n| ![](${picture}) | ${name} | ${date} |`.repeat(2)}`;
  await send(table(PHOTO_URL, "quillfeather", "1979-06-23"));
  expect(sent()).toBe(table(WITHHELD_NOTE, "[SURNAME]", "[BIRTH_DATE]"));
});

test("a value that a picture cuts in two is hidden", async () => {
  await send(`Mail odile.varga@${PHOTO_URL}fernhollow.example now`);
  expect(sent()).toBe(`Mail [EMAIL]${WITHHELD_NOTE} now`);
});

test.each([
  ["an example", `Write data:image/png;base64,iVBORw0KGgo... in the tag. ${"Then save the page. ".repeat(20)}`],
  ["a path", `See /srv/9j/${"reports/".repeat(40)}`],
])("%s is no file", async (_, text) => {
  expect((await send(text)).header("withheld")).toBeNull();
  expect(sent()).toBe(text);
});

test("a chunk with a picture is embedded without it", async () => {
  const { key } = await gateway.tenant();
  gateway.upstream.handler = () => ({ data: [] });
  const sdk = new OpenAI({ baseURL: `${gateway.url}/openai/v1`, apiKey: key });
  await sdk.embeddings.create({ model: "m", input: [`Figure 2 ![](${PHOTO_URL})`] });
  expect(gateway.upstream.last.json.input).toEqual([`Figure 2 ![](${WITHHELD_NOTE})`]);
});

test("a tool is sent a page with a picture only where media is allowed", async () => {
  const body = { html: `<p>Hello</p><img src="${PHOTO_URL}">` };
  gateway.upstream.handler = () => ({});
  expect((await (await withTool(gateway)).post("/crm/send", body)).status).toBe(415);
  expect(gateway.upstream.received).toEqual([]);
  await (await withTool(gateway, { media: "allow" })).post("/crm/send", body);
  expect(gateway.upstream.last.json).toEqual(body);
});
