import fc from "fast-check";
import { expect, test } from "vitest";
import { MultipartReader, MultipartWriter, splitParts } from "../../../shared/read/multipart.ts";
import { LineSplitter, ListSplitter, type Splitter } from "../../../shared/read/splitters.ts";

const RUNS = { seed: 7, numRuns: 100 };
const size = fc.integer({ min: 1, max: 9 });
const decoded = (bytes?: Uint8Array) => Buffer.from(bytes ?? []).toString();
const cut = (bytes: Uint8Array, step: number) =>
  Array.from({ length: Math.ceil(bytes.length / step) }, (_, index) =>
    bytes.subarray(index * step, (index + 1) * step),
  );
const split = (splitter: Splitter, text: string, step: number) =>
  [...cut(Buffer.from(text), step).flatMap((chunk) => [...splitter.push(chunk)]), ...splitter.end()].map(decoded);

test("lines come whole, however they are cut", () => {
  for (let step = 1; step < 9; step++) expect(split(new LineSplitter(), "é1\r\n\r\n\n2", step)).toEqual(["é1\r", "2"]);
});

test("a list's items and what stands around them make up the body again", () => {
  const property = fc.property(fc.array(fc.jsonValue()), fc.jsonValue(), size, (items, other, step) => {
    const text = JSON.stringify(
      { before: { list: [other] }, in: { a: other, list: items, b: other }, list: [1] },
      null,
      step % 2,
    );
    const splitter = new ListSplitter([/^in$/, /^list$/]);
    const found = split(splitter, text, step);
    expect(found).toHaveLength(items.length);
    expect(JSON.parse(decoded(splitter.head) + found.join() + decoded(splitter.tail))).toEqual(JSON.parse(text));
  });
  fc.assert(property, RUNS);
  expect(() => split(new ListSplitter([/^a$/]), '{"a":[1,', 3)).toThrow(/ends inside/);
});

test("a form that the runtime wrote is read however it is cut, and the runtime reads what is written", async () => {
  const content = fc.array(fc.constantFrom("\r\n", "--", "é", "-")).map((pieces) => pieces.join(""));
  const property = fc.asyncProperty(content, size, async (text, step) => {
    const form = new FormData();
    form.set("empty", "");
    form.set("file", new File([text], "ä b.txt", { type: "text/plain" }));
    const sent = new Response(form);
    const reader = new MultipartReader(sent.headers.get("content-type") as string);
    const writer = new MultipartWriter();
    const pieces = cut(new Uint8Array(await sent.arrayBuffer()), step).flatMap((chunk) => [...reader.push(chunk)]);
    reader.end();
    const body = Buffer.concat([
      ...pieces.map((piece) => (piece instanceof Uint8Array ? piece : writer.head(piece))),
      writer.end(),
    ]);
    const read = await new Response(body, { headers: { "content-type": writer.contentType } }).formData();
    const file = read.get("file") as File;
    expect([read.get("empty"), file.name, await file.text()]).toEqual(["", "ä b.txt", text]);
  });
  await fc.assert(property, RUNS);
});

test("a part's name may be extended, and a body that breaks off or is encoded is refused", () => {
  const parts = (head: string, end = "--") =>
    splitParts("multipart/mixed; boundary=b", Buffer.from(`--b\r\n${head}\r\n\r\nx\r\n--b${end}`));
  expect(parts("Content-Disposition: attachment; filename*=UTF-8''%C3%A4+b")[0][0].filename).toBe("ä+b");
  expect(() => parts("A: b", "")).toThrow(/ends before/);
  expect(() => parts("Content-Transfer-Encoding: base64")).toThrow(/Transfer-Encoding/);
});
