import type { Span } from "../../base/text.ts";
import { keyKind } from "../context/keys.ts";
import { isLabel } from "../context/labels.ts";
import { cutBy } from "./cells.ts";
import { mended } from "./delimited.ts";
import { findInField, type Label, lineAt, type Report, spansOf, textOf, unwrapped } from "./field.ts";
import { Header } from "./header.ts";

const LINE_LIMIT_CHARS = 4000;
/** What statements, sentences and rows have. */
const NO_HEADER = /[(,*]|\d{3}|(?:^| )(?:\d|(?:and|with|your|if|return|import|def|class|local|declare|export|unset) )/;
const HEADING = /[\p{L}\d](?:[\p{L}\d]|(?:\\?_|[ .-])(?=[\p{L}\d]))*/gu;
const WORD = /"[^"]*"|\S+/g;
/** The marks that stand by themselves in a row. */
const LONE_MARKS = /(?<!\S)[^\s\p{L}\d]{1,3}(?!\S)/gu;
/** What is drawn between rows: `|-`, `\hline`. */
const DRAWING = /^[^\p{L}\d]*$|^\\[a-z]+\s*$/u;
/** Tabs and lined-up columns have readers of their own. */
const WIDE_GAP = /\S(?:\t| {2})\s*\S/;
const MOST_DRAWN_LINES = 2;
const LONGEST_VALUE_WORDS = 5;
const MOST_WORDS = 40;

/** Calls `read` for the lines under a header for as long as it takes them. Returns where they end. */
function eachRow(text: string, top: Span, read: (line: Span, written: string) => boolean): number {
  let end = top.end;
  for (let line = top, drawn = 0; line.end < text.length && drawn <= MOST_DRAWN_LINES; ) {
    line = lineAt(text, line.end + 1);
    const written = text.slice(line.start, line.end);
    if (written.trim() === "" || written.length > LINE_LIMIT_CHARS) break;
    if (DRAWING.test(written)) drawn++;
    else if (read(line, written)) [end, drawn] = [line.end, 0];
    else if (end > top.end || written.trim().includes(" ") || drawn++ > 0) break;
  }
  return end;
}

/** A row's mark is the header's, or its own where a wiki has another for headings. */
function readByMark(text: string, top: Span, names: string[], mark: string, report: Report): number {
  const header = Header.of(names, true);
  if (!header) return top.start;
  // A password may hold the mark.
  const widths = header.secretColumn < 0 ? [header.width] : [header.width, header.width + 1];
  return eachRow(text, top, (line, written) => {
    const marks = new Set([` ${mark} `, mark, ...(written.match(LONE_MARKS)?.slice(0, 2) ?? []), mark[0]]);
    for (const width of widths)
      for (const each of marks) {
        const cells = cutBy(text, line, each, width);
        if (!cells) continue;
        header.readRow(text, mended(cells, header), report);
        return true;
      }
    return false;
  });
}

/** A label, or nothing, for each heading. A label may take up to three of the header's words. */
function labelsOf(words: readonly string[]): (Label | undefined)[] {
  const labels: (Label | undefined)[] = [];
  for (let end = words.length; end > 0; ) {
    const field = [1, 2, 3]
      .map((count) => words.slice(Math.max(0, end - count), end).join(" "))
      .find((phrase) => isLabel(phrase) && !/^(?:name|role)$/.test(keyKind(phrase) ?? ""));
    labels.unshift(field ? { field, unsure: true } : undefined);
    end -= field?.split(" ").length ?? 1;
  }
  return labels;
}

/** The values of a label's kind among some words. A name is one word here, and any other value has a digit. */
function valuesAmong(text: string, words: readonly Span[], label: Label): Span[] {
  const values: Span[] = [];
  for (let first = 0; first < words.length; first++) {
    const runs = words.slice(first, first + LONGEST_VALUE_WORDS).map(({ end }) => ({ start: words[first].start, end }));
    const length = runs.findIndex(
      (run, at) => (at === 0 || /\d/.test(textOf(text, run))) && findInField(text, run, label, ""),
    );
    if (length < 0) continue;
    values.push(runs[length]);
    first += length;
  }
  return values;
}

/**
 * One space parts the cells, and also the words in a cell. In a row with two words more than there are headings, the
 * third column is somewhere in the third to fifth word. Whatever is of its kind there counts.
 */
function readBySpaces(text: string, top: Span, headings: string[], report: Report): number {
  const labels = labelsOf(headings);
  const count = labels.filter(Boolean).length;
  if (count === 0 || (count === 1 && !headings.some((word) => /[a-z]_?[A-Z]|\w_\w/.test(word)))) return top.start;
  return eachRow(text, top, (line, written) => {
    const words = spansOf(WORD, written, line.start).map((cell) => unwrapped(text, cell));
    if (words.length > MOST_WORDS || words.length < 2 || /[;:{(]\s*$|(?: [a-z]+){3}| = /.test(written)) return false;
    const extra = words.length - labels.length;
    // R names its rows in a first column that has no heading.
    const [least, most] = extra === 1 && /^"\d+" /.test(written) ? [1, 1] : [Math.min(0, extra), Math.max(0, extra)];
    const columns = labels.flatMap((label, at) =>
      label ? [{ label, values: valuesAmong(text, words.slice(Math.max(0, at + least), at + most + 1), label) }] : [],
    );
    if (2 * columns.filter(({ values }) => values.length > 0).length <= count) return false;
    for (const { label, values } of columns) for (const value of values) report(value, label);
    return true;
  });
}

/** Tables with any mark between their cells, which the header shows: `ssn & dob`, `||ssn||dob||`, or only a space. */
export function readMarked(text: string, top: Span, report: Report): number {
  // Some boxes have their headings in their top edge.
  const line = text.slice(top.start, top.end).replace(/[─━]/g, " ");
  if (top.end === text.length || line.length > LINE_LIMIT_CHARS || NO_HEADER.test(line)) return top.start;
  const headings = spansOf(HEADING, line);
  const marks = new Set(headings.slice(1).map(({ start }, at) => line.slice(headings[at].end, start).trim()));
  const [mark = ""] = marks;
  if ([...marks].every((each) => /^[" ]*$/.test(each))) {
    const words = spansOf(WORD, line).map((word) => textOf(line, unwrapped(line, word)));
    const isHeader = words.length >= 2 && words.length <= MOST_WORDS && !WIDE_GAP.test(line);
    return isHeader ? readBySpaces(text, top, words, report) : top.start;
  }
  const names = headings.map((heading) => textOf(line, heading).replaceAll("\\", ""));
  return marks.size > 1 || /^(?:[|:_.-]|&&)$|\.{3}|["'[\]]/.test(mark)
    ? top.start
    : readByMark(text, top, names, mark, report);
}
