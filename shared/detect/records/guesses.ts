import type { Span } from "../../base/text.ts";
import type { Report } from "./field.ts";
import { labelBefore, labelEndsIn } from "./label-lines.ts";
import { readMarked } from "./marked.ts";
import { readNearest } from "./nearest.ts";
import { LISTS_COLUMNS, readAfterColumns } from "./rows.ts";
import { readStacked } from "./sequence.ts";

/** Each reads a table if the line heads one, and returns where it ends. */
const TABLES = [readAfterColumns, readMarked, readStacked];
/** A line with none of the marks of code and sentences, or one that lists columns. */
const MAY_HEAD = new RegExp(`^[^=;,(){}<>?$%/+#@]+$|${LISTS_COLUMNS.source}`, "i");

/** Reads the layouts that have no reader of their own, by what all layouts have in common. */
export function readByGuess(text: string, lines: readonly Span[], reportLabel: Report, reportColumn: Report): void {
  const done = TABLES.map(() => 0);
  for (const line of lines) {
    const ends = labelEndsIn(text, line);
    if (ends.length === 0) continue;
    if (MAY_HEAD.test(text.slice(line.start, line.end)) && ends.some((end) => labelBefore(text, end))) {
      for (const [at, read] of TABLES.entries()) if (line.start >= done[at]) done[at] = read(text, line, reportColumn);
    }
    for (const end of ends) readNearest(text, line, end, reportLabel);
  }
}
