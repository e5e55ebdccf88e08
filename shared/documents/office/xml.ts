import { decodeXML } from "entities/decode";
import { Tokenizer } from "htmlparser2";
import type { Edit, Span } from "../../base/text.ts";
import type { Sourced } from "../transcript.ts";

/** Its span is that of its value, between the quotes. */
export interface Attribute extends Span {
  /** Without its prefix. */
  name: string;
  nameStart: number;
}

export interface Element {
  /** Without its prefix. */
  name: string;
  /** Where an attribute can be added. */
  nameEnd: number;
  attributes: Attribute[];
  parent: Element | undefined;
}

/** A text or an attribute's value in a part of the file, which can be given another. */
export interface Slot extends Sourced, Span {
  part: string;
  /** What else must change in the part if this does, such as a cell's type. */
  forces?: () => Edit[];
  /** It is a cell's number or date, which a formula may calculate with. */
  isNumber?: boolean;
  /** Makes a new text fit for its place. */
  fit?: (text: string) => string;
  /** Other places that hold the same text, and change with it. */
  twins?: Slot[];
  /** Formulas refer to it. */
  namesSheet?: true;
  /** It is the name of a bookmark, a range or a style. */
  namesMark?: true;
}

export interface XmlVisitor {
  open?(element: Element): void;
  /** `parent` is missing for a comment. */
  text?(slot: Slot, parent: Element | undefined): void;
  close?(element: Element): void;
}

const ignore = (): void => {};
const MAX_DEPTH = 1000;
const COLON = 0x3a;

export function attributeOf({ attributes }: Element, name: string): Attribute | undefined {
  for (const attribute of attributes) if (attribute.name === name) return attribute;
  return undefined;
}

/** One XML file of an archive. Nothing is built from it, and entities that it declares itself are not expanded. */
export class XmlPart {
  readonly name: string;
  readonly xml: string;
  readonly #hasEntities: boolean;

  constructor(name: string, xml: string) {
    this.name = name;
    this.xml = xml;
    this.#hasEntities = xml.includes("&");
  }

  slot(span: Span): Slot {
    return { part: this.name, start: span.start, end: span.end, text: this.#textOf(span) };
  }

  attribute(element: Element, name: string): Slot | undefined {
    const found = attributeOf(element, name);
    return found && this.slot(found);
  }

  /** An attribute that is only read. */
  value(element: Element, name: string): string | undefined {
    const found = attributeOf(element, name);
    return found && this.#textOf(found);
  }

  #textOf({ start, end }: Span): string {
    const raw = this.xml.slice(start, end);
    return this.#hasEntities && raw.includes("&") ? decodeXML(raw) : raw;
  }

  /** Throws if the part ends inside an element. */
  walk(visitor: XmlVisitor): void {
    const { xml, name: part } = this;
    const localName = (start: number, end: number): string => {
      for (let at = start; at < end; at++) if (xml.charCodeAt(at) === COLON) return xml.slice(at + 1, end);
      return xml.slice(start, end);
    };
    let current: Element | undefined;
    let [nameStart, nameEnd] = [0, 0];
    let depth = 0;
    const open = (): void => visitor.open?.(current as Element);
    const close = (): void => {
      if (!current) throw new Error("An end tag has no start");
      visitor.close?.(current);
      current = current.parent;
      depth--;
    };
    const tokenizer = new Tokenizer(
      { xmlMode: true, decodeEntities: false },
      {
        onopentagname(start, end) {
          if (++depth > MAX_DEPTH) throw new Error("Elements are nested too deeply");
          current = { name: localName(start, end), nameEnd: end, attributes: [], parent: current };
        },
        onattribname(start, end) {
          nameStart = start;
          nameEnd = end;
        },
        onattribdata(start, end) {
          current?.attributes.push({ name: localName(nameStart, nameEnd), nameStart, start, end });
        },
        onopentagend: open,
        onselfclosingtag() {
          open();
          close();
        },
        onclosetag: close,
        ontext: (start, end) => current && visitor.text?.(this.slot({ start, end }), current),
        oncdata: (start, end, offset) =>
          visitor.text?.(
            { part, start: start - "<![CDATA[".length, end: end + 1, text: xml.slice(start, end - offset) },
            current,
          ),
        oncomment: (start, end, offset) => visitor.text?.(this.slot({ start, end: end - offset }), undefined),
        onattribend: ignore,
        onattribentity: ignore,
        ontextentity: ignore,
        ondeclaration: ignore,
        onprocessinginstruction: ignore,
        onend: ignore,
      },
    );
    tokenizer.write(xml);
    tokenizer.end();
    // Excel leaves `<br>` open in its old drawings.
    if (current && !part.endsWith(".vml")) throw new Error("A part is cut short");
  }
}
