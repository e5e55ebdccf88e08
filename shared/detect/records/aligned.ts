import type { Span } from "../../base/text.ts";
import { isLabel } from "../context/labels.ts";
import { RULER } from "./delimited.ts";
import { byLine, lineAt, type Report, spansOf, textOf } from "./field.ts";
import { Header, isSideways } from "./header.ts";

/** A gap after a word, or the end of a line over a ruler or over a data frame's first row. */
const SIGN = /[\w\u00df-\u045f\u3041-\ud7a3)](?: {2,200}[^ \r\n]| {0,200}\r?\n(?: {0,2}[-─=]{3}|-- -|0 ))/;
const SIGN_CHARS_BELOW = 6;
const LINE_LIMIT_CHARS = 4000;
const HEADER_LINE = /^(?!#\w)[\p{L}\d _.#()/-]+\r?$/u;
const CELL = /\S+(?: \S+)*/g;
const WORD = /\S+/g;
const ROW_INDEX = /^\d+ {2,}/;

/** Cuts a line under its header's cells, if it has a space at each cut. */
function cutAt(line: string, cuts: number[]): Span[] | undefined {
  if (cuts.some((cut) => cut < line.length && line[cut] !== " " && line[cut] !== "\r")) return undefined;
  const edges = [0, ...cuts, line.length].map((edge) => Math.min(edge, line.length));
  return edges.slice(1).map((end, index) => ({ start: edges[index], end }));
}

/**
 * Gaps of two spaces part the cells, unless one is empty or two nearly touch. Then the header's edges tell: the left
 * ones for sqlite3 and kubectl, the right ones for pandas.
 */
export function cellsOf(written: string, columns: Span[], isRuled: boolean): Span[] | undefined {
  const index = ROW_INDEX.exec(written)?.[0].length ?? 0;
  const line =
    index > 0 && written.indexOf(" ") < columns[0].start ? " ".repeat(index) + written.slice(index) : written;
  const byGaps = spansOf(CELL, line);
  if (byGaps.length === columns.length) return byGaps;
  // Cells that fill their columns are one space apart, as the words of the text after a table are.
  if (byGaps.length < 2 && !(isRuled && line.length > columns[columns.length - 1].start)) return undefined;
  const byLeft = (): Span[] | undefined =>
    cutAt(
      line,
      columns.slice(1).map(({ start }) => start - 1),
    );
  const byRight = (): Span[] | undefined =>
    cutAt(
      line,
      columns.slice(0, -1).map(({ end }) => end),
    );
  return line.trimEnd().length === columns.at(-1)?.end ? (byRight() ?? byLeft()) : (byLeft() ?? byRight());
}

/** A data frame's headings may be one space apart, but each ends where the cells under it do. */
function frameColumns(line: string, firstRow: string): Span[] | undefined {
  const ends = spansOf(CELL, firstRow).map(({ end }) => end);
  if (!ends.slice(1).every((end) => /^\S(?:\s|$)/.test(line.slice(end - 1, end + 1)))) return undefined;
  return ends.slice(1).map((end, index) => ({ start: ends[index] + 1, end }));
}

export function columnsOf(line: string, under: string, isRuled: boolean, isFrame: boolean): Span[] {
  if (isRuled && under.trim().includes(" ")) return spansOf(WORD, under);
  const ofFrame = isFrame ? frameColumns(line, under) : undefined;
  return ofFrame?.length ? ofFrame : spansOf(/^[a-z\d ]*_[a-z\d_ ]*\r?$/.test(line) ? WORD : CELL, line);
}

/** Reads a table if this line is its header. Returns where the table ends. */
function readTable(text: string, top: Span, line: string, report: Report): number {
  let below = lineAt(text, top.end + 1);
  const under = text.slice(below.start, below.end);
  const isRuled = RULER.test(under);
  const isFrame = /^0 /.test(under) && line.startsWith(" ");
  const columns = columnsOf(line, under, isRuled, isFrame);
  if (columns.length < 2 && !isRuled && !isFrame) return top.end;
  // A row under another of the same width is data, though a cell may say "password".
  const above = top.start > 0 && !isRuled && !isFrame ? textOf(text, lineAt(text, top.start - 1)) : "";
  if (columns.length > 2 && !RULER.test(above) && spansOf(CELL, above).length === columns.length) return top.end;
  const header = Header.of(
    columns.map((column) => textOf(line, column)),
    !isRuled && !isFrame,
  );
  // A title is underlined too, but the text after it is no column.
  const isTitle = columns.length === 1 && !/^[ a-z]/.test(line);
  if (!header || isTitle) return top.end;
  let end = isRuled ? below.end : top.end;
  for (; end < text.length; end = below.end) {
    below = lineAt(text, end + 1);
    const row = text.slice(below.start, below.end);
    const cells =
      row.length > LINE_LIMIT_CHARS || /^\(\d+ rows?\)/.test(row) ? undefined : cellsOf(row, columns, isRuled);
    if (!cells) break;
    const { start: offset } = below;
    header.readRow(
      text,
      cells.map(({ start, end }) => ({ start: offset + start, end: offset + end })),
      report,
    );
  }
  return end;
}

/** A label, a gap and its value, as pandas prints one row. */
function readSideways(text: string, top: Span, line: string, report: Report): boolean {
  const [, label, value] = /^ *(\S+(?: \S+){0,3}) {2,}(\S+(?: \S+)*) *\r?$/.exec(line) ?? [];
  if (label === undefined) return false;
  const neighbourShows = (): boolean => {
    const [above, below] = [Math.max(0, top.start - 1), top.end + 1].map((at) => textOf(text, lineAt(text, at)));
    return (top.start > 0 && /^\S+ {2,}\S/.test(above)) || isLabel(below.split("  ", 1)[0]);
  };
  if (!isSideways(label, value, neighbourShows)) return false;
  const start = top.start + line.lastIndexOf(value);
  report({ start, end: start + value.length }, { field: label, loose: true });
  return true;
}

/** Tables whose columns are lined up with spaces. */
export const readAligned = byLine((text, top, report) => {
  const { start } = top;
  const line = text.slice(start, top.end);
  if (line.length > LINE_LIMIT_CHARS || !SIGN.test(text.slice(start, top.end + SIGN_CHARS_BELOW))) return start;
  const mayBeHeader = !readSideways(text, top, line, report) && top.end < text.length && HEADER_LINE.test(line);
  return mayBeHeader ? readTable(text, top, line, report) : start;
});
