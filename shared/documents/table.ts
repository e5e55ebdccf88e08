import { asLabel } from "../detect/context/labels.ts";
import { Header } from "../detect/records/header.ts";
import { requireWithin } from "./limits.ts";
import { type Run, type Transcript, textOf } from "./transcript.ts";

export type Cell = readonly Run[];

interface Row {
  cells: Cell[];
  afterGap: boolean;
}

const EMPTY_CELL: Cell = [];

/** Puts a cell in its column, and fills those before it. */
export function placeCell(cells: Cell[], column: number, cell: Cell): void {
  requireWithin("columns", column + 1);
  while (cells.length < column) cells.push(EMPTY_CELL);
  cells.push(cell);
}

/** After so many rows with no label, a table is taken to have none. Looking costs more than all else. */
const MAX_ROWS_ABOVE_LABELS = 200;
const BREAKS_ROW = /[|\r\n\t]/;
const inCell = (text: string): string =>
  BREAKS_ROW.test(text) ? text.replaceAll("|", "¦").replace(/[\r\n\t]/g, " ") : text;
const namesOf = ({ cells }: Row): string[] => cells.map((cell) => inCell(textOf(cell)).trim());

/** Whether a row reads `Name | Ana Ruiz`, as in a form, and so is no header. */
function isSideways(names: string[], next: Row | undefined, followsForm: boolean): boolean {
  const [label, value] = names.filter(Boolean);
  if (value === undefined || !asLabel(label) || asLabel(value)) return false;
  if (followsForm && /\d/.test(value)) return true;
  return !next || /[:：]$/.test(label) || /@|\d{5}/.test(value) || Boolean(asLabel(namesOf(next).find(Boolean) ?? ""));
}

/** For each cell, the label to its left. Merged cells leave empty ones between the two. */
function labelsBeside(names: string[], labels: (string | undefined)[]): (string | undefined)[] {
  let left: string | undefined;
  return labels.map((own, index) => {
    const field = own ? undefined : left;
    if (names[index] !== "") left = own;
    return field;
  });
}

/**
 * Writes rows as a Markdown table, in which the detectors take the header's cells for labels. A sheet may have titles above
 * its header, and several tables below each other.
 */
export class Table {
  readonly #out: Transcript;
  /** What a row is depends on the one after it. */
  #held: Row | undefined;
  #width = 0;
  #hasLabels = false;
  /** A row has had its label beside its value. */
  #hasForm = false;
  /** Since the last row with a label, or the last empty one. */
  #plainRows = 0;
  /** The labels of a header that the detectors would not take for one, as when it has a long question among its cells. */
  #fields: (string | undefined)[] = [];

  constructor(out: Transcript) {
    this.#out = out;
  }

  /** `cells` ends with one that is not empty. */
  row(cells: Cell[], afterGap = false): void {
    const row = { cells, afterGap };
    if (this.#held) this.#take(this.#held, row);
    this.#held = row;
  }

  end(): void {
    if (this.#held) this.#take(this.#held, undefined);
    this.#out.gap();
  }

  #take(row: Row, next: Row | undefined): void {
    const { cells, afterGap } = row;
    if (afterGap) [this.#plainRows, this.#hasForm] = [0, false];
    const isSettled = this.#hasLabels || this.#plainRows++ > MAX_ROWS_ABOVE_LABELS;
    if (isSettled && !afterGap && cells.length <= this.#width) {
      this.#write(cells, this.#fields);
      return;
    }
    const names = namesOf(row);
    const labels = names.map(asLabel);
    const labelsAny = labels.some(Boolean);
    if (labelsAny) this.#plainRows = 0;
    const isData = names.some((name) => /\S@\S|\d{5}/.test(name));
    if (labelsAny && !this.#hasLabels && (isData || isSideways(names, next, this.#hasForm))) {
      this.#hasForm = true;
      this.#write(cells, labelsBeside(names, labels));
    } else if (labelsAny && !isData) this.#start(cells, names, labels);
    else if (this.#width > 0) this.#write(cells, this.#fields);
    else if (names.filter(Boolean).length > 1) this.#start(cells, names, labels);
    else this.#out.lineOf(cells.flat());
  }

  #start(cells: Cell[], names: string[], labels: (string | undefined)[]): void {
    this.#width = cells.length;
    this.#hasLabels = labels.some(Boolean);
    this.#fields = Header.of(names) && !names.some((name) => /[:={}]/.test(name)) ? [] : labels;
    this.#out.gap();
    this.#write(cells, []);
    this.#out.line(`|${" --- |".repeat(cells.length)}`);
  }

  #write(cells: Cell[], fields: readonly (string | undefined)[]): void {
    const runs: Run[] = [];
    for (let column = 0; column < Math.max(cells.length, this.#width); column++) {
      const cell = cells[column] ?? EMPTY_CELL;
      const field = fields[column];
      runs.push(column === 0 ? "| " : " | ");
      if (field && cell.length > 0) runs.push({ field, runs: cell });
      else for (const run of cell) runs.push(run);
    }
    runs.push(" |");
    this.#out.lineOf(runs, inCell);
  }
}
