import { decodeXML } from "entities/decode";
import type { Attribute, Element, Slot, XmlPart } from "./xml.ts";

// A mark is a bookmark, a named range or a style: something that a person names, and that other places refer to.

const NAMED = /^(?:bookmark(?:Start|-start)?|definedName|named-range)$/;
/** Such as `_Toc123` and `_xlnm.Print_Area`. A link to a heading has the heading's words after its underscore. */
const GENERATED = /^_(?:[A-Z][a-z]{2}\d+$|GoBack$|xlnm\.)/;

function isMark(part: XmlPart, element: Element, { name }: Attribute): boolean {
  const { parent } = element;
  // LibreOffice does not say which styles are a person's own.
  if (name === "val") return element.name === "name" && parent?.name === "style";
  if (name === "display-name") return element.name === "style";
  if (name !== "name") return false;
  if (element.name === "style") return parent?.name === "styles" && !part.value(element, "display-name");
  return element.name === "cellStyle" ? !part.value(element, "builtinId") : NAMED.test(element.name);
}

/** Word's "Char" in its languages. Such a style is named after a paragraph style, which is read by itself. */
const LINKED =
  / (?:Char|Zchn|Car|Carattere|Car[aá]c?ter|Te(?:gn|ken)|Tecken|Merkki|Znak|Знак|Karakter|Caracter|Ch)\d*$/u;
const TYPEFACE =
  /\b(?:Times New Roman|Times Roman|Franklin Gothic|Gill Sans|Arial|Calibri|Cambria|Garamond|Helvetica|Tahoma|Verdana|Bold|Italic)\b/g;

const asIdentifier = (words: string): string => words.replaceAll(" ", "_");

/** `Koptekst Char` and `Arial Bold` look like people, so they become identifiers, in which only a known name is found. */
const styleName = (name: string): string =>
  LINKED.test(name) ? asIdentifier(name) : name.replace(TYPEFACE, (face) => `_${asIdentifier(face)}_`);

/** The attribute as it is to be scanned, if it names a mark. */
export function markIn(part: XmlPart, element: Element, attribute: Attribute): Slot | undefined {
  if (!isMark(part, element, attribute)) return undefined;
  const slot = part.slot(attribute);
  if (GENERATED.test(slot.text)) return undefined;
  const text = NAMED.test(element.name) ? slot.text.replaceAll("_", " ") : styleName(slot.text);
  return { ...slot, text, namesMark: true };
}

/** Word makes a style's id by dropping the spaces from its name, and OpenDocument by spelling them `_20_`. */
const keyOf = (name: string): string => name.replace(/_(?:20|5f)_|[^\p{L}\p{N}]/gu, "");

const IN_ATTRIBUTE = /(?<=[: -](?:anchor|val|styleId|name|href)="#?)[^"<]+(?=")/g;
const IN_FIELD = /(?<=REF |\\l (?:"|&quot;))[\p{L}\p{N}_]+/gu;
const FORMULA = /(?<=<(?:f|formula\d?)>|<(?:f|definedName) [^<>]{0,300}>)[^<]+|(?<=:formula=")[^"]+/g;
const IN_FORMULA = /(?<![\p{L}\p{N}_'"])[\p{L}\p{N}_]+(?![\p{L}\p{N}_(!'])/gu;
/** The code of a field that does nothing but show a bookmark, or lead to one. */
const REFERENCE = /^\s*(?:[A-Z]*REF |HYPERLINK \\l ")[\p{L}\p{N}_]+"?(?:\s+(?:\\\S|[A-Z]+))*\s*$/u;

/** Gives a plain name to each mark that has something hidden in its own, since such a name cannot hold a placeholder. */
export class MarkNames {
  readonly #names = new Map<string, string>();

  get size(): number {
    return this.#names.size;
  }

  rename(name: string): string {
    const renamed = this.#names.get(keyOf(name)) ?? `Hidden_name_${this.#names.size + 1}`;
    this.#names.set(keyOf(name), renamed);
    return renamed;
  }

  /** The code of a field as it is to be, if that only refers to a renamed mark. */
  inField(code: string): string | undefined {
    const followed = REFERENCE.test(code) ? code.replace(IN_FIELD, this.#follow) : code;
    return followed === code ? undefined : followed;
  }

  /** Makes links, fields, formulas and styled text follow the new names. */
  followIn(xml: string): string {
    if (this.size === 0) return xml;
    return xml
      .replace(IN_ATTRIBUTE, this.#follow)
      .replace(IN_FIELD, this.#follow)
      .replace(FORMULA, (formula) => formula.replace(IN_FORMULA, this.#follow));
  }

  readonly #follow = (name: string): string => this.#names.get(keyOf(decodeXML(name))) ?? name;
}
