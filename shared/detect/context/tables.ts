import type { Span } from "../../base/text.ts";
import { credentialName } from "../secrets/fields.ts";
import type { Finding } from "../types.ts";
import { canEndKey, keyKind, kindAt } from "./keys.ts";
import { findValue, type ValueKind } from "./values.ts";

/** A line with an early delimiter and no mark of code. The first class excludes delimiters, so it is tried once. */
const POSSIBLE_HEADER = /[^\r\n,;|\t={}]{0,60}[,;|\t][^\r\n={}]{1,8000}$/my;
const LAST_WORD_OF_CELL =
  /([A-Z]?[a-z\u00df-\u00ff]{2,24}|[A-Z]{2,24}|[\u4e00-\u9fff])[\d "*.#]{0,40}(?:[,;|\t(（]|$)/g;
/** What `cat -n` and editors' file tools put before each line. */
const LINE_NUMBER = / {0,8}\d{1,7}[\t→:]/y;
const CREDENTIAL_WORD = /^(?:password|passwd|pwd|secret|码)$/i;
const DELIMITERS = ["|", "\t", ";", ","];
const HEADER_CELL_LIMIT_CHARS = 60;
/** A sentence has commas too, but its parts are longer than headers, and the next line has another number of them. */
const CLAUSE = /(?:\S+ ){4}|[.?!]$|^(?:and|or) /;

interface Layout {
  delimiter: string;
  isNumbered: boolean;
  /** It could be prose or code: a space follows each comma or semicolon, or bars stand between words alone. */
  isDoubtful: boolean;
}

interface Row {
  cells: Span[];
  /** Where the next line starts. */
  next: number;
}

/** Where the quoted cell that opens at `start` closes. Two quotes in a row stand for one. */
function closingQuote(text: string, start: number): number {
  let at = text.indexOf('"', start + 1);
  while (at >= 0 && text[at + 1] === '"') at = text.indexOf('"', at + 2);
  return at;
}

function readRow(text: string, from: number, { delimiter, isNumbered }: Layout): Row {
  LINE_NUMBER.lastIndex = from;
  let at = isNumbered && LINE_NUMBER.test(text) ? LINE_NUMBER.lastIndex : from;
  const cells: Span[] = [];
  for (;;) {
    while (text[at] === " " || text[at] === "\ufeff") at++;
    const start = at;
    const close = text[at] === '"' && delimiter !== "|" ? closingQuote(text, at) : -1;
    const isQuoted = close > 0 && `${delimiter}\r\n `.includes(text[close + 1] ?? "\n");
    if (isQuoted) at = close;
    while (at < text.length && text[at] !== delimiter && text[at] !== "\n") at++;
    cells.push(isQuoted ? { start: start + 1, end: close } : { start, end: at });
    if (text[at++] !== delimiter) return { cells, next: at };
  }
}

function mayHoldKey(line: string): boolean {
  LAST_WORD_OF_CELL.lastIndex = 0;
  for (let match = LAST_WORD_OF_CELL.exec(line); match; match = LAST_WORD_OF_CELL.exec(line)) {
    if (canEndKey(match[1].toLowerCase()) || CREDENTIAL_WORD.test(match[1])) return true;
  }
  return false;
}

function layoutOf(line: string): Layout {
  LINE_NUMBER.lastIndex = 0;
  const isNumbered = LINE_NUMBER.test(line);
  const content = line.slice(LINE_NUMBER.lastIndex).trim();
  const counts = DELIMITERS.map((delimiter) => content.split(delimiter).length);
  const delimiter = DELIMITERS[counts.indexOf(Math.max(...counts))];
  const isDoubtful = delimiter === "|" ? content[0] !== "|" : delimiter !== "\t" && !/[,;]\S/.test(content);
  return { delimiter, isNumbered, isDoubtful };
}

function cellValue(kind: ValueKind | undefined, text: string, { start, end }: Span): Finding | undefined {
  if (!kind) return undefined;
  const emphasis = /^(\*\*|`)([^*`]+)\1\s*$/.exec(text.slice(start, end));
  const from = start + (emphasis?.[1].length ?? 0);
  return findValue(kind, text, { start: from, end: emphasis ? from + emphasis[2].length : end }, "column");
}

/** The kind of each column, if the row reads as a header. */
function columnsOf(text: string, { cells }: Row, { isDoubtful }: Layout): (ValueKind | undefined)[] | undefined {
  if (cells.length < 2) return undefined;
  const siblings = cells.map(({ start, end }) => text.slice(start, end).trim());
  // Words may lead up to the table on the same line: "Import these: name,email".
  siblings[0] = siblings[0].slice(siblings[0].lastIndexOf(":") + 1);
  if (siblings.some((cell) => cell.length > HEADER_CELL_LIMIT_CHARS || /[:@]|\d{5}/.test(cell))) return undefined;
  if (isDoubtful && siblings.some((cell) => cell === "" || CLAUSE.test(cell))) return undefined;
  const columns = siblings.map(
    (field) =>
      kindAt({ field, siblings }) ?? (!isDoubtful && credentialName(field) === "password" ? "secret" : undefined),
  );
  return columns.some(Boolean) ? columns : undefined;
}

/** Reads the rows under a header, and returns where the table ends. */
function readBody(text: string, header: Row, layout: Layout, findings: Finding[]): number {
  const columns = columnsOf(text, header, layout);
  let at = header.next;
  let afterGap = false;
  let hadData = false;
  while (columns && at < text.length) {
    const row = readRow(text, at, layout);
    const line = text.slice(at, row.next);
    const isBlank = line.trim() === "";
    const hasData = /[\d@]/.test(line);
    const fits = afterGap || layout.isDoubtful ? row.cells.length === columns.length : row.cells.length > 1;
    const isNewHeader = afterGap && !hasData && (hadData || columnsOf(text, row, layout));
    if (!isBlank && (!fits || isNewHeader)) break;
    row.cells.forEach((cell, index) => {
      const finding = cellValue(columns[index], text, cell);
      if (finding) findings.push(finding);
    });
    afterGap = isBlank;
    hadData ||= hasData;
    at = row.next;
  }
  return at;
}

/** A Markdown row that is a label and its value: `| Date of birth | 1990-04-05 |`. */
function sidewaysValue(text: string, { cells }: Row): Finding | undefined {
  const [margin, label, value] = cells;
  if (cells.length !== 4 || margin.end > margin.start) return undefined;
  const kind = keyKind(text.slice(label.start, label.end));
  if (keyKind(text.slice(value.start, value.end))) return undefined;
  const isHeader = /^\|? ?:?-{2}/.test(text.slice(cells[3].end + 1, cells[3].end + 7));
  return isHeader ? undefined : cellValue(kind === "name" ? "role" : kind, text, value);
}

/** Finds values by their column's header in CSV, TSV, semicolon-separated and Markdown tables. */
export function findInTables(text: string): Finding[] {
  const findings: Finding[] = [];
  if (!text.includes("\n")) return findings;
  for (let at = 0; at < text.length; ) {
    POSSIBLE_HEADER.lastIndex = at;
    const line = POSSIBLE_HEADER.exec(text)?.[0];
    if (line === undefined || !mayHoldKey(line)) {
      at = text.indexOf("\n", at) + 1 || text.length;
      continue;
    }
    const layout = layoutOf(line);
    const header = readRow(text, at, layout);
    const sideways = layout.delimiter === "|" ? sidewaysValue(text, header) : undefined;
    if (sideways) findings.push(sideways);
    at = sideways ? header.next : readBody(text, header, layout, findings);
  }
  return findings;
}
