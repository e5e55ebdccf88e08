/** A stretch of a line, with more than a space on both sides. */
export interface Piece {
  text: string;
  left: number;
  right: number;
  /** The gap before it is too wide for anything but a table. */
  isCell: boolean;
}

export interface DrawnLine {
  pieces: Piece[];
  y: number;
  height: number;
}

export interface Line {
  text: string;
  left: number;
  right: number;
  y: number;
  height: number;
}

/** In heights of the text. A line that is further down is not in the same cell. */
const WRAP_GAP = 1.45;
/** Two are more often a label and its value, or blocks side by side. */
const MIN_COLUMNS = 3;
const TOLERANCE_POINTS = 0.15;
/** How many lines above and below are looked at. */
const REACH_LINES = 6;
/** A line with more pieces is no row, and comparing them all would take long. */
const MAX_COLUMNS = 64;
/** The items of a list line up too. */
const BULLET = /^(?:[^\p{L}\p{N}#]|\(?(?:\d{1,3}|[a-z]|[ivx]+)[.)])$/u;

const isNear = (one: number, other: number): boolean => Math.abs(one - other) < TOLERANCE_POINTS;

/** Whether a piece shares its left edge, its middle or its right edge with one of a row. Justified lines all end alike. */
const linesUp = (piece: Piece, isLast: boolean, row: readonly Piece[]): boolean =>
  row.length <= MAX_COLUMNS &&
  row.some(
    ({ left, right }) =>
      isNear(left, piece.left) ||
      isNear(left + right, piece.left + piece.right) ||
      (isNear(right, piece.right) && (!isLast || /\d$/.test(piece.text))),
  );

/** A table's padding is no wider than the spaces of a loose line, but only its cells line up. */
function cellsOf(row: readonly Piece[], neighbours: readonly Piece[][]): Piece[] {
  const cells: Piece[] = [];
  for (const piece of row) {
    const last = cells.at(-1);
    const isLast = piece === row.at(-1);
    const isItem = piece === row[1] && BULLET.test(row[0].text);
    if (
      !last ||
      piece.isCell ||
      (!isItem && neighbours.some((other) => other !== row && linesUp(piece, isLast, other)))
    )
      cells.push({ ...piece });
    else [last.text, last.right] = [`${last.text} ${piece.text.trim()}`, piece.right];
  }
  return cells;
}

/** The same lines, in which each piece is a cell. */
export const inCells = (drawn: readonly DrawnLine[]): DrawnLine[] =>
  drawn.map((line, index) => {
    const near = drawn.slice(Math.max(0, index - REACH_LINES), index + REACH_LINES + 1);
    return {
      ...line,
      pieces: cellsOf(
        line.pieces,
        near.map(({ pieces }) => pieces),
      ),
    };
  });

/** The column of each cell, if each lies under one cell of a full row, and they come in their order. */
function columnsOf(cells: readonly Piece[], full: readonly Piece[]): number[] | undefined {
  if (full.length < MIN_COLUMNS || full.length > MAX_COLUMNS || cells.length >= full.length) return undefined;
  const columns: number[] = [];
  for (const { left, right } of cells) {
    const isAbove = (above: Piece): boolean => above.left < right && left < above.right;
    const column = full.findIndex(isAbove);
    if (column <= (columns.at(-1) ?? -1) || column !== full.findLastIndex(isAbove)) return undefined;
    columns.push(column);
  }
  return columns;
}

/** A row of a table, as its lines come. */
interface Row {
  lines: Line[];
  texts: string[];
  lastColumn: number;
}

/** Cells are drawn one after the other: a line goes on below in the same cell, or back up in a later one. */
function continues({ lines, lastColumn }: Row, line: Line, columns: readonly number[]): boolean {
  const drop = lines[lines.length - 1].y - line.y;
  if (columns[0] > lastColumn) return drop < line.height / 2;
  return columns[0] === lastColumn && drop > 0 && drop <= WRAP_GAP * line.height;
}

/**
 * A page's lines with a tab between their cells. An empty cell draws nothing and a long one takes several lines, so a row
 * is put together under the last full one. `join` joins the lines of a cell.
 */
export function withCells(drawn: readonly DrawnLine[], join: (line: string, next: string) => string): Line[] {
  const rows: Row[] = [];
  let full: Piece[] = [];
  for (const { pieces: cells, y, height } of drawn) {
    const texts = cells.map(({ text }) => text.trim());
    const line = { text: texts.join("\t"), left: cells[0].left, right: cells[cells.length - 1].right, y, height };
    const columns = columnsOf(cells, full);
    if (!columns) {
      full = cells;
      rows.push({ lines: [line], texts, lastColumn: cells.length - 1 });
      continue;
    }
    if (!continues(rows[rows.length - 1], line, columns))
      rows.push({ lines: [], texts: full.map(() => ""), lastColumn: 0 });
    const row = rows[rows.length - 1];
    row.lines.push(line);
    for (const [at, column] of columns.entries()) {
      row.texts[column] = row.texts[column] ? join(row.texts[column], texts[at]) : texts[at];
      row.lastColumn = column;
    }
  }
  // Lines in one column alone are no row, but a heading or a short paragraph.
  return rows.flatMap(({ lines, texts }) =>
    texts.filter(Boolean).length > 1 ? { ...lines[0], text: texts.join("\t") } : lines,
  );
}
