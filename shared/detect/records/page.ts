import type { Span } from "../../base/text.ts";
import { asLabel, KEY_LIMIT_CHARS } from "../context/labels.ts";
import { type Report, textOf } from "./field.ts";
import { Header, isSideways } from "./header.ts";
import { Sequence } from "./sequence.ts";

const MOST_COLUMNS = 1024;
const EMPTY = { start: 0, end: 0 };
const length = ({ start, end }: Span): number => end - start;

/** Reads labels and values from what a page shows, in order. Markup and accessibility trees both describe one. */
export class Page {
  readonly #text: string;
  readonly #report: Report;
  /** Texts outside any known table, which may still be one. */
  readonly #loose: Sequence;
  #header: Header | undefined;
  #row: Span[] | undefined;
  #rows = 0;
  #inHeading = false;
  #hasRowHeading = false;
  /** The label that the next text or control would be the value of. */
  #waiting: string | undefined;

  constructor(text: string, report: Report) {
    this.#text = text;
    this.#report = report;
    this.#loose = new Sequence(text, report);
  }

  startTable(): void {
    this.endRow();
    this.#header = undefined;
    this.#rows = 0;
  }

  end(): void {
    this.endRow();
    this.#loose.end();
  }

  startCell(isHeading: boolean): void {
    if (!this.#row) this.#hasRowHeading = isHeading;
    this.#row ??= [];
    this.#inHeading = isHeading;
    if (this.#row.length < MOST_COLUMNS) this.#row.push(EMPTY);
  }

  endRow(): void {
    const [text, cells] = [this.#text, this.#row];
    this.#row = undefined;
    if (!cells) return;
    this.#waiting = undefined;
    this.#rows++;
    if (this.#header && !this.#inHeading) {
      this.#header.readRow(text, cells, this.#report);
      return;
    }
    const names = cells.map((cell) => textOf(text, cell).replace(/:$/, ""));
    const hasColon = textOf(text, cells[0]).endsWith(":");
    if (
      cells.length === 2 &&
      !this.#inHeading &&
      isSideways(names[0], names[1], () => this.#rows > 1 || hasColon || this.#hasRowHeading)
    ) {
      this.#report(cells[1], { field: names[0], loose: true });
    } else this.#header = Header.of(names);
  }

  /** Names the text that comes next. */
  label(label: string | undefined): void {
    this.#waiting = label;
  }

  text(span: Span): void {
    const row = this.#row;
    if (row && length(span) > length(row[row.length - 1])) row[row.length - 1] = span;
    const label = asLabel(this.#text.slice(span.start, Math.min(span.end, span.start + KEY_LIMIT_CHARS + 1)));
    if (!this.#header) this.#loose.push(span, label !== undefined);
    if (this.#waiting && !label) this.#report(span, { field: this.#waiting, loose: true });
    this.#waiting = row ? undefined : label;
  }

  /** An input, or an element whose attributes give a name and a value. */
  control(label: string | undefined, value: Span | undefined): void {
    const field = label ?? this.#waiting;
    if (field && value) this.#report(value, { field });
    this.#waiting = undefined;
    if (value && this.#row) this.#row[this.#row.length - 1] = value;
  }
}
