import type { Span } from "../../base/text.ts";
import { canEndKey } from "../context/keys.ts";
import { isLabel } from "../context/labels.ts";
import { byLine, lineAt, type Report, textOf, unwrapped } from "./field.ts";
import { Header, isSideways } from "./header.ts";

/** A line with an early delimiter. The first class excludes delimiters, so it is tried once. */
const POSSIBLE_ROW = /[^\r\n,;|\t│={}]{0,80}[,;|\t│][^\r\n]{1,8000}$/my;
const LAST_WORD_OF_CELL =
  /([A-Za-z\u0100-\u045f][a-z\u00df-\u045f]{1,24}|[A-Z]{2,24}|[\u3041-\ud7a3])[\d "'`*.#:]{0,120}(?:[,;|\t│(（]|$)/g;
const OTHER_LAST_WORD = /(?:pass(?:word|wd|phrase|code)?|pwd?|secret|token|key|authorization|pin|value|[码钥令牌])$/i;
const DELIMITERS = ["│", "|", "\t", ";", ","];
const BARS = "|│";
/** A sentence has commas too, but its parts are longer than headers, and the next line has another number of them. */
export const CLAUSE = /(?:\S+ ){4}|[.?!]$|^(?:and|or) /;
/** A heading like `Status: HR only`. */
const WITH_REMARK = /^\p{Lu}[\p{L} ]*: [\p{L} ]+$/u;
/** The first argument of a call: `assertEqual(user.password`. */
const OPEN_CALL = /\w\([^)]*$/;
/** The line that a table draws under its header or between its rows. */
export const RULER = /^[ |+:\u2500-\u257f]{0,8}[-=─═━][-=+|: \u2500-\u257f]+\r?\n?$/;
const WIKI_HEADER = /^\|\|(?:[^|]+\|\|)+\s*$/;
/** Under such a heading, the number beside `password` is a measure of the word or the field. */
const MEASURE_HEADING = /(?<![a-z])(?:count|length|size|frequency|total|hits)$/i;
const ROWS_TO_LOOK_UP = 40;
const ROWS_TO_TELL_SIDEWAYS = 6;
const MOST_COLUMNS = 4096;

interface Row {
  cells: Span[];
  /** Where the next line starts. */
  next: number;
}

/** Where the quoted cell that opens at `start` closes. Two quotes in a row stand for one. */
function closingQuote(text: string, start: number): number {
  let at = text.indexOf(text[start], start + 1);
  while (at >= 0 && text[at + 1] === text[start]) at = text.indexOf(text[start], at + 2);
  return at;
}

export function readRow(text: string, from: number, delimiter: string): Row {
  const cells: Span[] = [];
  for (let at = from; ; ) {
    while (text[at] === " " || text[at] === "\ufeff") at++;
    const start = at;
    const close = (text[at] === '"' || text[at] === "'") && !BARS.includes(delimiter) ? closingQuote(text, at) : -1;
    const isQuoted = close > 0 && `${delimiter}\r\n `.includes(text[close + 1] ?? "\n");
    if (isQuoted) at = close;
    while (at < text.length && text[at] !== delimiter && text[at] !== "\n") at++;
    if (cells.length < MOST_COLUMNS) cells.push(isQuoted ? { start: start + 1, end: close } : { start, end: at });
    if (text[at++] !== delimiter) return { cells, next: at };
  }
}

function mayHoldKey(line: string): boolean {
  LAST_WORD_OF_CELL.lastIndex = 0;
  for (let match = LAST_WORD_OF_CELL.exec(line); match; match = LAST_WORD_OF_CELL.exec(line)) {
    if (canEndKey(match[1].toLowerCase()) || OTHER_LAST_WORD.test(match[1])) return true;
  }
  return false;
}

export const lineFrom = (text: string, start: number): string =>
  text.slice(start, text.indexOf("\n", start) + 1 || text.length);

/** Markdown may stress a cell or show it as code, and `console.table` quotes it. */
const plainCell = (text: string, cell: Span): Span =>
  "*`'\"".includes(text[cell.start]) ? unwrapped(text, cell) : cell;

/** Tools that do not quote print a password's delimiter as it is, which makes cells too many. */
export function mended(cells: Span[], { width, secretColumn }: Header): Span[] {
  const extra = cells.length - width;
  if (extra <= 0 || secretColumn < 0) return cells;
  return cells.toSpliced(secretColumn, extra + 1, {
    start: cells[secretColumn].start,
    end: cells[secretColumn + extra].end,
  });
}

function headerOf(
  text: string,
  { cells, next }: Row,
  line: string,
  delimiter: string,
): { header?: Header; loose: boolean } {
  const names = cells.map((cell) => textOf(text, plainCell(text, cell)));
  // Words may lead up to the table on the same line: "Import these: name,email".
  names[0] = names[0].slice(names[0].lastIndexOf(":") + 1);
  // Prose and code have spaces after their commas, and bars between words.
  const isSpaced = BARS.includes(delimiter)
    ? names[0] !== "" && !/^[\w|]+$/.test(line.trim())
    : delimiter !== "\t" && !/[,;]\S/.test(line);
  const loose = isSpaced && !RULER.test(lineFrom(text, next));
  const isCode = (name: string): boolean =>
    OPEN_CALL.test(name) || (/[:={}]/.test(name) && (loose || !WITH_REMARK.test(name)));
  const isText = names.some((name) => isCode(name) || (loose && (name === "" || CLAUSE.test(name))));
  return {
    header:
      isText || names.filter(Boolean).length < (BARS.includes(delimiter) ? 1 : 2) ? undefined : Header.of(names, loose),
    loose,
  };
}

/** A row under another of the same width is data, though a cell may say "password". Prose has commas too often to tell. */
function isMidTable(text: string, { cells, next }: Row, delimiter: string): boolean {
  const { start } = lineAt(text, cells[0].start);
  if (start === 0 || ",;".includes(delimiter) || RULER.test(lineFrom(text, next))) return false;
  const above = lineAt(text, start - 1);
  const line = text.slice(above.start, above.end);
  return !RULER.test(line) && line.split(delimiter).length === cells.length;
}

/** Reads the rows under a header, and returns where the table ends. */
function readBody(text: string, top: Row, topLine: string, delimiter: string, report: Report): number {
  if (isMidTable(text, top, delimiter)) return top.next;
  const { header, loose } = headerOf(text, top, topLine, delimiter);
  let at = top.next;
  let afterGap = false;
  let hadData = false;
  while (header && at < text.length) {
    const row = readRow(text, at, delimiter);
    const line = text.slice(at, row.next);
    const isBlank = line.trim() === "";
    if (!isBlank && !RULER.test(line)) {
      const hasData = /[\d@]/.test(line);
      const fits = afterGap || loose ? row.cells.length === header.width : row.cells.length > 1;
      if (!fits || (afterGap && !hasData && (hadData || headerOf(text, row, line, delimiter).header))) break;
      header.readRow(
        text,
        mended(row.cells, header).map((cell) => plainCell(text, cell)),
        report,
      );
      hadData ||= hasData;
    }
    afterGap = isBlank;
    at = row.next;
  }
  return at;
}

/** The two cells of a line like `| Date of birth | 1990-04-05 |`. The second may hold bars of its own. */
function twoCells(
  text: string,
  start: number,
  delimiter: string,
): { label: string; value: Span; next: number } | undefined {
  const { cells, next } = readRow(text, start, delimiter);
  const isEdge = (at: number): boolean => BARS.includes(delimiter) && cells[at].start === cells[at].end;
  const inner = isEdge(0) ? cells.slice(1, -1) : cells.length === 3 && isEdge(2) ? cells.slice(0, 2) : cells;
  const isCut =
    delimiter === "|" &&
    inner.length > 2 &&
    inner.slice(1, -1).every(({ end }) => text[end - 1] !== " ") &&
    text[inner[0].end + 1] === " ";
  if (inner.length !== 2 && !isCut) return undefined;
  const value = plainCell(text, { start: inner[1].start, end: inner[inner.length - 1].end });
  return { label: textOf(text, plainCell(text, inner[0])).replace(/:$/, ""), value, next };
}

/** Whether the table of two columns that this row is in says that its second holds counts or sizes. */
function isUnderMeasure(text: string, start: number, delimiter: string): boolean {
  for (let at = start, rows = 0; at > 0 && rows < ROWS_TO_LOOK_UP; rows++) {
    at = lineAt(text, at - 1).start;
    if (RULER.test(lineFrom(text, at))) continue;
    const row = twoCells(text, at, delimiter);
    const cell = row ? textOf(text, row.value) : "";
    if (!/^\d+$/.test(cell)) return MEASURE_HEADING.test(cell);
  }
  return false;
}

function readSideways(text: string, start: number, delimiter: string, report: Report): boolean {
  const row = twoCells(text, start, delimiter);
  if (!row) return false;
  const neighbourShows = (): boolean => {
    const above = start > 0 ? lineAt(text, start - 1).start : -1;
    if (above >= 0 && (text.startsWith("-[ RECORD", above) || twoCells(text, above, delimiter))) return true;
    if (RULER.test(lineFrom(text, row.next))) return false;
    let below = twoCells(text, row.next, delimiter);
    for (let rows = 1; below && !isLabel(below.label) && rows < ROWS_TO_TELL_SIDEWAYS; rows++)
      below = twoCells(text, below.next, delimiter);
    return (below !== undefined && isLabel(below.label)) || (delimiter === "|" && text[start] === "|");
  };
  if (!isSideways(row.label, textOf(text, row.value), neighbourShows)) return false;
  const isMeasure = /^\d+$/.test(textOf(text, row.value)) && isUnderMeasure(text, start, delimiter);
  if (!isMeasure) report(row.value, { field: row.label, loose: true });
  return true;
}

export function delimiterOf(line: string): string {
  const counts = DELIMITERS.map((delimiter) => (line.includes(delimiter) ? line.split(delimiter).length : 0));
  if (counts[0] > 0 || / \| /.test(line)) return counts[0] > 0 ? "│" : "|";
  return DELIMITERS[counts.indexOf(Math.max(...counts))];
}

/** Most lines of prose and code have a comma. Those of a table have one in the next line too, unless they are terse. */
function mayBeTable(text: string, line: string, start: number): boolean {
  if (/[|│\t]/.test(line.trim())) return /^[^={}]*[|│\t]/.test(line.trim());
  if (/[={}]/.test(line) || (/[,;]$/.test(line) && line.includes(", "))) return false;
  return !/[,;] /.test(line) || /[,;]/.test(lineFrom(text, text.indexOf("\n", start) + 1));
}

/** What parts the cells of a line, if by itself it reads as a header that labels something. */
export function delimiterOfHeader(line: string): string | undefined {
  if (!/[,;|\t│]/.test(line) || !mayHoldKey(line)) return undefined;
  const delimiter = delimiterOf(line);
  const { header, loose } = headerOf(line, readRow(line, 0, delimiter), line, delimiter);
  return header && (!loose || BARS.includes(delimiter)) ? delimiter : undefined;
}

/** Tables whose cells a character parts: CSV, TSV, Markdown, and what psql, mysql and sqlite3 draw. */
export const readDelimited = byLine((text, { start }, report) => {
  POSSIBLE_ROW.lastIndex = start;
  const line = POSSIBLE_ROW.exec(text)?.[0];
  if (line === undefined || !mayBeTable(text, line, start) || !mayHoldKey(line)) return start;
  // A wiki doubles the bars in its header alone.
  if (WIKI_HEADER.test(line)) return start;
  const delimiter = delimiterOf(line);
  const top = readRow(text, start, delimiter);
  return readSideways(text, start, delimiter, report) ? top.next : readBody(text, top, line, delimiter, report);
});
