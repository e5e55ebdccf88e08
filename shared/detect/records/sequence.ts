import { matchesOf, type Span } from "../../base/text.ts";
import { kindAt } from "../context/keys.ts";
import { asLabel, KEY_LIMIT_CHARS } from "../context/labels.ts";
import { findInField, type Label, lineAt, type Report, textOf } from "./field.ts";
import { isHeading } from "./header.ts";

const MOST_COLUMNS = 20;
const CELLS_TO_TELL = 3 * MOST_COLUMNS;
const EMAIL = /e-?mail(?:[ _]?address)?$/i;

const isValue = (cell: string): boolean => !isHeading(cell) || /^\d/.test(cell);

/**
 * Finds a table in a plain run of cells, as the text of a PDF or of unknown markup is. Nothing says where a row ends,
 * so it looks for the distance at which each label meets a value of its kind:
 *
 *     Members, Plan, Surname, DOB, Gold, Varga, 1985-03-14, Basic, …
 *
 * `Varga` is three cells after `Surname`, and so is the date after `DOB`. So there are three columns.
 */
export class Sequence {
  readonly #text: string;
  readonly #report: Report;
  /** From the first label on, until there are enough to tell. */
  #cells: (Span & { isLabel: boolean })[] = [];
  #table: { labels: (Label | undefined)[]; column: number; rowHadValue: boolean } | undefined;

  constructor(text: string, report: Report) {
    this.#text = text;
    this.#report = report;
  }

  get isIdle(): boolean {
    return this.#cells.length === 0 && !this.#table;
  }

  push(cell: Span, isLabel: boolean): void {
    if (this.#table && isLabel) this.#table = undefined;
    if (this.#table) this.#read(cell);
    else if ((isLabel || this.#cells.length > 0) && this.#cells.push({ ...cell, isLabel }) === CELLS_TO_TELL)
      this.#decide();
  }

  end(): void {
    while (this.#cells.length > 0) this.#decide();
  }

  /** Reads the cells as a table, or else starts again at the first label after a value. */
  #decide(): void {
    const cells = this.#cells;
    this.#cells = [];
    const firstValue = cells.findIndex((cell, at) => at > MOST_COLUMNS || isValue(textOf(this.#text, cell)));
    const headings = firstValue < 0 ? cells.length : firstValue;
    const labels = headings > 1 ? this.#columns(cells, headings) : undefined;
    if (labels) this.#table = { labels, column: 0, rowHadValue: false };
    for (const cell of cells.slice(labels?.length ?? Math.max(1, headings))) this.push(cell, cell.isLabel);
  }

  #read(cell: Span): void {
    const table = this.#table;
    if (!table) return;
    const label = table.labels[table.column];
    if (label && this.#report(cell, label)) table.rowHadValue = true;
    if (++table.column < table.labels.length) return;
    this.#table = table.rowHadValue ? { ...table, column: 0, rowHadValue: false } : undefined;
  }

  /** The label of each column, counted from the first that has one. */
  #columns(cells: readonly Span[], headings: number): (Label | undefined)[] | undefined {
    const text = this.#text;
    const siblings = cells.slice(0, headings).map((cell) => textOf(text, cell));
    const labels = siblings.map((field): Label | undefined =>
      asLabel(field) ? { field, kind: kindAt({ field, siblings }), loose: true } : undefined,
    );
    const fits = (cell: Span | undefined, label: Label): boolean =>
      cell !== undefined && findInField(text, cell, label, "") !== undefined;
    const hasEmail = (cell: Span | undefined): boolean => cell !== undefined && textOf(text, cell).includes("@");
    // Most long numbers could be phones, so one label does not make a column of them.
    const isBacked = labels.filter(Boolean).length > 1 || siblings.some((name) => EMAIL.test(name));
    if (!isBacked && labels[0]?.kind === "phone") return undefined;
    // A label with its value right after it starts a list of pairs.
    if (labels[0] && !labels[1] && fits(cells[1], { ...labels[0], unsure: true })) return undefined;
    // Menus have a `Contact` and a `Twitter`, and any two capitalised words could be their value.
    if (labels.every((label) => !label || label.kind === "role" || label.kind === "username")) return undefined;
    let best: { width: number; evidence: number } | undefined;
    for (
      let width = Math.max(2, labels.findLastIndex(Boolean) + 1);
      width <= siblings.length + MOST_COLUMNS / 2;
      width++
    ) {
      if (!labels.every((label, at) => !label || fits(cells[at + width], label))) continue;
      if (siblings.some((name, at) => at < width && EMAIL.test(name) && !hasEmail(cells[at + width]))) continue;
      const evidence = cells.slice(width, 3 * width).filter((cell, at) => {
        const label = labels[at % width];
        return label
          ? fits(cell, { ...label, unsure: true })
          : EMAIL.test(siblings[at % width] ?? "") && hasEmail(cell);
      }).length;
      if (evidence > (best?.evidence ?? 1)) best = { width, evidence };
    }
    return best && Array.from({ length: best.width }, (_, at) => labels[at]);
  }
}

/** What a wiki or a list puts before a cell. */
const CELL = /(?:^\s{0,80}(?:[|!] ?|[*•-] (?:- )?)?|(?<=^\|.{0,400}) \|)((?:(?! \|).)+)/gu;
const ALONE = /^[\s|!*•-]*(?!.*\w {2,}\w)[\p{L}\d _.|-]+\r?$/u;
const LINE_LIMIT_CHARS = 400;

function cellsOf(text: string, { start, end }: Span): Span[] {
  const line = text.slice(start, end);
  if (!/[\p{L}\d]/u.test(line)) return [];
  return matchesOf(CELL, line).map(({ 0: whole, 1: cell, index }) => ({
    start: start + index + whole.length - cell.length,
    end: start + index + whole.length,
  }));
}

/** Tables with a cell to a line. */
export function readStacked(text: string, top: Span, report: Report): number {
  if (top.end - top.start > KEY_LIMIT_CHARS || !ALONE.test(text.slice(top.start, top.end))) return top.start;
  const sequence = new Sequence(text, report);
  let line = top;
  for (; line.end - line.start < LINE_LIMIT_CHARS; line = lineAt(text, line.end + 1)) {
    for (const cell of cellsOf(text, line)) sequence.push(cell, asLabel(textOf(text, cell)) !== undefined);
    if (sequence.isIdle || line.end >= text.length) break;
  }
  sequence.end();
  return line.end;
}
