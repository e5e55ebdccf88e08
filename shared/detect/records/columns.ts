import type { Span } from "../../base/text.ts";
import type { ValueKind } from "../context/values.ts";
import { isGenerated } from "../secrets/words.ts";
import type { Finding } from "../types.ts";
import { readRow } from "./delimited.ts";
import { findInField, type Label, lineAt, textOf } from "./field.ts";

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
  const first: Span[][] = [];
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
  return end;
}

/** What the values that were found in a table say about its other cells, with no header to go by. */
export function findInColumns(text: string, findings: readonly Finding[]): Finding[] {
  const cells = findings.filter(
    (each) => each.rule !== RULE && each.type in KINDS && !each.public && delimiterBeside(text, each),
  );
  const found: Finding[] = [];
  if (cells.length < 2) return found;
  const types = new Map(cells.map(({ start, type }) => [start, type]));
  let done = -1;
  for (const cell of cells.sort((a, b) => a.start - b.start)) {
    if (cell.start > done)
      done = readTable(text, lineAt(text, cell.start), done + 1, delimiterBeside(text, cell) as string, types, found);
  }
  return found;
}
