import type { Span } from "../../base/text.ts";
import { readRow } from "./delimited.ts";
import { spansOf, textOf, unwrapped } from "./field.ts";
import { closerOf, isData, Literal } from "./literal.ts";

const MAX_DEPTH = 3;
const GAPS = /\S+(?: \S+)*/g;
/** A bracket that is no call's. */
const OPENS_ROWS = /(?<![\w\])])[([](?=[([{]*\w{0,3}["'\d])|(?<=\)=)\(|\{(?=["'])/;
/** A list of rows, a row of one as Python prints it, or one row after another. */
const HOLDS_TUPLES = /^.[([]|,\)|\), ?\(/;
const NO_CELL = { start: 0, end: 0 };

/** The cells between a mark, if there are as many as columns once the edges are left out. */
export function cutBy(text: string, { start, end }: Span, mark: string, width: number): Span[] | undefined {
  const cells: Span[] = [];
  let at = start;
  for (const part of text.slice(start, end).split(mark, width + 3)) {
    cells.push({ start: at, end: at + part.replace(/ (?:\\\\|\|)\s*$/, "").length });
    at += part.length + mark.length;
  }
  if (cells.length > width && /^[\s|!]*$/.test(textOf(text, cells[0]))) cells.shift();
  if (cells.length > width && textOf(text, cells[cells.length - 1]) === "") cells.pop();
  if (cells.length === width) cells[0].start += /^\| /.test(text.slice(cells[0].start, cells[0].start + 2)) ? 2 : 0;
  return cells.length === width ? cells.map((cell) => unwrapped(text, cell)) : undefined;
}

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
export function* rowsIn(text: string, line: Span, width: number, isKnownRow: boolean): Generator<Span[]> {
  const written = text.slice(line.start, line.end);
  const open = written.search(OPENS_ROWS);
  if (open >= 0 && !/[|│\t,]/.test(written.slice(0, open))) {
    const start = line.start + open;
    if ((/["']/.test(written) || HOLDS_TUPLES.test(written.slice(open))) && written[open - 1] !== "=")
      yield* tuplesIn(text, new Literal(text, "brackets", start, line.end), width);
    else {
      const end = written[open - 1] === "=" ? line.start + written.lastIndexOf(")") : closerOf(text, start, line.end);
      const cells = cutBy(text, { start: start + 1, end }, ", ", width);
      if (cells) yield cells;
      else yield* tuplesIn(text, new Literal(text, "brackets", start, line.end), width);
    }
    return;
  }
  // A message has a space after its commas.
  const byCommas = (): Span[] => (isKnownRow || !/^[^"]*, /.test(written) ? readRow(written, 0, ",").cells : []);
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
