import type { Span } from "../../base/text.ts";
import { roleOf } from "../../detect/records/key-roles.ts";
import type { Take } from "./names.ts";

/** A section of character data, a tag, or the text between two. */
const PIECE = /<!\[CDATA\[(.*?)(?:\]\]>|$)|<(\/?)([\w:.-]+)([^<>]*)>|(<?[^<]+|<)/gs;
const ATTRIBUTE = /\s([\w:.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)')/dg;
const HOLDS_NO_VALUE = /^(?:xml|xsi:|(?:type|class|style)$)/;
const OPENS_TAG = /<(?:[\w.-]+:)?$/;
/** `<field name="notes">`, as mysql and Solr write a column. */
const NAMING_ATTRIBUTE = /<[\w:.-]+(?:\s[^<>]*)?\s(\w+)=["']$/;
const IN_CELL = /<(t[hd])\b[^<>]*>(?:\s|<(?:b|strong|span|div|p|a|code|em)\b[^<>]*>)*$/i;
const VOID_ELEMENT = /^(?:input|meta)$/i;
const LOOK_BACK_CHARS = 400;

function* piecesFrom(text: string, start: number): Generator<RegExpExecArray> {
  for (let at = start; at < text.length; ) {
    PIECE.lastIndex = at;
    const piece = PIECE.exec(text) as RegExpExecArray;
    at = PIECE.lastIndex;
    yield piece;
  }
}

function takeText({ index, 0: whole, 1: data, 3: tag }: RegExpExecArray, take: Take): void {
  const start = data === undefined ? index : index + "<![CDATA[".length;
  if (tag === undefined) take({ start, end: start + (data ?? whole).length });
}

/** Takes the texts and attributes of the element that opens at `start`, but for its name. Returns where it ends. */
function takeElement(text: string, start: number, name: Span, take: Take): number {
  let [own, depth] = ["", 0];
  for (const piece of piecesFrom(text, start)) {
    const { index, 0: whole, 2: closes, 3: tag, 4: attributes } = piece;
    takeText(piece, take);
    if (tag === undefined) continue;
    for (const { 1: attribute, indices = [] } of whole.matchAll(ATTRIBUTE)) {
      const [from, to] = ((indices[2] ?? indices[3]) as number[]).map((offset) => index + offset);
      if (from !== name.start && !HOLDS_NO_VALUE.test(attribute)) take({ start: from, end: to });
    }
    own ||= tag;
    if (tag === own && !attributes.endsWith("/") && !VOID_ELEMENT.test(tag)) depth += closes ? -1 : 1;
    if (depth === 0) return index + whole.length;
  }
  return text.length;
}

/** Takes the element that a name in XML is the tag or the label of. Returns where it ends, if there is one. */
export function readElement(text: string, name: Span, [before, after]: string[], take: Take): number | undefined {
  const isTag = OPENS_TAG.test(before) && /^(?:[\s/>]|$)/.test(after);
  const isLabel = /^["']/.test(after) && roleOf(NAMING_ATTRIBUTE.exec(before)?.[1]) === "label";
  return isTag || isLabel ? takeElement(text, text.lastIndexOf("<", name.start), name, take) : undefined;
}

export const isInHtmlCell = (text: string, { start, end }: Span): boolean =>
  /^:?\s*</.test(text.slice(end, end + LOOK_BACK_CHARS)) &&
  IN_CELL.test(text.slice(Math.max(0, start - LOOK_BACK_CHARS), start));

/**
 * Takes the cells of an HTML table that lie under a heading, or beside it where the table runs sideways. Returns where the
 * table ends, or nothing if merged cells or an inner table leave the column in doubt.
 */
export function readHtmlColumn(text: string, name: Span, table: number, take: Take): number | undefined {
  let [row, column, ownRow, ownColumn] = [0, -1, -1, -1];
  let [isHeading, isBesideOnly, headsColumn] = [false, false, false];
  for (const piece of piecesFrom(text, table)) {
    const { index, 0: whole, 2: closes, 3: written = "", 4: attributes = "" } = piece;
    const tag = written.toLowerCase();
    if (index <= name.start && name.start < index + whole.length) {
      [ownRow, ownColumn, headsColumn] = [row, column, isHeading || row <= 1];
    } else if (tag === "table" && ownRow >= 0) return closes ? index : undefined;
    else if (tag === "tr" && !closes) [row, column] = [row + 1, -1];
    else if ((tag === "td" || tag === "th") && !closes) {
      if (/(?:col|row)span=["']?(?!1\b)/i.test(attributes)) return undefined;
      isBesideOnly ||= row === ownRow && isHeading && tag === "td";
      [column, isHeading] = [column + 1, tag === "th"];
    } else if (ownRow >= 0) {
      const isSideways = isBesideOnly || !headsColumn;
      const isBeside = isSideways && row === ownRow && column > ownColumn;
      if (isBeside || (!isSideways && row > ownRow && column === ownColumn)) takeText(piece, take);
      if (isSideways && row > ownRow) return index;
    }
  }
  return text.length;
}
