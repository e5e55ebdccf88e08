import { type DrawnLine, inCells, type Line, type Piece, withCells } from "./columns.ts";
import { withWholeHeadings } from "./headings.ts";

/** A run of text on a page, as PDF.js gives it. */
export interface TextItem {
  str: string;
  /** The last two numbers are where it starts. */
  transform: number[];
  width: number;
  height: number;
  hasEOL: boolean;
}

/** In heights of the text. A wider gap is more than a space, and may part the cells of a table. */
const WORD_GAP = 0.7;
/** In the same. A wider gap always does. */
const CELL_GAP = 1.6;
/** In the same. A line that is further down starts a paragraph. */
const LINE_GAP = 1.7;

function linesOf(items: readonly TextItem[]): DrawnLine[] {
  const lines: DrawnLine[] = [];
  let piece: Piece | undefined;
  let space = "";
  for (const { str, transform, width, height, hasEOL } of items) {
    const [x, y] = [transform[4], transform[5]];
    if (str.trim() === "") space ||= str && " ";
    else {
      if (!piece) lines.push({ pieces: [], y, height });
      const gap = piece && transform[1] === 0 ? (x - piece.right) / (height || 1) : 0;
      // Text that is drawn out of order can jump back, with no space to mark it.
      const isCell = Math.abs(gap) > CELL_GAP;
      if (piece && !isCell && gap <= WORD_GAP) piece.text += space + str;
      else {
        piece = { text: str, left: x, right: x, isCell };
        lines[lines.length - 1].pieces.push(piece);
      }
      piece.right = x + width;
      space = "";
    }
    if (hasEOL) piece = undefined;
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

/** How two lines are put together: the characters to take off the first, and the text between them. */
type Joint = [cut: number, between: string];

/** A value that a line break has cut must be whole again to be found: `ana@` and `example.org`, `555-` and `0142`, `Ana` and `Ruiz`. */
function jointOf(line: string, next: string, isWrapped: boolean): Joint {
  const last = line.slice(Math.max(line.lastIndexOf(" "), line.lastIndexOf("\t")) + 1).slice(-200);
  const [first] = next.slice(0, 200).split(/\s/, 1);
  const cutsEmail =
    (/\w@$/.test(last) && /^\w/.test(first)) ||
    (/\w$/.test(last) && /^@[\w-]+\./.test(first)) ||
    (/@[\w.-]*[.-]$/.test(last) && /^[a-z]/.test(first) && !first.includes("@")) ||
    (/@[\w-]+$/.test(last) && /^[\w-]*\.[a-z]/.test(first)) ||
    (/^(?!.*@)(?:.*\w[_-]|[a-z][\w.]*\.)$/.test(last) && /^[\w.-]+@/.test(first));
  if (cutsEmail || (/[\d)][-‐–]$/.test(last) && /^\d/.test(first))) return [0, ""];
  if (/\p{Ll}[-‐\u00ad]$/u.test(last) && /^\p{Ll}/u.test(first)) return [last.slice(0, -1).includes("-") ? 0 : 1, ""];
  if (CUT_PHONE.test(line.slice(-24)) && /^\(?\d/.test(first)) return [0, " "];
  if (!isWrapped) return [0, "\n"];
  return [0, /\S[-‐/]$/.test(last) || (UNSPACED.test(last.slice(-1)) && UNSPACED.test(first[0])) ? "" : " "];
}

const upTo = (line: string, [cut, between]: Joint): string => line.slice(0, line.length - cut) + between;

/** A page's text in the order in which it is drawn, with a line for each paragraph and tabs between cells. */
export function textOfPage(items: readonly TextItem[]): string {
  const lines = withCells(
    withWholeHeadings(inCells(linesOf(items))),
    (line, next) => upTo(line, jointOf(line, next, true)) + next,
  );
  return lines
    .map((line, index) => {
      const next = lines[index + 1];
      return next ? upTo(line.text, jointOf(line.text, next.text, wraps(line, next))) : line.text;
    })
    .join("");
}
