import type { Span } from "../../base/text.ts";
import { keyKind } from "../context/keys.ts";
import { isLabel } from "../context/labels.ts";
import { cutBy } from "./cells.ts";
import { type Label, lineAt, type Report, spansOf, textOf, unwrapped } from "./field.ts";
import { Header } from "./header.ts";

const LINE_LIMIT_CHARS = 4000;
/** What statements, sentences and rows have. */
const NO_HEADER = /[(,*]|\d{3}|(?:^| )(?:\d|(?:and|with|your|if|return|import|def|class) )/;
const HEADING = /[\p{L}\d](?:[\p{L}\d]|(?:\\?_|[ .-])(?=[\p{L}\d]))*/gu;
const WORD = /"[^"]*"|\S+/g;
/** The marks that stand by themselves in a row. */
const LONE_MARKS = /(?<!\S)[^\s\p{L}\d]{1,3}(?!\S)/gu;
/** What is drawn between rows: `|-`, `\hline`. */
const DRAWING = /^[^\p{L}\d]*$|^\\[a-z]+\s*$/u;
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
  return eachRow(text, top, (line, written) => {
    for (const each of new Set([` ${mark} `, mark, ...(written.match(LONE_MARKS)?.slice(0, 2) ?? []), mark[0]])) {
      const cells = cutBy(text, line, each, header.width);
      if (!cells) continue;
      header.readRow(text, cells, report);
      return true;
    }
    return false;
  });
}

/** With spaces both between cells and inside them, each value has to show by its own form which column it is of. */
function readByForm(text: string, top: Span, words: string[], report: Report): number {
  const labels = words.flatMap((word, at): Label[] => {
    const phrases = [3, 2, 1].map((count) => words.slice(Math.max(0, at + 1 - count), at + 1).join(" "));
    const field = [word, ...phrases].find(
      (phrase) => isLabel(phrase) && !/^(?:name|role)$/.test(keyKind(phrase) ?? ""),
    );
    return field ? [{ field, unsure: true }] : [];
  });
  if (labels.length === 0 || (labels.length === 1 && !words.some((word) => /[a-z]_?[A-Z]|\w_\w/.test(word))))
    return top.start;
  const isAddress = ({ field }: Label): boolean => /^(?:address|street)$/.test(keyKind(field) ?? "");
  labels.sort((a, b) => Number(isAddress(a)) - Number(isAddress(b)));
  return eachRow(text, top, (line, written) => {
    const cells = spansOf(WORD, written, line.start).map((cell) => unwrapped(text, cell));
    if (cells.length > MOST_WORDS || cells.length < 2 || /[;:{(]\s*$|(?: [a-z]+){3}| = /.test(written)) return false;
    let found = false;
    for (let first = 0; first < cells.length; first++) {
      for (let last = first; last < Math.min(cells.length, first + LONGEST_VALUE_WORDS); last++) {
        const span = { start: cells[first].start, end: cells[last].end };
        // A name is found a word at a time, and every other value has a digit.
        if (last > first && !/\d/.test(textOf(text, span))) continue;
        if (
          !labels.some(
            (label) => (last - first >= 2 || !isAddress(label) || text[span.start - 1] === '"') && report(span, label),
          )
        )
          continue;
        [found, first] = [true, last];
        break;
      }
    }
    return found;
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
    return words.length < 2 || words.length > MOST_WORDS ? top.start : readByForm(text, top, words, report);
  }
  const names = headings.map((heading) => textOf(line, heading).replaceAll("\\", ""));
  return marks.size > 1 || /^(?:[|:_.-]|&&)$|["'[\]]/.test(mark)
    ? top.start
    : readByMark(text, top, names, mark, report);
}
