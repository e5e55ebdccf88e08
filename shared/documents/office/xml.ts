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
  /** Makes a new text fit for its place. */
  fit?: (text: string) => string;
  /** Other places that hold the same text, and change with it. */
  twins?: Slot[];
  /** Formulas refer to it. */
  namesSheet?: true;
}

export interface XmlVisitor {
  open?(element: Element): void;
  /** `parent` is missing for a comment. */
  text?(slot: Slot, parent: Element | undefined): void;
  close?(element: Element): void;
}

const ignore = (): void => {};
const MAX_DEPTH = 1000;

/** One XML file of an archive. Nothing is built from it, and entities that it declares itself are not expanded. */
export class XmlPart {
  readonly name: string;
  readonly xml: string;

  constructor(name: string, xml: string) {
    this.name = name;
    this.xml = xml;
  }

  slot({ start, end }: Span): Slot {
    const raw = this.xml.slice(start, end);
    return { part: this.name, start, end, text: raw.includes("&") ? decodeXML(raw) : raw };
  }

  attribute(element: Element, name: string): Slot | undefined {
    const found = element.attributes.find((attribute) => attribute.name === name);
    return found && this.slot(found);
  }

  /** Throws if the part ends inside an element. */
  walk(visitor: XmlVisitor): void {
    const { xml, name: part } = this;
    const localName = (start: number, end: number): string => {
      for (let at = start; at < end; at++) if (xml[at] === ":") return xml.slice(at + 1, end);
      return xml.slice(start, end);
    };
    let current: Element | undefined;
    let attribute: Attribute;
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
          attribute = { name: localName(start, end), nameStart: start, start: end, end };
        },
        onattribdata(start, end) {
          attribute.start = start;
          attribute.end = end;
          current?.attributes.push(attribute);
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
