import type { Span } from "../../base/text.ts";
import { kindAt } from "../context/keys.ts";
import { asLabel, isLabel, namesSecret } from "../context/labels.ts";
import { type Label, type Report, textOf } from "./field.ts";
import { roleOf } from "./key-roles.ts";

const HEADER_CELL_LIMIT_CHARS = 60;
/** Constants named `…_TOKEN` are common in code, so a column of secrets needs a header with no sign of it. */
const PLAIN_HEADING = /^(?!#\w|\d+$)[^,;*={}]*$/;

const TABLE_ALIAS = /^[a-z]{1,2}\.(?=\w)/;

/** Could name a column, as against being a value in one. */
export const isHeading = (cell: string): boolean => cell.length <= HEADER_CELL_LIMIT_CHARS && !/@|\d{4}|: /.test(cell);

/** A period, a year or a remark: `2024-Q1`, `Salary 2025`, `Status: HR only`. A whole date is a value. */
const ODD_HEADING = /^[^\d@]*(?:\d\d? ?)?(?:(?:19|20)\d\d(?:[-/ ]\w{2})?)?[^\d@]*$/;

/** Beside two plain headings, the others may look a little like values. */
const areHeadings = (cells: readonly string[]): boolean =>
  cells.every(isHeading) ||
  (cells.filter((cell) => cell !== "" && isHeading(cell)).length >= 2 &&
    cells.every(
      (cell) =>
        isHeading(cell) ||
        (cell.length <= HEADER_CELL_LIMIT_CHARS && ODD_HEADING.test(cell) && !isLabel(cell.split(":")[0])),
    ));

/** The header of a table of any layout. It labels the cells of each row. */
export class Header {
  readonly width: number;
  /** The first column that holds a secret, or -1. */
  readonly secretColumn: number;
  readonly #labels: (Label | undefined)[];
  /** In a table of settings, one column labels another. */
  readonly #pair: [label: number, value: number] | undefined;

  private constructor(labels: (Label | undefined)[], pair: [number, number] | undefined) {
    this.width = labels.length;
    this.secretColumn = pair?.[1] ?? labels.findIndex((label) => label !== undefined && !label.kind);
    this.#labels = labels;
    this.#pair = pair;
  }

  /** Nothing, unless the cells read as a header that labels something. */
  static of(siblings: readonly string[], loose = false): Header | undefined {
    if (!siblings.some((cell) => roleOf(cell) === "value" || isLabel(cell)) || !areHeadings(siblings)) return undefined;
    const isPlain = siblings.every((cell) => PLAIN_HEADING.test(cell));
    const labels = siblings.map((field): Label | undefined => {
      const kind = kindAt({ field: field.replace(TABLE_ALIAS, ""), siblings });
      // Things have ages too: kubectl lists each with its NAME and AGE.
      if (kind && field === "NAME" && !kindAt({ field, siblings: siblings.filter((cell) => cell !== "AGE") }))
        return { field, kind, loose: true };
      return kind ? { field, kind } : isPlain && namesSecret(field) ? { field, loose } : undefined;
    });
    const value = siblings.findIndex((cell) => roleOf(cell) === "value");
    const label = siblings.findLastIndex(
      (cell, at) => at < value && roleOf(cell) === "label" && !/^(?:type|id)$/i.test(cell),
    );
    if (label >= 0) return new Header(labels, [label, value]);
    return labels.some(Boolean) ? new Header(labels, undefined) : undefined;
  }

  readRow(text: string, cells: readonly Span[], report: Report): void {
    for (const [index, label] of this.#labels.entries()) if (label && cells[index]) report(cells[index], label);
    const [label, value] = this.#pair?.map((index) => cells[index]) ?? [];
    if (value && isLabel(textOf(text, label))) report(value, { field: textOf(text, label), loose: this.width > 2 });
  }
}

/**
 * Whether a row of two cells is a label and its value, and not a header. `last_name | Varga` could be either, so it
 * takes a digit, or a neighbouring row that shows the table to run sideways.
 */
export function isSideways(label: string, value: string, neighbourShows: () => boolean): boolean {
  return asLabel(label) !== undefined && !isLabel(value) && (/\d{2}|\d.*[A-Za-z]/.test(value) || neighbourShows());
}
