import { author, type Run, type Transcript } from "../transcript.ts";
import type { Purpose } from "../types.ts";
import { markIn } from "./marks.ts";
import type { Attribute, Element, Slot, XmlPart } from "./xml.ts";

const words = (list: string): ReadonlySet<string> => new Set(list.split(/\s+/));

const AUTHOR_ELEMENTS = words("creator initial-creator lastModifiedBy printed-by Manager author");
const PROPERTY_ELEMENTS = words("title subject description desc keywords keyword category Company");
const FORMULA_ELEMENTS = words("f formula formula1 formula2 definedName calculatedColumnFormula");
/** Positions, counts and times, which must keep their form. */
const SETTING_ELEMENTS =
  words(`posOffset pctWidth pctHeight align col colOff row rowOff Anchor Row Column tableStyleId attrName
  created modified lastPrinted date creation-date print-date editing-duration formatCode sqref generator Application`);

/** Attributes that hold free text, as `name` or `element@name`. The others hold ids, styles and measures. */
const TEXT_ATTRIBUTES =
  words(`title tooltip display displayText instr userId string-value current-value current-selected
  label prompt promptTitle error errorTitle alt caption string refreshedBy userName connection command url email
  docPr@name cNvPr@name cSld@name section@name tableColumn@name cacheField@name tag@val alias@val docVar@val default@val
  listEntry@val listItem@value tblCaption@val tblDescription@val query@val filter@val customFilter@val s@v text@value
  frame@name page@name`);
const AUTHOR_ATTRIBUTES = words("cmAuthor@name author@name person@displayName userInfo@name");
/** Too short to be found, and enough to tell a colleague by. */
const INITIALS = words("initials creator-initials sender-initials");

/** A pivot table keeps a copy of its source's numbers and dates, in places that take nothing else. */
const PIVOT_NUMBERS = words("n@v d@v minValue maxValue minDate maxDate");
const fitNumber = (text: string): string => (/T\d\d:/.test(text) ? "1900-01-01T00:00:00" : "0");

/** A string, or a table's column as in `Sales[@[Ana Ruiz]]`. */
const FORMULA_TEXT = /("|&quot;)(.*?)\1|(\[@?)(\p{L}[^[\]"]*)\]/gsu;
const fitColumn = (name: string): string => name.replace(/[[\]]/g, "'$&");
const HAS_SUBSTANCE = /[\p{L}\p{N}]/u;
const fitUrl = (url: string): string => url.replace(/[[\] ]/g, encodeURIComponent);

/** Collects what a file holds beside its running text: properties, authors and links, and text that no page shows. */
export class Margins {
  /** Emptied in a rewritten file. */
  readonly cleared: Slot[] = [];
  readonly #keepsUnseen: boolean;
  readonly #properties: Run[][] = [];
  readonly #unseen: (readonly Run[])[] = [];
  /** The first place of each labelled text. The others are its twins. */
  readonly #first = new Map<string, Slot>();

  constructor(purpose: Purpose) {
    this.#keepsUnseen = purpose === "rewrite";
  }

  /** Text that a model has no use for, but that a rewritten file would carry. */
  unseen(runs: readonly Run[]): void {
    if (this.#keepsUnseen) this.#unseen.push(runs);
  }

  /** A text that is not part of a paragraph or a cell. */
  text(part: XmlPart, slot: Slot, parent: Element | undefined): void {
    const name = parent?.name ?? "";
    if (!HAS_SUBSTANCE.test(slot.text) || SETTING_ELEMENTS.has(name)) return;
    const property = name === "user-defined" ? parent : parent?.parent?.name === "property" ? parent.parent : undefined;
    if (AUTHOR_ELEMENTS.has(name)) this.#once("Author", slot, author(slot));
    else if (name === "Last" && parent?.parent?.name === "Person")
      this.#once("Cited", slot, { field: "last_name", runs: [slot] });
    else if (INITIALS.has(name)) this.cleared.push(slot);
    else if (PROPERTY_ELEMENTS.has(name)) this.#once(name[0].toUpperCase() + name.slice(1), slot);
    else if (property) this.#properties.push([part.attribute(property, "name") ?? "", ": ", slot]);
    else if (FORMULA_ELEMENTS.has(name)) this.#formula(part, slot);
    else this.unseen(part.name.startsWith("customXml/") ? [`${name}: `, slot] : [slot]);
  }

  /** `taken` is an attribute that the caller has written itself. */
  attributes(part: XmlPart, element: Element, taken?: string): void {
    for (const attribute of element.attributes) if (attribute.name !== taken) this.#attribute(part, element, attribute);
  }

  writeTo(out: Transcript): void {
    out.section("Properties");
    for (const line of this.#properties) out.lineOf(line);
    out.section("Unseen");
    // With a line between them, no two are read as one value.
    for (const line of this.#unseen) out.lineOf([...line, "\n"]);
  }

  #attribute(part: XmlPart, element: Element, attribute: Attribute): void {
    const { name } = attribute;
    const isIn = (names: ReadonlySet<string>): boolean => names.has(name) || names.has(`${element.name}@${name}`);
    if (name === "Target" || name === "href") this.#link(part, element, part.slot(attribute));
    else if (name === "author" || (/[nN]ame$/.test(name) && isIn(AUTHOR_ATTRIBUTES))) {
      const slot = part.slot(attribute);
      this.#once("Author", slot, author(slot));
    } else if (name === "descr") this.#once("Picture", part.slot(attribute));
    else if (!this.#keepsUnseen) return;
    else if (INITIALS.has(name)) this.cleared.push(part.slot(attribute));
    else if (part.name.includes("/pivotCache/") && isIn(PIVOT_NUMBERS))
      this.unseen([{ ...part.slot(attribute), fit: fitNumber } as Slot]);
    else if (name === "formula") this.#formula(part, attribute);
    else if (
      part.name.startsWith("customXml/item") &&
      !part.name.includes("Props") &&
      !/^(?:http|urn):/.test(part.slot(attribute).text)
    )
      this.unseen([`${name}: `, part.slot(attribute)]);
    else if (isIn(TEXT_ATTRIBUTES)) this.unseen([part.slot(attribute)]);
    else {
      const mark = markIn(part, element, attribute);
      if (mark) this.unseen([mark]);
    }
  }

  #link(part: XmlPart, element: Element, slot: Slot): void {
    const mode = part.value(element, "TargetMode");
    const isExternal = element.name === "Relationship" ? mode === "External" : /^(?:\w+:|\.\.\/|\/)/.test(slot.text);
    if (isExternal) this.#once("Link", Object.assign(slot, { fit: fitUrl }));
  }

  /** Only a formula's strings and the columns that it names are text. */
  #formula(part: XmlPart, { start, end }: { start: number; end: number }): void {
    if (!this.#keepsUnseen) return;
    for (const match of part.xml.slice(start, end).matchAll(FORMULA_TEXT)) {
      const [, quote, literal, bracket, column] = match;
      const [from, text] = [start + match.index + (quote ?? bracket).length, literal ?? column];
      const slot = part.slot({ start: from, end: from + text.length });
      if (column) slot.fit = fitColumn;
      if (HAS_SUBSTANCE.test(text)) this.unseen([slot]);
    }
  }

  #once(label: string, slot: Slot, run: Run = slot): void {
    if (slot.text.trim() === "") return;
    const key = `${label} ${slot.text}`;
    const first = this.#first.get(key);
    if (first) first.twins?.push(slot);
    else {
      this.#first.set(key, Object.assign(slot, { twins: [] }));
      this.#properties.push([`${label}: `, run]);
    }
  }
}
