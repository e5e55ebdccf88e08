import { type Cell, placeCell, Table } from "../table.ts";
import type { Run, Transcript } from "../transcript.ts";
import { writeSheetName } from "./sheet-names.ts";
import type { Element, XmlPart } from "./xml.ts";

const ROWS = new Set(["tr", "table-row"]);
const CELLS = new Set(["tc", "table-cell", "covered-table-cell"]);

/** A table of Word, PowerPoint or OpenDocument, or a sheet of the last. A table inside a cell becomes that cell's text. */
export class FlowTable {
  readonly #part: XmlPart;
  readonly #element: Element;
  readonly #table: Table;
  #cells: Cell[] = [];
  #column = 0;
  #cell: { element: Element; runs: Run[]; span: number } | undefined;
  #afterGap = false;

  constructor(part: XmlPart, element: Element, out: Transcript) {
    this.#part = part;
    this.#element = element;
    this.#table = new Table(out);
    const name = element.parent?.name === "spreadsheet" ? part.attribute(element, "name") : undefined;
    if (name) writeSheetName(out, name);
  }

  open(element: Element): void {
    if (!this.#cell && CELLS.has(element.name)) this.#cell = { element, runs: [], span: 1 };
    else if (element.name === "gridSpan" && this.#cell && element.parent?.parent === this.#cell.element) {
      this.#cell.span = this.#count(element, "val");
    }
  }

  paragraph(line: Run[]): void {
    // A title or a shape may lie in a table and in none of its cells.
    if (!this.#cell) this.#table.row([line]);
    else {
      if (this.#cell.runs.length > 0) this.#cell.runs.push(" ");
      for (const run of line) this.#cell.runs.push(run);
    }
  }

  /** Returns whether the table has ended. */
  close(element: Element): boolean {
    if (element === this.#cell?.element) this.#endCell(element, this.#cell.runs, this.#cell.span);
    else if (!this.#cell && ROWS.has(element.name)) this.#endRow(element);
    else if (element === this.#element) this.#table.end();
    return element === this.#element;
  }

  #count(element: Element, attribute: string): number {
    return Math.max(1, Number(this.#part.value(element, attribute)) || 1);
  }

  #endCell(element: Element, runs: Run[], span: number): void {
    const repeats = this.#count(element, "number-columns-repeated");
    for (let at = 0; runs.length > 0 && at < repeats; at++) placeCell(this.#cells, this.#column + at, runs);
    this.#column += repeats * span;
    this.#cell = undefined;
  }

  #endRow(element: Element): void {
    const repeats = this.#cells.length > 0 ? this.#count(element, "number-rows-repeated") : 0;
    for (let at = 0; at < repeats; at++) this.#table.row(this.#cells, this.#afterGap && at === 0);
    [this.#cells, this.#column, this.#afterGap] = [[], 0, repeats === 0];
  }
}
