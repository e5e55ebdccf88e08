/** A run of text on a page, as PDF.js gives it. */
export interface TextItem {
  str: string;
  /** The last two numbers are where it starts. */
  transform: number[];
  width: number;
  height: number;
  hasEOL: boolean;
}

interface Line {
  text: string;
  left: number;
  right: number;
  y: number;
  height: number;
}

/** In heights of the text. A wider gap parts the cells of a table. */
const CELL_GAP = 1.6;
/** In the same. A line that is further down starts a paragraph. */
const LINE_GAP = 1.7;

function linesOf(items: readonly TextItem[]): Line[] {
  const lines: Line[] = [];
  let line: Line | undefined;
  let space = "";
  for (const { str, transform, width, height, hasEOL } of items) {
    const [x, y] = [transform[4], transform[5]];
    if (str.trim() === "") space ||= str && " ";
    else if (line) {
      const gap = (x - line.right) / (height || 1);
      // Text that is drawn out of order can jump back, with no space to mark it.
      line.text += (Math.abs(gap) > CELL_GAP && transform[1] === 0 ? "\t" : space) + str;
      [line.right, space] = [x + width, ""];
    } else {
      [line, space] = [{ text: str, left: x, right: x + width, y, height }, ""];
      lines.push(line);
    }
    if (hasEOL) line = undefined;
  }
  return lines;
}

const LABEL = /^[^\s:：]+(?: [^\s:：]+){0,3}[:：](?:\s|$)/;
/** A country code or an area code, and too few digits after it. */
const CUT_PHONE = /(?:\+\d{1,3}(?: ?\(\d{1,4}\))?(?: ?\d){0,7}|\(\d{3}\)(?: \d{3})?)$/;
const UNSPACED = /[\u3000-\u30ff\u3400-\u9fff]/;
const MIN_WRAPPED_WORDS = 4;
const MIN_WRAPPED_UNSPACED_CHARS = 16;

/** Whether a line ended only because its column did. */
function wraps(line: Line, next: Line): boolean {
  if (line.text.includes("\t") || next.text.includes("\t") || LABEL.test(next.text)) return false;
  if (Math.abs(line.height - next.height) > 1 || Math.abs(line.y - next.y) > LINE_GAP * line.height) return false;
  const isLong = UNSPACED.test(line.text.slice(-1))
    ? line.text.length >= MIN_WRAPPED_UNSPACED_CHARS
    : line.text.split(" ").length >= MIN_WRAPPED_WORDS;
  return isLong && line.right - line.left >= 0.7 * (next.right - next.left) && !/[.!?:。]$/.test(line.text);
}

/**
 * How two lines are put together, as the characters to take off the first and the text between them. A value that a line
 * break has cut must be whole again to be found: `ana@` and `example.org`, `555-` and `0142`, `Ana` and `Ruiz`.
 */
function jointOf(line: Line, next: Line): [cut: number, between: string] {
  const last = line.text.slice(Math.max(line.text.lastIndexOf(" "), line.text.lastIndexOf("\t")) + 1).slice(-200);
  const [first] = next.text.slice(0, 200).split(/\s/, 1);
  const cutsEmail =
    (/\w@$/.test(last) && /^\w/.test(first)) ||
    (/\w$/.test(last) && /^@[\w-]+\./.test(first)) ||
    (/@[\w.-]*[.-]$/.test(last) && /^[a-z]/.test(first) && !first.includes("@")) ||
    (/@[\w-]+$/.test(last) && /^[\w-]*\.[a-z]/.test(first)) ||
    (/^(?!.*@)(?:.*\w[_-]|[a-z][\w.]*\.)$/.test(last) && /^[\w.-]+@/.test(first));
  if (cutsEmail || (/[\d)][-‐–]$/.test(last) && /^\d/.test(first))) return [0, ""];
  if (/\p{Ll}[-‐\u00ad]$/u.test(last) && /^\p{Ll}/u.test(first)) return [last.slice(0, -1).includes("-") ? 0 : 1, ""];
  if (CUT_PHONE.test(line.text.slice(-24)) && /^\(?\d/.test(first)) return [0, " "];
  if (!wraps(line, next)) return [0, "\n"];
  return [0, /\S[-‐/]$/.test(last) || (UNSPACED.test(last.slice(-1)) && UNSPACED.test(first[0])) ? "" : " "];
}

/** A page's text in the order in which it is drawn, with a line for each paragraph and tabs between cells. */
export function textOfPage(items: readonly TextItem[]): string {
  const lines = linesOf(items);
  for (const line of lines) line.text = line.text.trim();
  return lines
    .map((line, index) => {
      const [cut, between] = index + 1 < lines.length ? jointOf(line, lines[index + 1]) : [0, ""];
      return line.text.slice(0, line.text.length - cut) + between;
    })
    .join("");
}
