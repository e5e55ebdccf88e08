import { readBeside } from "./beside.ts";
import { readCounted } from "./counted.ts";
import { RULER } from "./delimited.ts";
import { type LabelLine, lineAt, type Report, textOf } from "./field.ts";
import { labelBefore } from "./label-lines.ts";
import { readMarked } from "./marked.ts";
import { readNearest } from "./nearest.ts";
import { LISTS_COLUMNS, readAfterColumns } from "./rows.ts";
import { readStacked } from "./sequence.ts";

/** Each reads a table if the line heads one, and returns where it ends. */
const TABLES = [readAfterColumns, readMarked, readStacked];
/** The marks and words of code and sentences. */
const NO_HEADER = /[=;,(){}<>?$%/+#@`]|[^\W_][.:](?: |$)| (?:the|an?|is|to|for|in|if) /;

const mayHead = (line: string): boolean => !NO_HEADER.test(line) || LISTS_COLUMNS.test(line);

/** Whether a table's first row is under this line. Then the word beside `Surname` is another heading. */
function headsRows(text: string, line: LabelLine, cells: ReadonlySet<number>): boolean {
  if (cells.size === 0 || line.end === text.length || /[\d=;()>]|: /.test(textOf(text, line))) return false;
  let row = lineAt(text, line.end + 1);
  if (RULER.test(textOf(text, row))) row = lineAt(text, row.end + 1);
  for (let at = row.start; at < row.end; at++) if (cells.has(at)) return true;
  return false;
}

/**
 * Reads the layouts that have no reader of their own, by what all layouts have in common. `cells` has where the
 * values start that were found in columns.
 */
export function readByGuess(
  text: string,
  lines: readonly LabelLine[],
  cells: ReadonlySet<number>,
  reportLabel: Report,
  reportColumn: Report,
): void {
  const done = TABLES.map(() => 0);
  let counted = 0;
  for (const line of lines) {
    const ends = line.clearEnds;
    if (ends.length === 0) continue;
    if (mayHead(text.slice(line.start, line.end)) && ends.some((end) => labelBefore(text, end))) {
      for (const [at, read] of TABLES.entries()) if (line.start >= done[at]) done[at] = read(text, line, reportColumn);
    }
    if (ends.length > 1 && line.start >= counted) counted = readCounted(text, line, reportColumn);
    if (headsRows(text, line, cells)) continue;
    for (const end of ends) {
      readNearest(text, line, end, reportLabel);
      readBeside(text, line, end, reportLabel);
    }
  }
}
