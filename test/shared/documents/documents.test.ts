import { brotliCompressSync, constants, deflateSync, gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { createDetector } from "../../../shared/detect/detector.ts";
import { openBase64, scheduleExtractionsWith, withFiles } from "../../../shared/read/files.ts";
import { scanFile } from "../../../shared/read/scan-text.ts";
import {
  AUTHOR,
  base64Of,
  customersExcel,
  EMAIL,
  excelOf,
  letterPdf,
  letterWord,
  mailOf,
  NAME,
  PHONE,
  PICTURE,
  pdfOf,
  withMembers,
} from "../../support/files.ts";
import { shown } from "./support.ts";

const detector = createDetector();
const [word, excel, pdf] = await Promise.all([letterWord(), customersExcel(), letterPdf()]);
const textOf = async (bytes: Uint8Array, label = {}): Promise<string> => (await shown(bytes, label)).text;
async function foundIn(bytes: Uint8Array): Promise<string[]> {
  const content = await shown(bytes);
  return scanFile(detector, content).map(({ start, end }) => content.text.slice(start, end));
}

describe("a PDF", () => {
  test("gives its pages, form values, author and attachments", async () => {
    const file = await pdfOf([["Claim form"], []], async (document) => {
      const field = document.getForm().createTextField("claim.Surname");
      field.setText("Quillfeather");
      field.addToPage(document.getPage(0));
      document.setAuthor("tlindq7");
      await document.attach(excel, "orders.xlsx");
    });
    const { text, withheld } = await shown(file);
    expect(text).toMatch(/^## Page 1\nClaim form\nSurname: Quillfeather\n\n## Page 2\n\[This page has no text/);
    expect(text).toContain("## Attached file: orders.xlsx\n## Sheet: Orders");
    expect(withheld).toEqual(["scanned", "media"]);
    expect(await foundIn(file)).toEqual(expect.arrayContaining(["Quillfeather", "tlindq7", EMAIL]));
  });

  test("has values whole again that a line break has cut", async () => {
    const lines = [
      "The engineer who came to look at the pump was Odile",
      "Varga, who can be reached on any weekday at odile.varga@",
      "fernhollow.example or, in an emer-",
      "gency, on +44 7700",
      "900412.",
    ];
    const file = await pdfOf([lines]);
    expect(await foundIn(file)).toEqual([NAME, EMAIL, PHONE]);
    expect(await textOf(file)).toContain("in an emergency");
  });

  test("has labels in its tables, above or beside their values", async () => {
    const file = await pdfOf([
      ["Surname\tPart", "quillfeather\tValve"],
      ["Date of birth\t09/03/1984\tPlan", "Last name\tbrightwater\tGold"],
    ]);
    expect(await foundIn(file)).toEqual(["quillfeather", "09/03/1984", "brightwater"]);
  });

  test.each([
    ["Item\tPassport\tDate of", "\tnumber\tbirth"],
    ["\tPassport\tDate of", "Item\tnumber\tbirth"],
    ["Item\tPassport\tDate of", "Name\tNumber\tBirth"],
    ["Item\tPassport\tDate", "\tnumber\tof", "\t\tbirth"],
    ["Spring tour", "Item\tPassport no.\tDate of", "\t\tbirth"],
  ])("has labels in a header of several lines: %j %j", async (...header) => {
    const file = await pdfOf([[...header, "Valve\t533401372\t1984-03-09", "Pump\t488120945\t1990-11-23"]]);
    expect(await foundIn(file)).toEqual(["533401372", "1984-03-09", "488120945", "1990-11-23"]);
  });

  test("keeps the rows of a form apart, and a header apart from its first row", async () => {
    const pages = [
      ["Plan\tGold", "Surname\tquillfeather", "Phone\tnone"],
      ["Surname\tItem", "brightwater\tPhone", "tanglewood\tValve"],
    ];
    const text = await textOf(await pdfOf(pages));
    for (const lines of pages) expect(text).toContain(lines.join("\n"));
  });

  test("keeps a table's columns where they stand close, and where a cell is empty or takes two lines", async () => {
    const cells: [string, number, number][] = [
      ["Part", 40, 0],
      ["Last name", 90, 0],
      ["Date of birth", 148, 0],
      ["Email", 214, 0],
      ["Brass", 40, 1],
      ["valve", 40, 1.7],
      ["quillfeather", 90, 1],
      ["1984-03-09", 148, 1],
      ["odile.varga@", 214, 1],
      ["fernhollow.example", 214, 1.7],
      ["brightwater", 90, 3],
      ["1979-11-30", 148, 3],
      ["Thanks", 40, 5],
    ];
    const file = await pdfOf([], (document) => {
      const page = document.addPage();
      for (const [text, x, row] of cells) page.drawText(text, { x, y: 800 - 18 * row, size: 10 });
    });
    expect(await textOf(file)).toContain(
      `Part\tLast name\tDate of birth\tEmail\nBrass valve\tquillfeather\t1984-03-09\t${EMAIL}\n\tbrightwater\t1979-11-30\t\nThanks\n`,
    );
    expect(await foundIn(file)).toEqual(["quillfeather", "1984-03-09", EMAIL, "brightwater", "1979-11-30"]);
  });

  test("in Japanese is read where its font has no map of its own", async () => {
    const { PDFHexString, PDFName, PDFOperator, PDFString } = await import("pdf-lib");
    const file = await pdfOf([["Notice"]], (document) => {
      const page = document.getPage(0);
      const CIDSystemInfo = { Registry: PDFString.of("Adobe"), Ordering: PDFString.of("Japan1"), Supplement: 2 };
      const named = { Type: "Font", BaseFont: "HeiseiMin-W3" };
      const FontDescriptor = { Type: "FontDescriptor", FontName: "HeiseiMin-W3", Flags: 4 };
      const DescendantFonts = [{ ...named, Subtype: "CIDFontType0", CIDSystemInfo, FontDescriptor }];
      const font = document.context.obj({ ...named, Subtype: "Type0", Encoding: "90ms-RKSJ-H", DescendantFonts });
      page.node.setFontDictionary(PDFName.of("J"), document.context.register(font));
      const operators = [["BT"], ["Tf", PDFName.of("J"), "12"], ["Tj", PDFHexString.of("93fa967b8cea")], ["ET"]];
      page.pushOperators(...operators.map(([name, ...operands]) => PDFOperator.of(name as any, operands as any)));
    });
    expect(await textOf(file)).toContain("日本語");
  });
});

test("Word gives its body with split words joined, and its changes, comments, notes, headers and links", async () => {
  const text = await textOf(word);
  for (const expected of [
    `Dear ${NAME}, the boiler was serviced on Tuesday & works.\n`,
    `Deleted: Or ring ${PHONE}.`,
    "| Surname | Part |\n| --- | --- |\n| Quillfeather | Valve |\n",
    `Comment by ${AUTHOR}: Check the warranty`,
    `A copy went to ${EMAIL}`,
    `## Header\nService report for ${NAME}`,
    `Link: mailto:${EMAIL}`,
    "Author: tlindq7",
    "[Weir withheld this file's pictures",
  ])
    expect(text).toContain(expected);
});

describe("a sheet", () => {
  test("shows dates as dates, and its notes, footer and hidden sheets", async () => {
    const text = await textOf(excel);
    expect(text).toContain("Spring orders\n\n| Last name | Phone | Date of birth | Item | Total |\n");
    expect(text).toContain("| Quillfeather | 4155550132 | 1984-03-09 | Valve | 12.5 |\n");
    for (const expected of [`On D4: Ask ${EMAIL}`, `Printed for ${EMAIL}`, `## Hidden sheet: ${NAME}`])
      expect(text).toContain(expected);
  });

  const PEOPLE = [
    ["quillfeather", "Valve"],
    ["brightwater", "Pump"],
  ];
  test.each<[string, unknown[][]]>([
    ["under a header", [["Surname", "Part"], ...PEOPLE]],
    ["under a title of two cells", [["Orders", "Spring"], ["Surname", "Part"], ...PEOPLE]],
    ["under a header with a year and a colon", [["Surname", "Bought in 2026: what?"], ...PEOPLE]],
    ["after empty rows", [["Surname", "Part"], [], PEOPLE[0], [], [], PEOPLE[1]]],
    ["after empty columns", [["Surname", "Part"], ...PEOPLE].map((row) => [null, null, ...row])],
    ["in the only column", [["Surname"], ...PEOPLE.map(([name]) => [name])]],
    ["in a second table", [["Email", "Plan"], ["none", "Gold"], [], ["Surname", "Part"], ...PEOPLE]],
    ["beside their labels", PEOPLE.map(([name, part]) => ["Surname", name, "Part", part])],
    ["beside merged labels", PEOPLE.map(([name]) => ["Surname", null, name])],
    [
      "beside cells with bars and lines",
      [["Part", "Surname"], ...PEOPLE.map(([name, part]) => [`${part} | a\nb`, name])],
    ],
  ])("has its values labelled %s", async (_, rows) => {
    const file = await excelOf((book) => book.addWorksheet("Data").addRows(rows));
    expect(await foundIn(file)).toEqual(["quillfeather", "brightwater"]);
  });

  test("has a birth date found that is stored as a count of days", async () => {
    const file = await excelOf((book) =>
      book.addWorksheet("Data").addRows([
        ["Born", "Units"],
        [30750, 30751],
      ]),
    );
    expect(await foundIn(file)).toEqual(["30750"]);
  });

  test("shows a formula that has no result, and a carriage return as a space", async () => {
    const row = ["one_x000D_two", { formula: "2*3" }, { formula: 'T("")', result: "" }, { formula: "1+1", result: 2 }];
    const file = await excelOf((book) => book.addWorksheet("Data").addRow(row));
    expect(await textOf(file)).toContain("| one two | =2*3 |  | 2 |");
  });

  test("shows a number as its format's digits", async () => {
    const file = await excelOf((book) => {
      const row = book.addWorksheet("Data").addRow([2134, 4155550132, 0.125, 0.1 + 0.2]);
      for (const [index, format] of ["00000", "[<=9999999]###-####;(###) ###-####", "0%"].entries())
        row.getCell(index + 1).numFmt = format;
    });
    expect(await textOf(file)).toContain("| 02134 | (415) 555-0132 | 12.5% | 0.3 |");
  });

  test.each([
    ["[h]:mm:ss", 1.25, "30:00:00"],
    ["[hh]:mm", 1.5625, "37:30:00"],
    ["[mm]:ss", -0.0625, "-01:30:00"],
    ["h:mm", 0.25, "06:00:00"],
    ["000\\.000\\.000\\-00", 1234567890, "012.345.678-90"],
    ['0#"."##"."##"."##"."##', 612345678, "06.12.34.56.78"],
    ["0000.00", 12, "12"],
  ])("shows a number in the format %s as a person reads it", async (numFmt, value, expected) => {
    const file = await excelOf((book) => {
      book.addWorksheet("Data").addRow(["Row", value]).getCell(2).numFmt = numFmt;
    });
    expect(await textOf(file)).toContain(`| Row | ${expected} |`);
  });
});

test("a mail gives its headers, its body and its attachments, whatever its label", async () => {
  const attachments = [
    { filename: "report.pdf", content: Buffer.from(pdf) },
    { filename: "logo.png", content: PICTURE },
  ];
  const mail = await mailOf({ subject: "Grüße", html: "<style>p{}</style><p>Schöne <b>Woche</b></p>", attachments });
  const { text, withheld } = await shown(mail, { type: "text/plain" });
  expect(text).toContain(`From: ${NAME} <${EMAIL}>`);
  expect(text).toContain("Subject: Grüße\n\nSchöne Woche\n\n## Attached file: report.pdf\n## Page 1");
  expect(withheld).toEqual(["media"]);
  const mailbox = [1, 2].map(
    (n) => `From a@b.example Mon Jan  5 10:00:00 2026\nReceived: by c\nSubject: ${n}\n\nBody ${n}\n`,
  );
  expect(await textOf(Buffer.from(mailbox.join("\n")))).toBe("Subject: 1\n\nBody 1\n\nSubject: 2\n\nBody 2\n");
});

test.each(["\ufeff", "\r\n"])("a mail that was saved with %j before its headers is still read as one", async (lead) => {
  const mail = await mailOf({ text: "Schöne Woche", attachments: [{ filename: "a.pdf", content: Buffer.from(pdf) }] });
  expect(await textOf(Buffer.concat([Buffer.from(lead), mail]))).toBe(await textOf(mail));
});

test("a mail keeps the rows of its table, and decodes an attachment by its charset", async () => {
  const html = "<table><tr><td><p>Surname</p><td><p>Part</p><tr><td><p>quillfeather</p><td><p>Valve</p></table>";
  const attachments = [
    { filename: "a.csv", contentType: "text/csv; charset=windows-1252", content: Buffer.from("Köln", "latin1") },
    { filename: "b.csv", contentType: "text/csv; charset=us-ascii", content: Buffer.from("Zürich") },
  ];
  const text = await textOf(await mailOf({ html, attachments }));
  for (const expected of ["Surname\tPart\nquillfeather\tValve\n", "a.csv\nKöln", "b.csv\nZürich"])
    expect(text).toContain(expected);
});

describe("a text is decoded by what it declares", () => {
  const CSV = "name,town\nJürgen Müller,Köln\n";
  const latin = (text: string) => Buffer.from(text, "latin1");
  test.each<[string, Buffer, string?]>([
    ["a mark of UTF-16", Buffer.from(`\ufeff${CSV}`, "utf16le"), "text/csv; charset=utf-8"],
    ["a mark of UTF-16, big end first", Buffer.from(`\ufeff${CSV}`, "utf16le").swap16()],
    ["its type", latin(CSV), "application/vnd.ms-excel; charset=windows-1252"],
    ["XML", latin(`<?xml version="1.0" encoding="ISO-8859-1"?><a>${CSV}</a>`)],
    ["HTML", latin(`<!doctype html><html><head><meta charset="latin1"></head>${CSV}`)],
  ])("%s", async (_, bytes, type) => expect(await textOf(bytes, { type })).toContain(CSV));

  const compound = (streams: string) => Buffer.concat([latin("\xd0\xcf\x11\xe0"), Buffer.from(streams, "utf16le")]);
  test.each<[string, Uint8Array, string, string?]>([
    ["Latin-1 that does not say so", latin(CSV), "encoding", "image/png"],
    ["UTF-16 with no mark", Buffer.from(CSV, "utf16le"), "encoding"],
    ["a text with a stray NUL", Buffer.from(`${CSV.repeat(5)}\0`), "encoding"],
    ["an unknown charset", latin(CSV), "encoding", "text/csv; charset=cp437"],
    ["a picture", PICTURE, "media", "text/plain"],
    ["another archive", zipSync({ a: latin(CSV) }), "format"],
    ["a packed text", gzipSync(CSV), "format", "image/png"],
    ["rich text", latin("{\\rtf1 J\\'fcrgen}"), "format"],
    ["an old Word file", compound("WordDocument"), "format"],
    ["a locked Office file", compound("EncryptedPackage"), "locked"],
    ["Outlook's mail with one attached", compound("__substg1.0_ EncryptedPackage"), "format"],
    ["Chinese in UTF-16 with no mark", Buffer.from("姓名,城市\n王伟,北京\n", "utf16le"), "encoding"],
    ["half a Word file", word.subarray(0, 3000), "damaged"],
    ["a part that is cut short", withMembers(word, { "word/document.xml": "<document><p><t>Dear" }), "damaged"],
    ["a broken PDF", latin("%PDF-1.7\nnothing"), "damaged"],
  ])("and not %s", async (_, bytes, cause, type) =>
    expect(await shown(bytes, { type })).toEqual({ kind: "unreadable", cause }),
  );
});

const packed = deflateSync(Buffer.alloc(34e6));
const streamOf = (filters: string, data: Uint8Array | string) =>
  Buffer.concat(
    [`%PDF-1.7\n1 0 obj <</Filter [${filters}]>> stream\n`, data, "endstream"].map((part) => Buffer.from(part)),
  );
const QUICKLY = { params: { [constants.BROTLI_PARAM_QUALITY]: 2 } };
const LONGER_RUNS = [0, ...Array.from({ length: 12_000 }, (_, index) => Math.min(258 + index, 4095))];
function lzw(codes: number[]): Buffer {
  let count = 0;
  const bits = codes.map((code) => {
    const width = count < 254 ? 9 : count < 766 ? 10 : count < 1790 ? 11 : 12;
    count = code === 256 ? 0 : count + 1;
    return code.toString(2).padStart(width, "0");
  });
  return Buffer.from((bits.join("").match(/.{8}/g) ?? []).map((byte) => Number.parseInt(byte, 2)));
}
function ascii85(bytes: Buffer): string {
  const words = Array.from({ length: bytes.length >> 2 }, (_, index) => bytes.readUInt32BE(4 * index));
  const digits = (word: number) => [4, 3, 2, 1, 0].map((power) => 33 + (Math.floor(word / 85 ** power) % 85));
  return `${words.map((word) => (word ? String.fromCharCode(...digits(word)) : "z")).join("")}~>`;
}

test.each<[string, () => Promise<Uint8Array> | Uint8Array]>([
  ["has more than 1000 pages", () => pdfOf([], (file) => Array.from({ length: 1001 }, () => file.addPage()))],
  ["unpacks to more than 32 MiB", () => streamOf("/FlateDecode", packed)],
  ["unpacks to more than 32 MiB", () => streamOf("/FlateDecode /FlateDecode", deflateSync(packed))],
  ["unpacks to more than 32 MiB", () => streamOf("/ASCII85Decode /FlateDecode", ascii85(packed))],
  ["unpacks to more than 32 MiB", () => streamOf("/Fl /RunLengthDecode", deflateSync(Buffer.alloc(6e5, 129)))],
  ["unpacks to more than 32 MiB", () => streamOf("/LZWDecode", lzw(LONGER_RUNS))],
  ["unpacks to more than 32 MiB", () => streamOf("/LZW /Fl", lzw([...packed].flatMap((byte) => [256, byte])))],
  ["unpacks to more than 32 MiB", () => streamOf("/BrotliDecode", brotliCompressSync(Buffer.alloc(34e6), QUICKLY))],
  ["unpacks to more than 32 MiB", () => streamOf("/AHx /Fl", packed.toString("hex"))],
  [
    "unpacks to more than 32 MiB",
    () => {
      const file = Buffer.from(
        withMembers(word, { "word/big.xml": Buffer.from(Array.from({ length: 2e4 }, Math.random).join()) }),
      );
      // The size in the archive's directory lies 22 bytes before the name.
      file.writeUInt32LE(40e6, file.lastIndexOf("word/big.xml") - 22);
      return file;
    },
  ],
  [
    "has attachments more than 8 deep",
    () => Buffer.from(`${"From: a@b.example\nMIME-Version: 1.0\nContent-Type: message/rfc822\n\n".repeat(10)}end`),
  ],
])("a document that %s is refused", async (message, make) => {
  await expect(shown(await make())).rejects.toMatchObject({
    code: "too_large",
    message: expect.stringContaining(message),
  });
});

test("a document is extracted once for each tenant, and a call's documents share the limit on text", async () => {
  let extractions = 0;
  scheduleExtractionsWith((_tenant, _bytes, work) => {
    extractions++;
    return work();
  });
  const open = (tenant: string, ...files: Uint8Array[]) =>
    withFiles(tenant, () => files.map((file) => openBase64(base64Of(file), {}, "show").content.kind));
  expect(await open("a", word, word)).toEqual(["document", "document"]);
  await open("a", word);
  expect(extractions).toBe(1);
  await open("b", word);
  expect(extractions).toBe(2);
  const long = ["a", "b"].map((letter) =>
    zipSync({ "word/document.xml": Buffer.from(`<p><t>${letter.repeat(3.1e6)}</t></p>`) }),
  );
  await expect(open("a", ...long)).rejects.toMatchObject({ code: "too_large" });
  expect(openBase64(base64Of(word), {}, "show").content).toEqual({ kind: "unreadable", cause: "unopened" });
});
