import type { Span } from "../../base/text.ts";
import { isLabel } from "../context/labels.ts";
import { findInField, isAt, type Label, lineAt, type Report, spansOf, textOf } from "./field.ts";

const LINE_LIMIT_CHARS = 2000;
/** Rulers, or the command that prints the rows. */
const MOST_LINES_BETWEEN = 2;
/** A line that is no statement, with a number in what could be its first row. */
const OVER_NUMBER = new RegExp(String.raw`[^\n=]*(?<![;{])(?:\n[^\n]*){0,${MOST_LINES_BETWEEN}}?\n[^\n]*?\d\d`, "y");
/** A tag such as `[td]`, the type in `dob:date`, or a row's number. */
const MARKUP =
  /\[\/?[a-z]{1,2}\]|\[\/?table\]|:(?:str(?:ing)?|text|int(?:eger)?|long|float|date|bool(?:ean)?)\b| \([a-z]{1,10}\)|^\W{0,8}(?:Row|Line) \d+:/g;
const CELL = /[\p{L}\d+](?:[\p{L}\d_.:/@!#$%^&+-]|'(?=\p{L})| (?=[\p{L}\d]))*/gu;
/** A header with no other marks is parted by spaces, or by a mark that values may hold too. */
const CUTS = [CELL, /[^\s[\](){}"]+/g, /[^\s:#][^:\r]*/g];

const cellsIn = (text: string, line: Span, cell: RegExp): Span[] =>
  spansOf(
    cell,
    text.slice(line.start, line.end).replace(MARKUP, (markup) => "\t".repeat(markup.length)),
    line.start,
  );

/**
 * Tables in any punctuation: `[ssn dob]`, `[*SSN*], [*DOB*],`. All but the words is left out, and a line is a row if
 * it has as many cells as the header, and most of those under a label look like what it says.
 */
export function readCounted(text: string, top: Span, report: Report): number {
  if (top.end - top.start > LINE_LIMIT_CHARS || !isAt(OVER_NUMBER, text, top.start)) return top.start;
  const cell = CUTS.find((cut) => cellsIn(text, top, cut).length > 1);
  if (!cell) return top.start;
  const headings = cellsIn(text, top, cell).map((heading) => textOf(text, heading));
  const labels = headings.map((field): Label | undefined => (isLabel(field) ? { field, loose: true } : undefined));
  const count = labels.filter(Boolean).length;
  if (count < 2 || headings.some((heading) => /\d\d/.test(heading))) return top.start;
  let end = top.start;
  for (let line = top, others = 0; line.end < text.length && others++ <= MOST_LINES_BETWEEN; ) {
    line = lineAt(text, line.end + 1);
    const cells = line.end - line.start > LINE_LIMIT_CHARS ? [] : cellsIn(text, line, cell);
    if (cells.length % labels.length !== 0) continue;
    const fields = cells.flatMap((value, at) => {
      const label = labels[at % labels.length];
      return label ? [{ value, label }] : [];
    });
    const telling = fields.filter(({ value, label }) => findInField(text, value, { ...label, unsure: true }, ""));
    if (2 * telling.length <= fields.length || !telling.some(({ value }) => /\d/.test(textOf(text, value)))) continue;
    for (const { value, label } of fields) report(value, label);
    [end, others] = [line.end, 0];
  }
  return end;
}
