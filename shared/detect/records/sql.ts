import type { Span } from "../../base/text.ts";
import { readRow } from "./delimited.ts";
import type { Report } from "./field.ts";
import { Header } from "./header.ts";
import { closerOf, isData, Literal } from "./literal.ts";

const TABLE = String.raw`(?:[\w"\x60[\]]{1,64}\.){0,2}["\x60[]?(\w{1,64})["\x60\]]?`;
const STATEMENT = new RegExp(
  String.raw`\b(?:(INTO|THEN(?= INSERT))|(COPY)|CREATE TABLE(?: IF NOT EXISTS)?) ${TABLE}\s{0,40}(?=\(|VALUES)`,
  "gi",
);
const BEFORE_ROWS = /\s{0,80}(?:OVERRIDING \w+ VALUE )?VALUES?\s{0,80}(?=\()/iy;
const BETWEEN_ROWS = /\s{0,80},\s{0,80}(?=[([])/y;
/** From the end of a statement in a program to the values of its parameters: `…(?, ?)", ("Ada", …)`. */
const BEFORE_BOUND = /[^"'`()]{0,80}["'`]{1,3},\s{0,80}(?:\[\s{0,80}(?=[([]))?(?=[([])/y;
const BEFORE_LINES = / FROM stdin([^\n]{0,200})\n/iy;
const COLUMN_NAME = /(?:^|,)\s*(?:["`[]([^"`\]]+)|([^\s,]+))/g;
const NOT_A_COLUMN = /^(?:PRIMARY|UNIQUE|KEY|CONSTRAINT|FOREIGN|INDEX|CHECK)$/;
const MOST_PARAMETERS = 64;
const NO_CELL = { start: 0, end: 0 };

function after(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : -1;
}

const columnNames = (list: string): string[] =>
  Array.from(list.replace(/\([^()]*\)|'[^']*'/g, "").matchAll(COLUMN_NAME), (match) => match[1] ?? match[2]).filter(
    (name) => !NOT_A_COLUMN.test(name),
  );

const parameterColumns = (tuple: string): number[] =>
  tuple.split(",", MOST_PARAMETERS).flatMap((cell, column) => (/\?|%s|\$\d/.test(cell) ? [column] : []));

function readTuples(text: string, from: number, header: Header, report: Report): number {
  let end = from;
  /** The columns of the statement's parameters, once their values have begun. */
  let bound: number[] | undefined;
  for (let open = after(BEFORE_ROWS, text, from); open >= 0; ) {
    end = closerOf(text, open, text.length) + 1;
    const cells: Span[] = [];
    for (const item of new Literal(text, "brackets", open + 1, end - 1).items()) {
      // `to_date('1990-04-05', …)`, `crypt('…', …)`
      const [value] = item.form === "brackets" ? item.items() : [item];
      if (cells.push(value && isData(text, value) ? value : NO_CELL) === header.width) break;
    }
    const row = bound ? [] : cells;
    for (const [at, column] of bound?.entries() ?? []) row[column] = cells[at];
    header.readRow(text, row, report);
    const values = bound ? -1 : after(BEFORE_BOUND, text, end);
    if (values >= 0) bound = parameterColumns(text.slice(open + 1, end - 1));
    open = values >= 0 ? values : after(BETWEEN_ROWS, text, end);
  }
  return end;
}

function readLines(text: string, from: number, header: Header, report: Report): number {
  BEFORE_LINES.lastIndex = from;
  const options = BEFORE_LINES.exec(text)?.[1];
  if (options === undefined) return from;
  let at = BEFORE_LINES.lastIndex;
  while (at < text.length && !text.startsWith("\\.", at)) {
    const { cells, next } = readRow(text, at, /csv/i.test(options) ? "," : "\t");
    if (cells.length !== header.width) break;
    header.readRow(text, cells, report);
    at = next;
  }
  return at;
}

/** The rows of INSERT, MERGE and COPY, by their list of columns or by the CREATE TABLE before them. */
export function readSql(text: string, report: Report): void {
  let tables: Map<string, Header | undefined> | undefined;
  STATEMENT.lastIndex = 0;
  for (let match = STATEMENT.exec(text); match; match = STATEMENT.exec(text)) {
    const [, inserts, copies, table] = match;
    let end = STATEMENT.lastIndex;
    let header = tables?.get(table);
    if (text[end] === "(") {
      const close = closerOf(text, end, text.length);
      header = Header.of(columnNames(text.slice(end + 1, close)));
      end = close + 1;
    }
    if (!inserts && !copies) tables = (tables ?? new Map()).set(table, header);
    else if (header) end = (inserts ? readTuples : readLines)(text, end, header, report);
    STATEMENT.lastIndex = end;
  }
}
