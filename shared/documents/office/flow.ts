import type { Edit } from "../../base/text.ts";
import { author, type Run, type Transcript, textOf } from "../transcript.ts";
import { FlowTable } from "./flow-table.ts";
import type { Margins } from "./margins.ts";
import { attributeOf, type Element, type Slot, type XmlPart, type XmlVisitor } from "./xml.ts";

/** What an empty element stands for. */
const MARKS = new Map(
  Object.entries({ tab: "\t", br: "\n", cr: "\n", "line-break": "\n", s: " ", noBreakHyphen: "-" }),
);
/** What is stored in the middle of a paragraph and is no part of its sentence, by what leads it in. */
const ASIDES = new Map(
  Object.entries({
    txbxContent: "",
    "text-box": "",
    note: "Note: ",
    annotation: "Comment: ",
    notes: "Notes: ",
    deletion: "Deleted: ",
    moveFrom: "Moved: ",
    // A copy of a text box for older programs, and the reading of a word.
    Fallback: undefined,
    rt: undefined,
    rPh: undefined,
  }),
);
/** These end a line, as a paragraph does. The last ones hold the names and values of a chart. */
const BLOCKS = new Set(["p", "h", "comment", "threadedComment", "cm", "strCache", "numCache", "lvl"]);
const TEXTS = new Set(["t", "text", "v"]);
const TYPED_VALUE = /^(?:date-|time-|boolean-)?value$|^currency$/;

/** The text that is being gathered: the body's, or an aside's. */
interface Story {
  element: Element | undefined;
  isSeen: boolean;
  line: Run[];
  /** Word keeps these among a paragraph's runs. */
  deleted: Run[];
  codes: Run[];
  /** How many of OpenDocument's paragraphs are open. All text inside one counts. */
  paragraphs: number;
}

const storyOf = (element: Element | undefined, isSeen: boolean, line: Run[] = []): Story => ({
  element,
  isSeen,
  line,
  deleted: [],
  codes: [],
  paragraphs: 0,
});

/** OpenDocument keeps a number or a date beside the text that shows it. Once that is hidden, the cell holds a string. */
function untyped({ attributes }: Element): Edit[] {
  return attributes.flatMap(({ name, nameStart, start, end }) => {
    if (name === "value-type") return { start, end, text: "string" };
    return TYPED_VALUE.test(name) ? { start: nameStart, end: end + 1, text: "" } : [];
  });
}

/** An edit may leave a space at the edge of a run, which Word drops unless told to keep it. */
function keepingSpaces({ xml }: XmlPart, text: Element): Edit[] {
  const { nameEnd } = text;
  if (!xml.startsWith("<w:t", nameEnd - 4) || attributeOf(text, "space")) return [];
  return [{ start: nameEnd, end: nameEnd, text: ' xml:space="preserve"' }];
}

/**
 * Reads the paragraphs and tables of any part of Word, PowerPoint or OpenDocument, which differ mostly in their prefixes.
 * A paragraph's runs are joined, since a word may be split over several.
 */
export class Flow implements XmlVisitor {
  readonly #part: XmlPart;
  readonly #out: Transcript;
  readonly #margins: Margins;
  readonly #isOpenDocument: boolean;
  readonly #outer: Story[] = [];
  #story: Story;
  /** Asides, which wait for the end of the paragraph or table that holds them. */
  readonly #waiting: Run[][] = [];
  #table: FlowTable | undefined;
  #typed: Element | undefined;
  #slides = 0;

  constructor(part: XmlPart, out: Transcript, margins: Margins, options: { isSeen: boolean; isOpenDocument: boolean }) {
    this.#part = part;
    this.#out = out;
    this.#margins = margins;
    this.#isOpenDocument = options.isOpenDocument;
    this.#story = storyOf(undefined, options.isSeen);
  }

