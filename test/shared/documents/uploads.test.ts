import { unzipSync } from "fflate";
import { describe, expect, test } from "vitest";
import {
  customersExcel,
  EMAIL,
  excelOf,
  letterPdf,
  letterWord,
  NAME,
  PERSONAL,
  PICTURE,
  pdfOf,
  unzipped,
  withMembers,
} from "../../support/files.ts";
import { shown, uploaded } from "./support.ts";

const [word, excel, pdf] = await Promise.all([letterWord(), customersExcel(), letterPdf()]);
const textOf = async (bytes: Uint8Array, label = {}): Promise<string> => (await shown(bytes, label)).text;

describe("an upload", () => {
  const expectClean = (text: string, ...more: string[]) => {
    for (const value of [...PERSONAL, "Quillfeather", ...more]) expect(text).not.toContain(value);
  };

  test("of Word is rewritten in place, embedded files too, and loses its pictures unless they may pass", async () => {
    const file = withMembers(word, { "word/embeddings/a.xlsx": excel, "customXml/item1.xml": `<a to="${EMAIL}"/>` });
    const { bytes } = await uploaded(file);
    const members = unzipSync(bytes);
    expectClean(unzipped(bytes), "tlindq7", "TLQ");
    expectClean(unzipped(members["word/embeddings/a.xlsx"]));
    expect(await textOf(bytes)).toMatch(/_NAME_\w+\] \[SURNAME_\w+\], the boiler was serviced on Tuesday & works/);
    expect(members["word/styles.xml"]).toEqual(unzipSync(word)["word/styles.xml"]);
    expect(Buffer.from(bytes).includes(PICTURE)).toBe(false);
    expect(Buffer.from((await uploaded(file, {}, { media: "allow" })).bytes).includes(PICTURE)).toBe(true);
  });

  test("of Excel keeps its numbers, and its formulas follow a sheet's new name", async () => {
    const { bytes } = await uploaded(excel);
    expectClean(unzipped(bytes), "4155550132", "30750");
    const book = await new (await import("exceljs")).default.Workbook().xlsx.load(bytes as any);
    const [orders, hidden] = book.worksheets;
    const placeholder = expect.stringMatching(/^\[[A-Z_]+\w+\]$/);
    expect(orders.getRow(4).values).toEqual([undefined, placeholder, placeholder, placeholder, "Valve", 12.5]);
    expect(orders.getCell("E5").formula).toBe(`'${hidden.name}'!B1*2`);
  });

  test("of Excel has a column that is named after a person renamed in its formulas too", async () => {
    const file = await excelOf((book) => {
      const sheet = book.addWorksheet("Data");
      sheet.addTable({ name: "Sales", ref: "A1", columns: [{ name: "Part" }, { name: NAME }], rows: [["Valve", 3]] });
      sheet.getCell("D4").value = { formula: `SUM(Sales[${NAME}])`, result: 3 };
    });
    const xml = unzipped((await uploaded(file)).bytes);
    expectClean(xml);
    const [, column] = /<tableColumn id="2" name="(.*?)"/.exec(xml) ?? [];
    expect(xml).toContain(`SUM(Sales[${column.replace(/[[\]]/g, "&apos;$&")}])`);
  });

  test("of Word renames a bookmark or style that is named after a person, and what refers to it", async () => {
    const [bookmark, style] = [NAME.replace(" ", "_"), `${NAME.replace(" ", "")}quote`];
    const body = `<w:p><w:pPr><w:pStyle w:val="${style}"/></w:pPr><w:bookmarkStart w:name="${bookmark}"/>
      <w:bookmarkStart w:name="Terms_of_sale"/><w:hyperlink w:anchor="${bookmark}"><w:r><w:t>Dear ${NAME}</w:t></w:r></w:hyperlink>
      <w:r><w:instrText> REF ${bookmark} \\h </w:instrText></w:r></w:p>`;
    const file = withMembers(word, {
      "word/document.xml": `<w:document>${body}</w:document>`,
      "word/styles.xml": `<w:styles><w:style w:styleId="${style}"><w:name w:val="${NAME} quote"/></w:style></w:styles>`,
    });
    const xml = unzipped((await uploaded(file)).bytes);
    for (const part of NAME.split(" ")) expect(xml).not.toContain(part);
    const [mark, styled] = [/bookmarkStart w:name="(\w+)"/, /w:styleId="(\w+)"/].map(
      (pattern) => pattern.exec(xml)?.[1],
    );
    for (const expected of [`w:anchor="${mark}"`, ` REF ${mark} \\h `, `pStyle w:val="${styled}"`, '"Terms_of_sale"'])
      expect(xml).toContain(expected);
  });

  test.each(["Letter for Maria Garcia", "Maria Garcia Bold"])(
    "of Word renames the style %s, whose person is nowhere else",
    async (name) => {
      const styles = [name, `${name} Char`].map(
        (each) => `<w:style w:styleId="${each.replaceAll(" ", "")}"><w:name w:val="${each}"/></w:style>`,
      );
      const file = withMembers(word, { "word/styles.xml": `<w:styles>${styles.join("")}</w:styles>` });
      expect(unzipped((await uploaded(file)).bytes)).not.toMatch(/Maria|Garcia/);
    },
  );

  test("of Word keeps the names of its built-in styles", async () => {
    const names = `Normal,heading 1,Default Paragraph Font,Normal Table,No List,Balloon Text,Balloon Text Char,Table Grid,
      List Paragraph,Body Text,Intense Quote,Subtle Emphasis,Book Title,Light Shading Accent 1,Medium Grid 2,Colorful List,
      Dark List,Strong,Hyperlink,Normal (Web),Kopfzeile Zchn,Titre 1 Car,Encabezado Car,Titolo Carattere,Rubrik 1 Char,
      Koptekst Char,Sidehoved Tegn,Arial Bold,Times Roman,Times New Roman Italic`;
    const styles = names.split(/,\s*/).map((name) => `<w:style><w:name w:val="${name}"/></w:style>`);
    const file = withMembers(word, { "word/styles.xml": `<w:styles>${styles.join("")}</w:styles>` });
    const xml = unzipped((await uploaded(file)).bytes);
    expect(styles.filter((style) => !xml.includes(style))).toEqual([]);
  });

  test("of Excel renames a range that is named after a person, also in formulas", async () => {
    const range = `${NAME.replace(" ", "_")}_bonus`;
    const file = await excelOf((book) => {
      const sheet = book.addWorksheet("Data");
      sheet.addRows([
        ["Name", "Bonus"],
        [NAME, 3],
        ["Total", { formula: `${range}*2`, result: 6 }],
      ]);
      sheet.getCell("B2").name = range;
    });
    const book = await new (await import("exceljs")).default.Workbook().xlsx.load((await uploaded(file)).bytes as any);
    const [sheet] = book.worksheets;
    expect([sheet.getCell("B2").name, sheet.getCell("B3").formula]).toEqual(["Hidden_name_1", "Hidden_name_1*2"]);
  });

  test("keeps the space that an edit leaves at the edge of a run, and no number in a pivot table's cache", async () => {
    const runs = `<w:r><w:t>Ask odile.var</w:t></w:r><w:r><w:t>ga@fernhollow.example first</w:t></w:r>`;
    const letter = withMembers(word, { "word/document.xml": `<w:document><w:p>${runs}</w:p></w:document>` });
    expect(unzipped((await uploaded(letter)).bytes)).toContain('<w:t xml:space="preserve"> first</w:t>');
    const cache = '<r><n v="4155550132"/><n v="12.5"/><d v="1984-03-09T00:00:00"/></r>';
    const book = withMembers(excel, { "xl/pivotCache/pivotCacheRecords1.xml": cache });
    expect(unzipped((await uploaded(book)).bytes)).toContain('<n v="0"/><n v="12.5"/><d v="1900-01-01T00:00:00"/>');
  });

  test("of a PDF becomes its text, and is refused for a tool", async () => {
    const { bytes, ...label } = await uploaded(pdf, { name: "a.pdf" });
    expect(label).toEqual({ name: "a.pdf.txt", type: "text/plain" });
    expectClean(Buffer.from(bytes).toString());
    const forTool = { media: "allow", payload: { of: "arguments", policyPath: "" } } as const;
    await expect(uploaded(pdf, {}, forTool)).rejects.toMatchObject({ code: "unsupported_media" });
    const plain = await pdfOf([["Opening hours"]]);
    expect((await uploaded(plain, {}, forTool)).bytes).toBe(plain);
  });

  test("of UTF-16 goes as UTF-8 with a mark", async () => {
    const { bytes } = await uploaded(Buffer.from(`\ufeffGrüße an ${EMAIL}`, "utf16le"));
    expect(Buffer.from(bytes).toString()).toMatch(/^\ufeffGrüße an \[EMAIL_\w+\]$/);
  });
});
