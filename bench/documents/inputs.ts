import { dataUrl, excelOf, pdfOf, wordOf } from "../../test/support/files.ts";
import { CANARY } from "../gateway/texts.ts";

const LINES_PER_PAGE = 45;
const DAY_MS = 86_400_000;

export const range = (length: number): number[] => Array.from({ length }, (_, index) => index);

export const linesOf = (pages: number): string[] =>
  range(pages * LINES_PER_PAGE).map((index) =>
    index % 200 === 0
      ? `Questions about clause ${index} of this agreement go to ${CANARY} in writing.`
      : `The supplier shall deliver lot ${index} to the site, and the buyer shall inspect it within ten days`,
  );

export function contractPdf(pages: number): Promise<Uint8Array> {
  const lines = linesOf(pages);
  return pdfOf(range(pages).map(() => lines.splice(0, LINES_PER_PAGE)));
}

export const contractWord = (pages: number): Promise<Uint8Array> =>
  wordOf(({ Paragraph }) => ({ sections: [{ children: linesOf(pages).map((line) => new Paragraph(line)) }] }));

export function lotsExcel(rows: number): Promise<Uint8Array> {
  const rowOf = (index: number): unknown[] => [
    `Lot ${index}`,
    index % 50 ? "" : CANARY,
    index * 1.5,
    new Date(17e11 + (index % 900) * DAY_MS),
  ];
  return excelOf((book) =>
    book.addWorksheet("Lots").addRows([["Lot", "Email", "Price", "Due"], ...range(rows).map(rowOf)]),
  );
}

export const filePart = (bytes: Uint8Array): object => ({
  type: "file",
  file: { file_data: dataUrl(bytes, "application/octet-stream") },
});

export const callWith = (part: object, turn = 0): string =>
  JSON.stringify({
    model: "any",
    messages: [[part], `Question ${turn}`].map((content) => ({ role: "user", content })),
  });
