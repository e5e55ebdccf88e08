// Files for tests, made by the writers that people's programs use.
import { Buffer } from "node:buffer";
import { crc32, deflateSync } from "node:zlib";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";

export const NAME = "Odile Varga";
export const EMAIL = "odile.varga@fernhollow.example";
export const PHONE = "+44 7700 900412";
export const AUTHOR = "Tobias Lindqvist";
export const PERSONAL = ["Odile", "Varga", EMAIL, "900412", "Tobias", "Lindqvist"];

export const TYPES = {
  pdf: "application/pdf",
  docx: "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
  xlsx: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
};

export const base64Of = (bytes: Uint8Array): string => Buffer.from(bytes).toString("base64");
export const dataUrl = (bytes: Uint8Array, type: string): string => `data:${type};base64,${base64Of(bytes)}`;

function chunk(type: string, data: Buffer): Buffer {
  const body = Buffer.concat([Buffer.from(type), data]);
  const framed = Buffer.alloc(body.length + 8);
  framed.writeUInt32BE(data.length);
  framed.writeUInt32BE(crc32(body), 4 + body.copy(framed, 4));
  return framed;
}

/** Two grey pixels. */
export const PICTURE = Buffer.concat([
  Buffer.from("89504e470d0a1a0a", "hex"),
  chunk("IHDR", Buffer.from("00000002000000010800000000", "hex")),
  chunk("IDAT", deflateSync(Buffer.from([0, 90, 160]))),
  chunk("IEND", Buffer.alloc(0)),
]);

/** A page for each list of lines. A page of none is a scan. */
export async function pdfOf(pages: string[][], finish?: (pdf: import("pdf-lib").PDFDocument) => unknown) {
  const { PDFDocument } = await import("pdf-lib");
  const pdf = await PDFDocument.create({ updateMetadata: false });
  const font = await pdf.embedFont("Helvetica");
  for (const lines of pages) {
    const page = pdf.addPage();
    if (lines.length === 0) page.drawImage(await pdf.embedPng(base64Of(PICTURE)));
    for (const [row, line] of lines.entries()) {
      for (const [column, cell] of line.split("\t").entries())
        page.drawText(cell, { x: 40 + 180 * column, y: 800 - 14 * row, size: 10, font });
    }
  }
  await finish?.(pdf);
  return pdf.save();
}

export const letterPdf = () =>
  pdfOf([[`Dear ${NAME},`, "The boiler was serviced on Tuesday."], [`Write to ${EMAIL} or ring ${PHONE}.`]], (pdf) =>
    pdf.setAuthor(AUTHOR),
  );

export async function wordOf(build: (docx: typeof import("docx")) => any): Promise<Buffer> {
  const docx = await import("docx");
  return docx.Packer.toBuffer(new docx.Document(build(docx)));
}

/** Personal data in each place that Word has for text, and a name that is split over runs. */
export const letterWord = () =>
  wordOf(({ Paragraph, TextRun, Table, TableRow, TableCell, Header, DeletedTextRun, ExternalHyperlink, ...docx }) => {
    const line = (text: string) => new Paragraph(text);
    const row = (...cells: string[]) =>
      new TableRow({ children: cells.map((text) => new TableCell({ children: [line(text)] })) });
    const runs = ["Dear Od", "ile Var", "ga, the boiler was serviced on Tuesday & works."];
    const change = { id: 1, author: AUTHOR, date: "2026-01-05T10:00:00Z" };
    const children = [
      new Paragraph({ children: runs.map((text, index) => new TextRun({ text, bold: index === 1 })) }),
      new Paragraph({
        children: [
          new docx.CommentRangeStart(0),
          new TextRun("Invoices go by post."),
          new docx.CommentRangeEnd(0),
          new TextRun({ children: [new docx.CommentReference(0)] }),
          new DeletedTextRun({ text: `Or ring ${PHONE}.`, ...change }),
          new docx.FootnoteReferenceRun(1),
          new ExternalHyperlink({ link: `mailto:${EMAIL}`, children: [new TextRun("Write to us")] }),
          new docx.ImageRun({ type: "png", data: PICTURE, transformation: { width: 20, height: 10 } }),
        ],
      }),
      new Table({ columnWidths: [4000, 4000], rows: [row("Surname", "Part"), row("Quillfeather", "Valve")] }),
    ];
    return {
      creator: "tlindq7",
      comments: { children: [{ id: 0, author: AUTHOR, initials: "TLQ", children: [line("Check the warranty")] }] },
      footnotes: { 1: { children: [line(`A copy went to ${EMAIL}`)] } },
      sections: [{ headers: { default: new Header({ children: [line(`Service report for ${NAME}`)] }) }, children }],
    };
  });

export async function excelOf(fill: (book: import("exceljs").Workbook) => void): Promise<Buffer> {
  const book = new (await import("exceljs")).default.Workbook();
  fill(book);
  return Buffer.from(await book.xlsx.writeBuffer());
}

/** A title above the header, typed cells, a note, a print footer, and a hidden sheet that is named after a person. */
export const customersExcel = () =>
  excelOf((book) => {
    book.creator = AUTHOR;
    const sheet = book.addWorksheet("Orders", { headerFooter: { oddFooter: `&LPrinted for ${EMAIL}&RPage &P` } });
    sheet.addRows([
      ["Spring orders"],
      [],
      ["Last name", "Phone", "Date of birth", "Item", "Total"],
      ["Quillfeather", 4155550132, new Date("1984-03-09"), "Valve", 12.5],
      ["Varga", PHONE, new Date("1990-11-23"), "Pump", { formula: `'${NAME}'!B1*2`, result: 14 }],
    ]);
    sheet.getCell("D4").note = `Ask ${EMAIL} about it`;
    book.addWorksheet(NAME, { state: "hidden" }).addRow([`Rebate for ${NAME}`, 7]);
  });

export async function mailOf(message: object): Promise<Buffer> {
  const { createTransport } = await import("nodemailer");
  const from = `"${NAME}" <${EMAIL}>`;
  return (await createTransport({ streamTransport: true, buffer: true }).sendMail({ from, ...message }))
    .message as Buffer;
}

/** All that an archive holds, as one text. */
export const unzipped = (bytes: Uint8Array): string =>
  Object.values(unzipSync(bytes))
    .map((member) => strFromU8(member))
    .join("\n");

export const withMembers = (bytes: Uint8Array, members: Record<string, string | Uint8Array>): Uint8Array =>
  zipSync({
    ...unzipSync(bytes),
    ...Object.fromEntries(
      Object.entries(members).map(([name, is]) => [name, typeof is === "string" ? strToU8(is) : is]),
    ),
  });
