import { asLabel } from "../../detect/context/labels.ts";
import type { DrawnLine, Piece } from "./columns.ts";

/** In heights of the text: a heading takes three lines at most, which lie close together. */
const [BAND_HEIGHT, LINE_GAP] = [3.1, 1.55];
/** Where cells are drawn one after the other, each line of each comes by itself. */
const MOST_LINES = 24;
const MOST_COLUMNS = 64;
const PART_OF_HEADING = /^[^\d@:]{1,32}$/;

interface Column {
  left: number;
  right: number;
  texts: string[];
  /** Of its last line. */
  y: number;
}

const overlap = (one: Column | Piece, other: Piece): boolean => one.left < other.right && other.left < one.right;

/** Puts each cell of a line under the heading that it goes on with, or starts a new one. Says whether all fit. */
function place(columns: Column[], { pieces, y, height }: DrawnLine): boolean {
  for (const piece of pieces) {
    const text = piece.text.trim();
    const [column, another] = columns.filter((each) => overlap(each, piece));
    if (another || !PART_OF_HEADING.test(text) || columns.length === MOST_COLUMNS) return false;
    if (!column) columns.push({ left: piece.left, right: piece.right, texts: [text], y });
    else if (column.y <= y || column.y - y > LINE_GAP * height) return false;
    else {
      [column.left, column.right, column.y] = [
        Math.min(column.left, piece.left),
        Math.max(column.right, piece.right),
        y,
      ];
      column.texts.push(text);
    }
  }
  return true;
}

/** The rows of a form lie under each other too, so `Plan` over `Surname` is one heading only if a number stands below. */
function isWrappedLabel(column: Column, below: DrawnLine | undefined): boolean {
  const { texts } = column;
  if (texts.length < 2 || !asLabel(texts.join(" "))) return false;
  const last = texts[texts.length - 1];
  if (!asLabel(last) || (/^\p{Ll}/u.test(last) && /^\p{Lu}/u.test(texts[0]))) return true;
  return below?.pieces.some((piece) => overlap(column, piece) && /[\d@]/.test(piece.text)) ?? false;
}

/** The header that starts at a line, if a label in it takes several lines. Of its possible ends, the one with most labels wins. */
function headerAt(lines: readonly DrawnLine[], start: number): { header: DrawnLine; end: number } | undefined {
  const top = lines[start];
  const columns: Column[] = [];
  let best: { header: DrawnLine; end: number; score: number } | undefined;
  for (let end = start + 1; end <= Math.min(lines.length, start + MOST_LINES); end++) {
    const line = lines[end - 1];
    if (Math.abs(top.y - line.y) > BAND_HEIGHT * top.height || !place(columns, line)) break;
    if (columns.length < 2 || !columns.some((column) => isWrappedLabel(column, lines[end]))) continue;
    const pieces = columns
      .map(({ left, right, texts }): Piece => ({ text: texts.join(" "), left, right, isCell: true }))
      .sort((a, b) => a.left - b.left);
    const score = pieces.filter(({ text }) => asLabel(text)).length * MOST_COLUMNS + pieces.length;
    const goesOn = score === best?.score && line.pieces.length === 1 && /^\p{Ll}/u.test(line.pieces[0].text);
    if (!best || score > best.score || goesOn) best = { header: { ...top, pieces }, end, score };
  }
  return best;
}

/** Makes one line of a header like `Date of` over `birth`, which labels its column only when it is whole. Each piece is a cell. */
export function withWholeHeadings(lines: readonly DrawnLine[]): DrawnLine[] {
  const joined: DrawnLine[] = [];
  for (let at = 0; at < lines.length; ) {
    const found = headerAt(lines, at);
    joined.push(found?.header ?? lines[at]);
    at = found?.end ?? at + 1;
  }
  return joined;
}
