import type { LabelLine, Report } from "./field.ts";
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

/** Reads the layouts that have no reader of their own, by what all layouts have in common. */
export function readByGuess(
  text: string,
  lines: readonly LabelLine[],
  reportLabel: Report,
  reportColumn: Report,
): void {
  const done = TABLES.map(() => 0);
  for (const line of lines) {
    const ends = line.clearEnds;
    if (ends.length === 0) continue;
    if (mayHead(text.slice(line.start, line.end)) && ends.some((end) => labelBefore(text, end))) {
      for (const [at, read] of TABLES.entries()) if (line.start >= done[at]) done[at] = read(text, line, reportColumn);
    }
    for (const end of ends) readNearest(text, line, end, reportLabel);
  }
}