  open(element: Element): void {
    const { name, parent } = element;
    const [part, story] = [this.#part, this.#story];
    const mark = MARKS.get(name);
    const writer = name === "comment" ? part.attribute(element, "author") : undefined;
    this.#margins.attributes(part, element, writer && "author");
    if (this.#isOpenDocument && element.attributes.some(({ name }) => name === "value-type")) this.#typed = element;

    if (mark !== undefined) {
      if (story.line.length > 0 && !/^tab(?:s|Lst)$/.test(parent?.name ?? ""))
        story.line.push(this.#inTable ? " " : mark);
    } else if (ASIDES.has(name)) {
      const lead = ASIDES.get(name);
      this.#outer.push(story);
      this.#story = storyOf(element, story.isSeen && lead !== undefined, lead ? [lead] : []);
    } else if (name === "p" || name === "h") story.paragraphs++;
    else if (name === "page" && this.#isOpenDocument) this.#out.section(`Slide ${++this.#slides}`);
    else if (writer) story.line.push("Comment by ", author(writer), ": ");
    else if (name === "comment" || name === "threadedComment") this.#lead(element, "ref", (cell) => `On ${cell}: `);
    else if (/^(?:foot|end)note(?:Reference)?$/.test(name)) this.#lead(element, "id", (id) => `[^${id}]`);
    else if (this.#inTable) this.#table?.open(element);
    // The cells of a table in an aside are read as its paragraphs.
    else if ((name === "tbl" || name === "table") && this.#outer.length === 0 && story.isSeen) {
      this.#endLine();
      this.#table = new FlowTable(part, element, this.#out);
    }
  }

  text(slot: Slot, parent: Element | undefined): void {
    const story = this.#story;
    const name = parent?.name ?? "";
    if (this.#isOpenDocument) {
      const typed = this.#typed;
      if (typed) {
        slot.forces = () => untyped(typed);
        slot.isNumber = this.#part.value(typed, "value-type") !== "string";
      }
      if (name === "creator" && story.element) story.line.push("(by ", author(slot), ") ");
      else if (story.paragraphs > 0 && parent && !this.#describesShape(parent))
        story.line.push(slot, ...(name === "note-citation" ? [" "] : []));
      else this.#margins.text(this.#part, slot, parent);
    } else if (name === "delText") story.deleted.push(slot);
    else if (name === "instrText" || name === "delInstrText") story.codes.push(slot);
    else if (TEXTS.has(name)) {
      if (story.deleted.length > 0 && story.deleted.at(-1) !== " ") story.deleted.push(" ");
      story.line.push(slot);
      if (name === "t") slot.forces = () => keepingSpaces(this.#part, parent as Element);
      if (name === "v") story.line.push("; ");
    } else this.#margins.text(this.#part, slot, parent);
  }

  close(element: Element): void {
    const { name, parent } = element;
    if (element === this.#typed) this.#typed = undefined;
    if (name === "p" || name === "h") this.#story.paragraphs--;
    if (BLOCKS.has(name) || element === this.#story.element || !parent) this.#endLine();
    if (element === this.#story.element) this.#story = this.#outer.pop() as Story;
    else if (this.#inTable && this.#table?.close(element)) this.#table = undefined;
    if (this.#waiting.length > 0 && this.#outer.length === 0 && !this.#table && this.#story.paragraphs === 0) {
      for (const line of this.#waiting.splice(0)) this.#out.lineOf(line);
    }
  }

  get #inTable(): boolean {
    return this.#table !== undefined && this.#outer.length === 0;
  }

  #describesShape({ name, parent }: Element): boolean {
    return (
      name === "desc" || (name === "title" && parent?.attributes.some((each) => each.name === "anchor-type") === true)
    );
  }

  #lead(element: Element, attribute: string, wording: (value: string) => string): void {
    const value = this.#part.value(element, attribute) ?? "";
    if (/^[A-Z]{0,3}\d{1,7}$/.test(value))
      this.#story.line.push(wording(value), element.name.endsWith("note") ? " " : "");
  }

  #endLine(): void {
    const story = this.#story;
    const { line, deleted, codes, isSeen } = story;
    [story.line, story.deleted, story.codes] = [[], [], []];
    if (codes.length > 0) this.#margins.unseen(codes);
    if (deleted.length > 0 && isSeen) this.#waiting.push(["Deleted: ", ...deleted]);
    else if (deleted.length > 0) this.#margins.unseen(deleted);
    if (line.every((run) => typeof run === "string") || textOf(line).trim() === "") return;
    if (!isSeen) this.#margins.unseen(line);
    else if (this.#outer.length > 0) this.#waiting.push(line);
    else if (this.#table) this.#table.paragraph(line);
    else this.#out.lineOf(line);
  }
}
