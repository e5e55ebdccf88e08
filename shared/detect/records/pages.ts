import { undress } from "../decoration/undress.ts";
import { shifted } from "../disguises/unmasked-findings.ts";
import type { Finding } from "../types.ts";
import { delimiterOfHeader, RULER, readRow } from "./delimited.ts";
import { textOf } from "./field.ts";
import { findByLabels } from "./layouts.ts";

/** A header lies near the top of its page, under a title or a count at most. */
const TOP_CHARS = 2000;
const TOP_LINES = 4;
const QUOTED = /"[^"]*"/g;

const topLines = (text: string): string[] => text.slice(0, TOP_CHARS).split("\n", TOP_LINES);

/** The line that heads a table at the top of this text, if it labels anything. */
export function headerAtTop(text: string): string | undefined {
  if (!text.includes("\n")) return undefined;
  return topLines(undress(text.slice(0, TOP_CHARS))).find((line) => delimiterOfHeader(line) !== undefined);
}

const cellsOf = (line: string, delimiter: string): string[] =>
  readRow(line, 0, delimiter).cells.map((cell) => textOf(line, cell));

/** Where the rows start, if a text goes on with the table under `header`: they are as wide, and have no header of their own. */
function nextPageStart(text: string, header: string): number | undefined {
  const delimiter = delimiterOfHeader(header) as string;
  const headings = cellsOf(header, delimiter);
  // Prose and code have a space after a comma.
  const isSpaced = (line: string): boolean => line.replace(QUOTED, "").includes(`${delimiter} `);
  const lines = topLines(text);
  const index = lines.findIndex(
    (line) => cellsOf(line, delimiter).length === headings.length && isSpaced(line) === isSpaced(header),
  );
  if (index < 0) return undefined;
  const first = lines[index];
  const isHeader =
    !/[\d@]/.test(first) &&
    (delimiterOfHeader(first) !== undefined ||
      /\d/.test(lines[index + 1] ?? "") ||
      RULER.test(lines[index + 1] ?? "") ||
      cellsOf(first, delimiter).some((cell) => cell !== "" && headings.includes(cell)));
  return isHeader ? undefined : lines.slice(0, index).reduce((start, { length }) => start + length + 1, 0);
}

export const goesOn = (text: string, header: string): boolean =>
  nextPageStart(undress(text.slice(0, TOP_CHARS)), header) !== undefined;

/** What the header of an earlier page says about the rows in this one. */
export function findOnNextPage(text: string, header: string): Finding[] {
  const start = nextPageStart(text, header);
  if (start === undefined) return [];
  const top = `${header}\n`;
  return findByLabels(top + text.slice(start))
    .filter((finding) => finding.rule === "column" && finding.start >= top.length)
    .map((finding) => shifted(finding, start - top.length));
}
