import type { Edit } from "../../base/text.ts";
import { type Cell, placeCell, Table } from "../table.ts";
import type { Run, Transcript } from "../transcript.ts";
import type { Archive } from "./archive.ts";
import type { Margins } from "./margins.ts";
import { MAX_DIGITS, type NumberFormat, numberFormats, plainNumber } from "./numbers.ts";
import { writeSheetName } from "./sheet-names.ts";
import { attributeOf, type Element, type Slot, type XmlPart } from "./xml.ts";

const WORKBOOK = "xl/workbook.xml";
/** In a print header: the left, centre and right thirds, fonts, sizes, colours, and fields like the page number. */
const HEADER_CODE = /&amp;(?:(?:"|&quot;).*?(?:"|&quot;)|K[\dA-F+-]{6}|\d+|[A-Z])/g;

/** `C7` is in column 2. */
function columnOf(reference: string): number {
  let column = 0;
  for (let at = 0; reference.charCodeAt(at) > 64; at++) column = column * 26 + (reference.charCodeAt(at) & 31);
  return column - 1;
}

/** A placeholder is no number, so its cell comes to hold a string. */
function asString(cell: Element): Edit[] {
  const { nameEnd } = cell;
  const type = attributeOf(cell, "t");
  return [
    type ? { start: type.start, end: type.end, text: "str" } : { start: nameEnd, end: nameEnd, text: ' t="str"' },
  ];
}

const isCellText = (element: Element | undefined): boolean => element?.name === "t" && element.parent?.name !== "rPh";

/** Excel spells a carriage return out, which would join it to the words on both sides. */
function withReturns(slot: Slot): Slot {
  slot.text = slot.text.replaceAll("_x000D_", "\r");
  return slot;
}

/** Reads the sheets of an Excel file, hidden ones too. */
export class Workbook {
  readonly #archive: Archive;
  readonly #out: Transcript;
  readonly #margins: Margins;
  /** Cells refer to these by number. */
  readonly #strings: Slot[][] = [];
  readonly #used = new Set<number>();
  #formats: NumberFormat[] = [];

  constructor(archive: Archive, out: Transcript, margins: Margins) {
    this.#archive = archive;
    this.#out = out;
    this.#margins = margins;
  }

  /** `readRelated` is called after each sheet, for its comments and drawings. */
  read(readRelated: (sheet: string) => void): void {
    const [archive, margins] = [this.#archive, this.#margins];
    const targets = archive.relationships(WORKBOOK);
    const named = (pattern: RegExp): XmlPart | undefined =>
      archive.takeXml([...targets.values()].find((name) => pattern.test(name)) ?? "");
    const book = archive.takeXml(WORKBOOK) as XmlPart;
    const sheets: Element[] = [];
    let countsFrom1904 = false;
    book.walk({
      open(element) {
        margins.attributes(book, element);
        if (element.name === "sheet") sheets.push(element);
        countsFrom1904 ||= /^(?:1|true)$/.test(book.value(element, "date1904") ?? "");
      },
      text: (slot, parent) => margins.text(book, slot, parent),
    });
    this.#formats = numberFormats(named(/styles\.xml$/i), countsFrom1904);
    this.#readStrings(named(/sharedStrings\.xml$/i));
    for (const sheet of sheets) {
      const [name, state, id] = ["name", "state", "id"].map((key) => book.attribute(sheet, key));
      const part = archive.takeXml(targets.get(id?.text ?? "") ?? "");
      if (name) writeSheetName(this.#out, name, /hidden/i.test(state?.text ?? ""));
      if (!part) continue;
      this.#readSheet(part);
      readRelated(part.name);
    }
    for (const [index, string] of this.#strings.entries()) if (!this.#used.has(index)) margins.unseen(string);
  }

  #readStrings(part: XmlPart | undefined): void {
    let runs: Slot[] = [];
    part?.walk({
      text: (slot, parent) => {
        // If these slots lived on, V8 would make all later ones in its old space, and a sheet would take 70% longer.
        if (isCellText(parent)) runs.push({ ...withReturns(slot) });
        else this.#other(part, slot, parent);
      },
      close: ({ name }) => {
        if (name !== "si") return;
        this.#strings.push(runs.slice());
        runs = [];
      },
    });
  }

  #other(part: XmlPart, slot: Slot, parent: Element | undefined): void {
    // The reading of a Japanese name gives it away, and is not found as one.
    if (parent?.parent?.name === "rPh") this.#margins.cleared.push(slot);
    else this.#margins.text(part, slot, parent);
  }

  #readSheet(part: XmlPart): void {
    const table = new Table(this.#out);
    const printed: Run[][] = [];
    let cells: Cell[] = [];
    let cell: Run[] = [];
    let [column, row, lastFilledRow] = [-1, 0, 0];
    part.walk({
      open: (element) => {
        if (element.name === "c") column = Math.max(column + 1, columnOf(part.value(element, "r") ?? ""));
        else if (element.name === "row") [column, row] = [-1, Number(part.value(element, "r") ?? row + 1)];
        else this.#margins.attributes(part, element);
      },
      text: (slot, parent) => {
        if (parent?.name === "v" && parent.parent) cell = this.#valueOf(part, parent.parent, slot);
        else if (isCellText(parent)) cell.push(withReturns(slot));
        else if (parent?.parent?.name === "headerFooter") printed.push(printedRuns(part, slot, parent.name));
        else {
          // A library stores a formula with no result. One whose result is an empty text has that type.
          if (parent?.name === "f" && parent.parent?.name === "c" && part.value(parent.parent, "t") !== "str")
            cell = [`=${slot.text.replace(/[|\s]/g, " ")}`];
          this.#other(part, slot, parent);
        }
      },
      close: ({ name }) => {
        if (name === "c" && cell.length > 0) {
          placeCell(cells, column, cell);
          cell = [];
        } else if (name === "row" && cells.length > 0) {
          table.row(cells, row > lastFilledRow + 1);
          [cells, lastFilledRow] = [[], row];
        }
      },
    });
    table.end();
    for (const line of printed) this.#out.lineOf(line);
  }

  #valueOf(part: XmlPart, cell: Element, slot: Slot): Run[] {
    const type = part.value(cell, "t") ?? "n";
    if (type === "b") return [slot.text === "1" ? "TRUE" : "FALSE"];
    if (type === "s") {
      this.#used.add(Number(slot.text));
      return this.#strings[Number(slot.text)]?.slice() ?? [];
    }
    const format = this.#formats[Number(part.value(cell, "s") ?? 0)] ?? plainNumber;
    // Most numbers are stored as they are shown, and a long whole one would lose digits.
    const staysAsStored =
      slot.text.length <= MAX_DIGITS ? format === plainNumber && !slot.text.includes("E") : /^\d+$/.test(slot.text);
    if (type === "n" && !staysAsStored && !Number.isNaN(Number(slot.text))) slot.text = format(Number(slot.text));
    slot.forces = () => asString(cell);
    slot.isNumber = type === "n" || type === "d";
    return [slot];
  }
}

/** A print header or footer, without its codes. */
function printedRuns(part: XmlPart, { start, end }: Slot, name: string): Run[] {
  const runs: Run[] = [name.endsWith("Header") ? "Header: " : "Footer: "];
  let from = start;
  for (const { 0: code, index } of part.xml.slice(start, end).matchAll(HEADER_CODE)) {
    runs.push(part.slot({ start: from, end: start + index }), /;[LCRPNDTFAZ]$/.test(code) ? " " : "");
    from = start + index + code.length;
  }
  return [...runs, part.slot({ start: from, end })];
}
