import type { Span } from "../../base/text.ts";
import { cellsOf, columnsOf } from "../../detect/records/aligned.ts";
import { lineFrom, RULER, readRow } from "../../detect/records/delimited.ts";

/** A stretch of a text, in which `key` and `id` say whom it is about. A table's header is all key. */
export interface Stretch extends Span {
  key?: Span;
  id?: Span;
}

const DELIMITERS = ["│", "|", "\t", ";", ","];
/** A sentence has commas too, but longer parts. */
const CLAUSE = /(?:\S+ ){3}\S|[.?!]$/;

function trimmed(text: string, { start, end }: Span): Span {
  return { start, end: start + text.slice(start, end).trimEnd().length };
}

/** The rows under each header that has a column called `field`. */
function rowsIn(text: string, field: string): Stretch[] {
  const stretches: Stretch[] = [];
  const columnAt = (start: number, delimiter: string): number => {
    const names = readRow(text, start, delimiter).cells.map((cell) => text.slice(cell.start, cell.end).trim());
    return names.length > 1 && !names.some((name) => CLAUSE.test(name)) ? names.indexOf(field) : -1;
  };
  let table: { delimiter: string; column: number } | undefined;
  for (let start = 0, end = 0; start < text.length; start = end) {
    const line = lineFrom(text, start);
    end = start + line.length;
    const delimiter = line.includes(field) ? DELIMITERS.find((each) => columnAt(start, each) >= 0) : undefined;
    if (delimiter) table = { delimiter, column: columnAt(start, delimiter) };
    if (delimiter || (table && RULER.test(line))) stretches.push({ start, end, key: { start, end } });
    else if (table) {
      const { cells, next } = readRow(text, start, table.delimiter);
      const id = cells.length > Math.max(1, table.column) ? trimmed(text, cells[table.column]) : undefined;
      end = Math.min(next, text.length);
      if (id && id.end > id.start) stretches.push({ start, end, id });
    }
  }
  return stretches;
}

/** `address2` is a heading. `p-17` is a value beside its label, as in a record printed sideways. */
const HEADING = /^\D*(?:\p{L}\d)?$/u;

/** Finds the id in each row under this line, if it is a header with `field` whose columns are lined up with spaces. */
function alignedUnder(header: string, under: string, field: string): ((row: string) => Span | undefined) | undefined {
  const isRuled = RULER.test(under);
  const columns = columnsOf(header, under, isRuled, /^0 /.test(under) && header.startsWith(" "));
  const names = columns.map(({ start, end }) => header.slice(start, end).trim());
  const column = names.indexOf(field);
  if (column < 0 || names.length < 2 || names.some((name) => CLAUSE.test(name) || !HEADING.test(name)))
    return undefined;
  return (row) => {
    const cell = cellsOf(row, columns, isRuled)?.[column];
    const id = cell && row.slice(cell.start, cell.end).trim();
    const start = id ? row.indexOf(id, cell.start) : -1;
    return id ? { start, end: start + id.length } : undefined;
  };
}

/** The same as `rowsIn` for such tables. Each ends at a blank line, and a line with no id goes on with the row above. */
function alignedRowsIn(text: string, field: string): Stretch[] {
  const stretches: Stretch[] = [];
  let idIn: ReturnType<typeof alignedUnder>;
  for (let start = 0, end = 0; start < text.length; start = end) {
    const whole = lineFrom(text, start);
    const line = whole.trimEnd();
    end = start + whole.length;
    const opened = !idIn && line.includes(field) && alignedUnder(line, lineFrom(text, end).trimEnd(), field);
    idIn = line === "" ? undefined : opened || idIn;
    if (!idIn) continue;
    const isHeader = Boolean(opened) || RULER.test(line);
    const id = isHeader ? undefined : idIn(line);
    if (isHeader) stretches.push({ start, end, key: { start, end } });
    else if (id) stretches.push({ start, end, id: { start: start + id.start, end: start + id.end } });
    else if (stretches[stretches.length - 1].id) stretches[stretches.length - 1].end = end;
  }
  return stretches;
}

const STRING_OR_BRACKET = /"(?:[^"\\\n]|\\.){0,4096}"|'(?:[^'\\\n]|\\.){0,4096}'|([([{]|<\w[^<>/]*>)|([)\]}]|<\/\w+>)/g;
const NEXT_RECORD = /^[\s,]*(?:\w*[({]|<\w)/;
const LOOK_AHEAD_CHARS = 100;

/**
 * Where one record ends, in the text between its id and the next record's key: after the outermost bracket or element that
 * closes there, or else at the last blank line, or else before the last of the least indented lines.
 */
function cutIn(between: string): number {
  let [cut, depth, outermost] = [-1, 0, 0];
  for (const { 0: token, 1: opens, 2: closes, index } of between.matchAll(STRING_OR_BRACKET)) {
    if (opens) depth++;
    const end = index + token.length;
    if (closes && --depth < outermost && NEXT_RECORD.test(between.slice(end, end + LOOK_AHEAD_CHARS)))
      [cut, outermost] = [end, depth];
  }
  if (cut >= 0) return cut;
  let least = Number.POSITIVE_INFINITY;
  for (const { 1: indent, 2: blank, index } of between.matchAll(/\n([ \t]*)(?=(\r?\n)?)/g)) {
    const width = blank ? -1 : indent.length;
    if (width <= least) [cut, least] = [index + 1, width];
  }
  return cut >= 0 ? cut : between.length;
}

/** The records around each `field: id`, `'field': 'id'`, `field=id` or `<field>id</field>`. A bare id has no spaces. */
function keyedIn(text: string, field: string): Stretch[] {
  const name = field.replace(/[^\w\s]/g, "\\$&");
  const pair = new RegExp(
    `(?:^[ \\t]{0,40}(?:- )?|[{(,]\\s{0,40}|<)["']?(?<key>${name})(?:["']? ?[:=] ?|>)` +
      `(?:"(?<double>[^"\\n]{1,200})"|'(?<single>[^'\\n]{1,200})'|(?<bare>[^\\s,;<)}"']{1,200})(?=[,;<)}]| ?$| \\w+=))`,
    "dgm",
  );
  const stretches: Stretch[] = [];
  let after = 0;
  for (const match of text.matchAll(pair)) {
    const { key, double, single, bare } = match.indices?.groups ?? {};
    const [from, to] = double ?? single ?? bare;
    const previous = stretches.at(-1);
    // An opening quote of the key would be taken for the start of a string.
    if (previous) previous.end = after + cutIn(text.slice(after, key[0]).replace(/["']$/, ""));
    const start = previous?.end ?? 0;
    stretches.push({ start, end: text.length, key: { start: key[0], end: key[1] }, id: { start: from, end: to } });
    after = match.index + match[0].length;
  }
  return stretches;
}

/** The records of a text that is not JSON, in order. What lies between them names nobody. */
export function stretchesIn(text: string, field: string): Stretch[] {
  if (!text.includes(field)) return [];
  for (const read of [rowsIn, alignedRowsIn]) {
    const rows = read(text, field);
    if (rows.some(({ id }) => id)) return rows;
  }
  return keyedIn(text, field);
}
