import type { Span } from "../../base/text.ts";
import { cellsOf as alignedCells, columnsOf as alignedColumns } from "../../detect/records/aligned.ts";
import { CLAUSE, delimiterOf, RULER, readRow } from "../../detect/records/delimited.ts";
import { lineAt, textOf, unwrapped } from "../../detect/records/field.ts";
import { type NamedValue, spelled } from "./names.ts";

const CELL_START = /(?:^[ \ufeff]*|[,;|\t│┃║] *| {2}|: )["'`*]{0,2}(?:\w{1,30}\.)?$/;
const CELL_END = /^:?["'`*]{0,2}(?: *$| *[,;|\t│┃║]| {2})/;
const AROUND_NAME = /^.*: |^\w{1,30}\.(?=\w)|\\|:$/g;
/** What tools print under a table. */
const FOOTER =
  /^\s*(?:```|<\/|-\[ RECORD|[([]?\d+ (?:more )?(?:rows?|records?|results?)\b|(?:Showing|Total|Time|Rows?|Page|Query OK)\b.{0,40}\d|\.\.\.|…)/i;
const ONE_WORD = /^[\p{L}_][\p{L}\w.()*]*$/u;
const TYPE =
  /^(?:(?:tiny|medium|long|ci)?text|n?(?:var)?char|string|(?:big)?int(?:eger)?|jsonb?|blob)(?:$|[ (2]|acter)/i;
const BAR = /^\s*[|│┃║]/;

export const isCell = ([before, after]: string[]): boolean => CELL_START.test(before) && CELL_END.test(after);

interface Row {
  /** None if they do not lie under the headings. */
  cells: Span[];
  /** Where the next line starts. */
  next: number;
}

interface Layout {
  top: Row;
  rowAt(start: number): Row;
  /** Prose and code may look the same. */
  isLoose: boolean;
  /** It never runs sideways, and a cell that is not quoted has no delimiter in it. */
  isCsv: boolean;
}

function alignedLayout(text: string, top: Span): Layout {
  const line = text.slice(top.start, top.end);
  const below = lineAt(text, top.end + 1);
  const under = text.slice(top.end + 1, below.end);
  const isRuled = RULER.test(under);
  const columns = alignedColumns(line, under, isRuled, /^\d+ /.test(under) && line.startsWith(" "));
  const rowOf = ({ start, end }: Span, cells: Span[] = []): Row => ({
    cells: cells.map((cell) => ({ start: start + cell.start, end: start + cell.end })),
    next: end + 1,
  });
  const rowAt = (start: number): Row => {
    const row = lineAt(text, start);
    const written = text.slice(start, row.end);
    return rowOf(
      row,
      columns.length > 1 ? alignedCells(written, columns, isRuled) : [{ start: 0, end: written.length }],
    );
  };
  return { top: rowOf(top, columns), rowAt, isLoose: false, isCsv: false };
}

function layoutOf(text: string, top: Span): Layout {
  const line = text.slice(top.start, top.end);
  if (!/[,;|\t│]/.test(line)) return alignedLayout(text, top);
  const delimiter = delimiterOf(line);
  const isCsv = ",;".includes(delimiter);
  const rowAt = (start: number): Row => readRow(text, start, delimiter);
  return { top: rowAt(top.start), rowAt, isLoose: isCsv && !/[,;]\S/.test(line), isCsv };
}

const lineOf = (text: string, start: number): string => text.slice(start, lineAt(text, start).end);

/** Reads the tables of one text, whose cells a character parts or spaces line up. */
export class Tables {
  readonly #text: string;
  readonly #isNamed: (name: string) => boolean;
  readonly #take: (value: NamedValue) => void;

  constructor(text: string, isNamed: (name: string) => boolean, take: (value: NamedValue) => void) {
    // One table may have several kinds of bar.
    this.#text = text.replace(/[┆┃║]/g, "│");
    this.#isNamed = isNamed;
    this.#take = take;
  }

  /** Reads the line at this offset as a header, or as a label and its value. Returns where reading ended. */
  read(at: number): number {
    const text = this.#text;
    const line = lineAt(text, at);
    const layout = layoutOf(text, line);
    const { top, isCsv, isLoose } = layout;
    const headings = this.#headingsOf(top);
    const filled = top.cells.filter((_, column) => headings[column] !== "");
    const isRuled = top.next < text.length && RULER.test(lineOf(text, top.next));
    const followsRow = filled.length > 1 && this.#followsRow(line, layout, isRuled);
    if (followsRow && this.#isAboutNames(headings)) return line.end;
    const label = headings.find(Boolean) ?? "";
    const isPair = !isCsv && filled.length === 2 && this.#isNamed(label);
    if (isPair && (followsRow || (!isRuled && !ONE_WORD.test(textOf(text, filled[1]))))) {
      this.#take({ ...filled[1], name: label });
      if (followsRow) return this.#readWrapped(layout, label);
    }
    const isProse = isLoose && headings.some((heading) => CLAUSE.test(heading));
    if (isProse || top.next >= text.length) return line.end;
    const first = layout.rowAt(top.next).cells.map((cell) => textOf(text, cell));
    if (!isRuled && isLoose && (first.length !== headings.length || this.#isSentence(first, headings, line)))
      return line.end;
    return this.#readBody(layout, headings, BAR.test(textOf(text, line)));
  }

  /** A sentence under a list of names may have as many commas. A value may be a sentence too, so that alone does not tell. */
  #isSentence(cells: string[], headings: string[], top: Span): boolean {
    const last = cells[cells.length - 1];
    if (!/^\p{Lu}\p{Ll}*(?: \p{Ll}|$)/u.test(cells[0]) || cells.some((cell) => /^\d/.test(cell))) return false;
    if (/^id$/i.test(headings[0]) && /^\D+ \D+$/.test(cells[0])) return true;
    if (!textOf(this.#text, top).includes(": ")) return false;
    return (
      /^(?:and|or) /.test(last) || (/ .*[.?!]$/.test(last.slice(-80)) && !this.#isNamed(headings[cells.length - 1]))
    );
  }

  /** Whether the line above is a row as wide. The header of a box lies between two rulers. */
  #followsRow({ start }: Span, { top, rowAt }: Layout, isRuled: boolean): boolean {
    const text = this.#text;
    if (start === 0) return false;
    let above = lineAt(text, start - 1);
    if (text.startsWith("-[ RECORD", above.start)) return true;
    if (RULER.test(textOf(text, above))) {
      if (isRuled || above.start === 0) return false;
      above = lineAt(text, above.start - 1);
    }
    return rowAt(above.start).cells.length === top.cells.length;
  }

  /** A schema lists a column's name before its type, and a row that says `notes` beside a number is data. */
  #isAboutNames(cells: string[]): boolean {
    const at = cells.findIndex(this.#isNamed);
    const isPair = cells.filter(Boolean).length === 2 && cells.find(Boolean) === cells[at];
    return TYPE.test(cells[at + 1] ?? "") || (!isPair && cells.some((cell) => /^\d{1,3}$/.test(cell)));
  }

  #headingsOf({ cells }: Row): string[] {
    return cells.map((cell) => textOf(this.#text, unwrapped(this.#text, cell)).replace(AROUND_NAME, ""));
  }

  /** A value beside its label goes on in the rows that have no label. */
  #readWrapped({ top, rowAt }: Layout, name: string): number {
    let at = top.next;
    while (at < this.#text.length) {
      const { cells, next } = rowAt(at);
      const filled = cells.filter((cell) => textOf(this.#text, cell) !== "");
      if (cells.length !== top.cells.length || filled.length !== 1 || filled[0] === cells[0]) break;
      this.#take({ ...filled[0], name });
      at = next;
    }
    return at - 1;
  }

  /** Where a row does not fit its header, all that might belong to the column is taken. */
  #readBody({ top, rowAt }: Layout, headings: string[], hasEdges: boolean): number {
    const text = this.#text;
    const named = headings.flatMap((name, column) => (this.#isNamed(name) ? [{ name, column }] : []));
    let [at, afterGap, isOpen] = [top.next, false, false];
    while (at < text.length && named.length > 0) {
      const line = lineOf(text, at);
      const { cells, next } = rowAt(at);
      const extra = cells.length - headings.length;
      const isBlank = line.trim() === "";
      if (!isBlank && !RULER.test(line)) {
        const isOutside = hasEdges ? !BAR.test(line) : afterGap && (extra !== 0 || cells.length === 1);
        if (!isOpen && (isOutside || ((extra < 0 || cells.length === 1) && FOOTER.test(line)))) break;
        const own = this.#headingsOf({ cells, next });
        if (this.#isOtherHeader(own, headings, afterGap)) break;
        if (extra < 0) this.#take({ start: at, end: next - 1, name: named[0].name });
        for (const { name, column } of extra < 0 ? [] : named) {
          const isRepeat = own[column] === name && extra === 0;
          if (!isRepeat) this.#take({ start: cells[column].start, end: cells[column + extra].end, name });
        }
        isOpen = hasEdges && !/[|│]\s*$/.test(line);
      }
      afterGap = isBlank;
      at = next;
    }
    return at - 1;
  }

  /** A row whose only odd cell says `notes` is data, so another header has to stand apart or share no shape with this one. */
  #isOtherHeader(cells: string[], headings: string[], afterGap: boolean): boolean {
    if (!cells.some(this.#isNamed) || !cells.every((cell) => cell === "" || ONE_WORD.test(cell))) return false;
    const known = new Set(headings.map(spelled));
    return afterGap || cells.length !== headings.length || cells.every((cell) => known.has(spelled(cell)));
  }
}
