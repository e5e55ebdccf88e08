import type { Span } from "../../base/text.ts";
import type { Column, Finding, Place } from "../types.ts";
import { rowsIn } from "./cells.ts";
import { findInField, lineAt, type Report, spansOf, textOf } from "./field.ts";
import { columnsOf, queriesIn } from "./queries.ts";

/** A column's name and its value, as psql's `-x` and sqlite3's `.mode line` print them. */
const SIDEWAYS = /^\s*(\w+) *(?:\| |= |: )(?=\S)/;
/** One parameter of a statement, as Hibernate logs it. */
const PARAMETER = /\bparameter [[(](\d\d?)\b.{0,40} \[(?=.*\]\r?$)/;
const BEFORE_ROW = /^[^,|\t]{0,24}?\b(?:Row|Values|Parameters)(?: \d+)?: /i;
const BETWEEN_COMMAS = /[^,]+/g;
const FOOTER = /^\(\d+ rows?\)|^\d+ rows? |^(?:error|warning|select|sqlite|query ok)\b/i;
const ROWS_KEY = /^(?:rows?|data|values|results?|records|output|data_array)$/i;
/** Among the cells of a row, such a date is more likely an order's than a birth's. */
export const OF_TODAY = /^20[2-9]\d-\d\d-/;

/** No message is a bare number of this length. */
const AMOUNT = /^\d{4,}(?:\.\d+)?$/;

function columnCalled(columns: readonly Column[], heading: string | undefined): Column | undefined {
  if (heading === undefined) return undefined;
  const wanted = heading.toLowerCase();
  const isIt = (name: string): boolean => name.toLowerCase() === wanted;
  return columns.find(({ name }) => isIt(name)) ?? columns.find(({ headings }) => headings?.some(isIt));
}

/** Reads a line as one value of a row, or as whole rows. Returns whether it was either. */
function readLine(text: string, whole: Span, columns: readonly Column[], report: Report): boolean {
  const read = (cell: Span, { name, headings, field }: Column, unsure = false): void => {
    if (field && textOf(text, cell) !== name && !headings?.includes(textOf(text, cell)))
      report(cell, { field, unsure });
  };
  const lead = BEFORE_ROW.exec(text.slice(whole.start, whole.end))?.[0] ?? "";
  const line = { start: whole.start + lead.length, end: whole.end };
  const written = text.slice(line.start, line.end);
  if (!/[\p{L}\d]/u.test(written) || FOOTER.test(written)) return false;
  const parameter = PARAMETER.exec(written);
  if (parameter) {
    const value = {
      start: line.start + parameter.index + parameter[0].length,
      end: line.start + written.lastIndexOf("]"),
    };
    read(value, columns[Number(parameter[1]) - 1] ?? { name: "" });
    return true;
  }
  const [before = "", key] = SIDEWAYS.exec(written) ?? [];
  const column = columns.find(({ name, headings }) => name === key || headings?.includes(key));
  // A header starts with a column's name too, and goes on with the next.
  if (column && !columnCalled(columns, written.slice(before.length).trimStart().split(" ", 1)[0])) {
    read({ start: line.start + before.length, end: line.end }, column);
    return true;
  }
  // A first column of ids may have been set aside as line numbers.
  for (const shown of columns.length > 1 && !columns[0].field ? [columns, columns.slice(1)] : [columns]) {
    let isRow = false;
    for (const cells of rowsIn(text, line, shown.length, lead !== "")) {
      // Any message is a row of one cell.
      const unsure = cells.length === 1 && !/^(?:["']|,\))/.test(text.slice(cells[0].end, cells[0].end + 2));
      for (const [at, cell] of cells.entries()) read(cell, shown[at], unsure);
      isRow = true;
    }
    if (isRow) return true;
  }
  if (lead === "") return false;
  // A value has a comma of its own, so each must show by its form which column it is of.
  for (const cell of spansOf(BETWEEN_COMMAS, written, line.start)) for (const each of columns) read(cell, each, true);
  return true;
}

/** Reads rows under columns that were named before them, until more lines than `patience` are none. Returns where they end. */
export function readRows(
  text: string,
  from: number,
  columns: readonly Column[],
  patience: number,
  report: Report,
): number {
  let end = from;
  for (let start = from, others = 0; start < text.length && others++ <= patience; ) {
    const line = { start, end: lineAt(text, start).end };
    start = line.end + 1;
    if (readLine(text, line, columns, report)) [end, others] = [line.end, 0];
  }
  return end;
}

/** `Key (ssn, dob)=`, `INSERT INTO people (ssn, dob)`, `people[2]{ssn,dob}:` */
const LIST =
  /\b(?:Key|INTO \S{1,64}) \(([\w, "]{2,800})\)(?: VALUES \([^()\n]{1,800}\))?|\]\{([\w,]{2,800})\}:|\b(?:Columns|Fields|Headers?): ([\w, ]{2,800})$/i;
export const LISTS_COLUMNS = /select |\]\{|(?:columns|fields|headers?): \w+,|(?:Key|INTO \S{1,64}) \(/i;
const LINES_BEFORE_ROWS = 2;

/** Rows after a query or another list of their columns. */
export function readAfterColumns(text: string, { start, end }: Span, report: Report): number {
  const line = text.slice(start, end);
  if (!LISTS_COLUMNS.test(line)) return start;
  const list = LIST.exec(line);
  const [columns] = list ? [columnsOf(list[1] ?? list[2] ?? list[3])] : queriesIn([line]);
  const from = list ? start + list.index + list[0].length - Number(line[list.index + list[0].length] === "=") : end + 1;
  return columns
    ? readRows(text, from, columns, LINES_BEFORE_ROWS, (value, label) =>
        report(value, { ...label, loose: true, unsure: label.unsure || !list }),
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
    const column = columnCalled(columns, field);
    if (column) {
      if (column.field) report(whole, { field: column.field });
      continue;
    }
    if (columns.length > 1) readRows(text, 0, columns, Number.POSITIVE_INFINITY, report);
    else if (field === undefined || ROWS_KEY.test(field))
      readRows(text, 0, columns, Number.POSITIVE_INFINITY, (value, label) =>
        report(value, { ...label, unsure: label.unsure && !AMOUNT.test(textOf(text, value)) }),
      );
    // A cell of a row in parsed JSON does not know its position.
    if (field === undefined || ROWS_KEY.test(field))
      for (const each of OF_TODAY.test(text) ? [] : columns)
        if (each.field) report(whole, { field: each.field, unsure: true });
  }
  return findings;
}
