import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, expect, test } from "vitest";
import { AUTHOR, customersExcel, EMAIL, letterWord, NAME, PERSONAL, PHONE, unzipped } from "../../support/files.ts";
import { shown, uploaded } from "./support.ts";

const folder = mkdtempSync(join(tmpdir(), "weir-office-"));
const read = (name: string) => readFileSync(join(folder, name));
afterAll(() => rmSync(folder, { recursive: true, force: true }));

function convert(to: string, ...names: string[]): void {
  const profile = `-env:UserInstallation=${pathToFileURL(join(folder, "profile"))}`;
  execFileSync("soffice", [profile, "--headless", "--convert-to", to, ...names], { cwd: folder, stdio: "ignore" });
}

const NAMESPACES = ["office", "text", "meta", "presentation", "draw:drawing", "svg:svg-compatible"]
  .map((pair) => pair.split(":"))
  .map(([prefix, name = prefix]) => `xmlns:${prefix}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`)
  .join(" ");
const box = (text: string, more = "") =>
  `<draw:frame ${more} svg:width="24cm" svg:height="5cm"><draw:text-box><text:p>${text}</text:p></draw:text-box></draw:frame>`;
const SLIDES = `<?xml version="1.0"?>
<office:document ${NAMESPACES} office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.presentation">
<office:meta><meta:initial-creator>${AUTHOR}</meta:initial-creator></office:meta>
<office:body><office:presentation>
<draw:page>${box(`Dear ${NAME}, the boiler was serviced`)}<presentation:notes>${box(`Ring ${PHONE} first`, 'presentation:class="notes"')}</presentation:notes></draw:page>
<draw:page>${box(`Write to ${EMAIL}`)}</draw:page>
</office:presentation></office:body></office:document>`;

const WORDS = {
  seen: ["the boiler was serviced", "Valve"],
  stored: ["Check the warranty", "Or ring", "Service report"],
};
const SHEETS = { seen: ["Spring orders", "12.5", "14"], stored: ["Rebate for", "about it", "Printed for"] };
const SHOWS = { seen: ["the boiler was serviced", "Write to"], stored: ["Slide 2", "first"] };
const FILES = { docx: WORDS, odt: WORDS, xlsx: SHEETS, ods: SHEETS, pptx: SHOWS, odp: SHOWS };

beforeAll(async () => {
  writeFileSync(join(folder, "a.docx"), await letterWord());
  writeFileSync(join(folder, "a.xlsx"), await customersExcel());
  writeFileSync(join(folder, "a.fodp"), SLIDES);
  for (const [to, from] of Object.entries({ odt: "docx", ods: "xlsx", odp: "fodp", pptx: "fodp" }))
    convert(to, `a.${from}`);
  for (const type of Object.keys(FILES))
    writeFileSync(join(folder, `${type}.${type}`), (await uploaded(read(`a.${type}`))).bytes);
  convert("pdf", ...Object.keys(FILES).map((type) => `${type}.${type}`));
});

test.each(Object.entries(FILES))(
  "a rewritten %s opens in LibreOffice, and holds nothing personal",
  async (type, { seen, stored }) => {
    const original = (await shown(read(`a.${type}`))).text;
    for (const phrase of [...seen, ...stored, NAME, EMAIL]) expect(original).toContain(phrase);
    const parts = unzipped(read(`${type}.${type}`));
    for (const value of [...PERSONAL, "Quillfeather", "4155550132", "1984-03-09"])
      expect(parts.match(`.{0,60}${value}`)?.[0]).toBeUndefined();
    const printed = (await shown(read(`${type}.pdf`))).text;
    for (const phrase of [...seen, "[EMAIL_"]) expect(printed).toContain(phrase);
    expect(printed).not.toMatch(/#REF|#NAME|Err:/);
  },
);

test("a PDF that LibreOffice has locked is withheld as locked", async () => {
  const options = {
    EncryptFile: { type: "boolean", value: "true" },
    DocumentOpenPassword: { type: "string", value: "a" },
  };
  convert(`pdf:writer_pdf_Export:${JSON.stringify(options)}`, "a.docx");
  expect(await shown(read("a.pdf"))).toEqual({ kind: "unreadable", cause: "locked" });
});
