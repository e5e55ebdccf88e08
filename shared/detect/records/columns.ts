import type { Span } from "../../base/text.ts";
import type { ValueKind } from "../context/values.ts";
import { isGenerated } from "../secrets/words.ts";
import type { Finding } from "../types.ts";
import { readRow } from "./delimited.ts";
import { findInField, isAt, type Label, lineAt, textOf } from "./field.ts";
import { closerOf, Literal } from "./literal.ts";

const DELIMITERS = ",;|\t";
const KINDS: Record<string, ValueKind | undefined> = {
  person: "person",
  phone: "phone",
  national_id: "national_id",
  address: "address",
  card: "card",
  iban: "iban",
  email: undefined,
};
const LINE_LIMIT_CHARS = 2000;
const ROWS_TO_TELL = 32;
/** A date with no time, long enough ago for an adult. */
const OLD_DATE = /^(?:(?:19[2-9]|200)\d-\d\d-\d\d|\d\d?[./]\d\d?[./](?:19[2-9]|200)\d)$/;
const RULE = "column";

/** The delimiter beside a finding that is a whole cell. Prose has a space after its commas. */
function delimiterBeside(text: string, { start, end }: Span): string | undefined {
  const quotes = Number(text[end] === '"');
  const [before, after] = [text[start - 1 - quotes] ?? "\n", text[end + quotes] ?? "\n"];
  const delimiter = before === "\n" ? after : before;
  const isCell = DELIMITERS.includes(delimiter) && (after === delimiter || after === "\n" || after === "\r");
  return isCell && text[end + quotes + 1] !== " " ? delimiter : undefined;
}

/** The cells of a line, if it may be a row. */
function cellsOf(text: string, { start, end }: Span, delimiter: string): Span[] {
  if (end - start > LINE_LIMIT_CHARS) return [];
  const { cells } = readRow(text.slice(start, end), 0, delimiter);
  return cells.map((cell) => ({ start: start + cell.start, end: start + cell.end }));
}

/** What a column holds: the type that a third of its cells were found to have, or what its form says among people. */
function labelOf(text: string, cells: readonly Span[], types: readonly (string | undefined)[]): Label | undefined {
  const type = types.find(
    (each) => each && types.filter((other) => other === each).length >= Math.max(2, types.length / 3),
  );
  if (type) return KINDS[type] && { field: type, kind: KINDS[type], unsure: true };
  const values = cells.map((cell) => textOf(text, cell));
  if (values.every((value) => OLD_DATE.test(value))) return { field: "birth date" };
  return values.every(isGenerated) ? { field: "password" } : undefined;
}

/** `rows` all have one width, and are gone through twice so that none need be kept. */
function readRows(
  text: string,
  rows: () => Iterable<readonly Span[]>,
  types: Map<number, string>,
  found: Finding[],
): void {
  const first: (readonly Span[])[] = [];
  for (const row of rows()) if (first.push(row) === ROWS_TO_TELL) break;
  const typesIn = (column: number): (string | undefined)[] => first.map((row) => types.get(row[column].start));
  const labels = first[0].map((_, column) =>
    labelOf(
      text,
      first.map((row) => row[column]),
      typesIn(column),
    ),
  );
  const isOfPeople =
    first.filter((row) => row.some(({ start }) => types.has(start))).length >= Math.max(2, first.length / 3);
  for (const row of rows()) {
    for (const [column, label] of isOfPeople ? labels.entries() : []) {
      const finding = label && !types.has(row[column].start) && findInField(text, row[column], label, RULE);
      if (finding) found.push(finding);
    }
  }
}

/** Reads the table that a line is a row of. Returns where it ends. */
function readTable(
  text: string,
  line: Span,
  limit: number,
  delimiter: string,
  types: Map<number, string>,
  found: Finding[],
): number {
  const { length: width } = cellsOf(text, line, delimiter);
  if (width < 2) return line.end;
  let top = line;
  while (top.start > limit && cellsOf(text, lineAt(text, top.start - 1), delimiter).length === width)
    top = lineAt(text, top.start - 1);
  let end = top.start - 1;
  function* rows(): Generator<Span[]> {
    for (let { start } = top; start < text.length; ) {
      const row = lineAt(text, start);
      start = row.end + 1;
      const cells = cellsOf(text, row, delimiter);
      if (cells.length !== width) return;
      end = Math.max(end, row.end);
      yield cells;
    }
  }
  readRows(text, rows, types, found);
  return end;
}

const TUPLE_START = /[([][^()[\]\n]{0,400}$/;
const TUPLE_START_CHARS = 401;
const NEXT_TUPLE = /,?\s{0,24}[([]/y;

const isQuotedItem = (text: string, { start, end }: Span): boolean =>
  /^(["'])\1[,)\]]/.test(text.charAt(start - 1) + text.slice(end, end + 2));

/** Reads rows as Python prints them, from the one that holds this item: `[(7, 'Odile'), (8, 'Pál')]`. Returns where they end. */
function readTuples(text: string, item: Span, types: Map<number, string>, found: Finding[]): number {
  const lead = TUPLE_START.exec(text.slice(Math.max(0, item.start - TUPLE_START_CHARS), item.start))?.[0];
  let end = item.end;
  if (!lead) return end;
  const top = item.start - lead.length;
  function* rows(): Generator<readonly Span[]> {
    let width: number | undefined;
    for (let open = top; ; open = NEXT_TUPLE.lastIndex - 1) {
      const close = closerOf(text, open, Math.min(text.length, open + LINE_LIMIT_CHARS));
      const cells = new Literal(text, "brackets", open + 1, close).children;
      width ??= cells.length;
      if (cells.length !== width) return;
      end = Math.max(end, close);
      yield cells;
      if (!isAt(NEXT_TUPLE, text, close + 1)) return;
    }
  }
  readRows(text, rows, types, found);
  return end;
}

/** What the values that were found in a table say about its other cells, with no header to go by. */
export function findInColumns(text: string, findings: readonly Finding[]): Finding[] {
  const cells = findings.filter(
    (each) =>
      each.rule !== RULE &&
      each.type in KINDS &&
      !each.public &&
      (delimiterBeside(text, each) || isQuotedItem(text, each)),
  );
  const found: Finding[] = [];
  if (cells.length < 2) return found;
  const types = new Map(cells.map(({ start, type }) => [start, type]));
  let done = -1;
  for (const cell of cells.sort((a, b) => a.start - b.start)) {
    if (cell.start <= done) continue;
    const delimiter = delimiterBeside(text, cell);
    done = delimiter
      ? readTable(text, lineAt(text, cell.start), done + 1, delimiter, types, found)
      : readTuples(text, cell, types, found);
  }
  return found;
}
