import type { Span } from "../../base/text.ts";
import type { Column, Finding, Place } from "../types.ts";
import { readRow } from "./delimited.ts";
import { findInField, lineAt, type Report, spansOf, textOf, unwrapped } from "./field.ts";
import { closerOf, isData, Literal } from "./literal.ts";
import { cutBy } from "./marked.ts";
import { columnsOf, queriesIn } from "./queries.ts";

const MAX_DEPTH = 3;
const GAPS = /\S+(?: \S+)*/g;
/** A column's name and its value, as psql's `-x` and sqlite3's `.mode line` print them. */
const SIDEWAYS = /^\s*(\w+) *(?:\| |= |: )(?=\S)/;
/** A bracket that is no call's. */
const OPENS_ROWS = /(?<![\w\])])[([](?=[([{]*\w{0,3}["'\d])|(?<=\)=)\(|\{(?=["'])/;
const FOOTER = /^\(\d+ rows?\)|^\d+ rows? |^(?:error|warning|select|sqlite)\b/i;
const ROWS_KEY = /^(?:rows?|data|values|results?|records|output|data_array)$/i;
/** Among the cells of a row, such a date is more likely an order's than a birth's. */
const OF_TODAY = /^20[2-9]\d-\d\d-/;
const NO_CELL = { start: 0, end: 0 };

function* tuplesIn(text: string, container: Literal, width: number, depth = 0): Generator<Span[]> {
  const first = container.firstItems(width + 1);
  if (depth > 0 && first.length === width && first.some(({ form }) => form !== "brackets")) {
    yield first.map((item) => (isData(text, item) ? item : NO_CELL));
    return;
  }
  if (depth === MAX_DEPTH) return;
  for (const item of container.items()) if (item.form === "brackets") yield* tuplesIn(text, item, width, depth + 1);
}

/** The rows of this width in a line: tuples, or cells between any of the usual delimiters. */
function* rowsIn(text: string, line: Span, width: number): Generator<Span[]> {
  const written = text.slice(line.start, line.end);
  const open = written.search(OPENS_ROWS);
  if (open >= 0 && !/[|│\t,]/.test(written.slice(0, open))) {
    const start = line.start + open;
    if (/["']/.test(written) && written[open - 1] !== "=")
      yield* tuplesIn(text, new Literal(text, "brackets", start, line.end), width);
    else {
      const end = written[open - 1] === "=" ? line.start + written.lastIndexOf(")") : closerOf(text, start, line.end);
      const cells = cutBy(text, { start: start + 1, end }, ", ", width);
      if (cells) yield cells;
      else yield* tuplesIn(text, new Literal(text, "brackets", start, line.end), width);
    }
    return;
  }
  const byCommas = (): Span[] => readRow(written, 0, ",").cells;
  const byGaps = (): Span[] => spansOf(GAPS, written);
  const mark = ["│", "\t", " | ", "|"].find((each) => written.includes(each));
  const cells = mark
    ? (cutBy(text, line, mark, width) ?? cutBy(text, line, mark.trim() || mark, width))
    : [byGaps, byCommas]
        .map((cut) =>
          cut().map(({ start, end }) => unwrapped(text, { start: line.start + start, end: line.start + end })),
        )
        .find(({ length }) => length === width);
  if (cells) yield cells;
}

/** Reads rows under columns that were named before them, until too many lines in a row are none. Returns where they end. */
function readRows(text: string, from: number, columns: readonly Column[], patience: number, report: Report): number {
  const read = (cell: Span, { name, field }: Column, width: number): void => {
    if (field && textOf(text, cell) !== name)
      report(cell, { field, loose: width === 1 || patience < Number.POSITIVE_INFINITY });
  };
  let end = from;
  for (let start = from, others = 0; start < text.length && others++ <= patience; ) {
    const line = { start, end: lineAt(text, start).end };
    start = line.end + 1;
    const written = text.slice(line.start, line.end);
    const [lead = "", key] = SIDEWAYS.exec(written) ?? [];
    const column = columns.find(({ name }) => name === key);
    if (column && !written.includes(columns[1]?.name ?? "\n", lead.length))
      read({ start: line.start + lead.length, end: line.end }, column, 2);
    else if (/[\p{L}\d]/u.test(written) && !FOOTER.test(written)) {
      // A first column of ids may have been set aside as line numbers.
      for (const shown of columns.length > 1 && !columns[0].field ? [columns, columns.slice(1)] : [columns]) {
        for (const cells of rowsIn(text, line, shown.length)) {
          for (const [at, cell] of cells.entries()) read(cell, shown[at], shown.length);
          [end, others] = [line.end, 0];
        }
        if (end === line.end) break;
      }
    }
  }
  return end;
}

/** `Key (ssn, dob)=`, `INSERT INTO people (ssn, dob)`, `people[2]{ssn,dob}:` */
const LIST = /\b(?:Key|INTO \S{1,64}) \(([\w, "]{2,800})\)(?: VALUES \([^()\n]{1,800}\))?|\]\{([\w,]{2,800})\}:/;
export const LISTS_COLUMNS = /select |\]\{|(?:Key|INTO \S{1,64}) \(/i;
const LINES_BEFORE_ROWS = 2;

/** Rows after a query or another list of their columns. */
export function readAfterColumns(text: string, { start, end }: Span, report: Report): number {
  const line = text.slice(start, end);
  if (!LISTS_COLUMNS.test(line)) return start;
  const list = LIST.exec(line);
  const [columns] = list ? [columnsOf(list[1] ?? list[2])] : queriesIn([line]);
  const from = list ? start + list.index + list[0].length - Number(line[list.index + list[0].length] === "=") : end + 1;
  return columns
    ? readRows(text, from, columns, LINES_BEFORE_ROWS, (value, label) =>
        report(value, { ...label, unsure: !list || undefined }),
      )
    : start;
}

/** What the queries of a tool call say about a text in its result, which may have no header, or aliases for one. */
export function findInResult(text: string, { field, queries = [] }: Place): Finding[] {
  const findings: Finding[] = [];
  const report: Report = (value, label) => {
    const finding = findInField(text, value, label, "column");
    return finding !== undefined && findings.push(finding) > 0;
  };
  const whole = { start: 0, end: text.length };
  for (const columns of queries) {
    const column = columns.find(({ name }) => name.toLowerCase() === field?.toLowerCase());
    if (column) {
      if (column.field) report(whole, { field: column.field });
      continue;
    }
    if (columns.length > 1 || field === undefined) readRows(text, 0, columns, Number.POSITIVE_INFINITY, report);
    // A cell of a row in parsed JSON does not know its position.
    if (field === undefined || ROWS_KEY.test(field))
      for (const each of OF_TODAY.test(text) ? [] : columns)
        if (each.field) report(whole, { field: each.field, unsure: true });
  }
  return findings;
}
