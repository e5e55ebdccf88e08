import type { Span } from "../../base/text.ts";
import { readRow } from "./delimited.ts";
import { type Report, textOf, unwrapped } from "./field.ts";
import { Header } from "./header.ts";
import { roleOf } from "./key-roles.ts";

const LINE = /^( *)((?:- ){0,2})(?:(\w+):(?: |(?=\r?$)))?([^\r\n]*)/gm;
const MOST_COLUMNS = 1024;

/** The items of `[a, b]`, which lies in the text from `start`. */
function flowItems(text: string, start: number, list: string): Span[] {
  const { cells } = readRow(list.slice(0, list.lastIndexOf("]")), 1, ",");
  return cells.map((cell) => unwrapped(text, { start: start + cell.start, end: start + cell.end }));
}

/**
 * Rows in YAML that are lists, as `- [Varga, 7]` or as `- - Varga` over `  - 7`. Their header is the first of them, or a
 * list under a key like `columns`.
 */
export function readYamlRows(text: string, report: Report): void {
  if (!/- (?:- |\[[^ x])/.test(text)) return;
  let header: Header | undefined;
  /** The list that is being read, and where the dashes of its items stand. */
  let list: { items: Span[]; isHeader: boolean; indent: number } | undefined;
  /** With sorted keys, `data` comes before its `headers`. */
  const unread: Span[][] = [];
  const endList = (): void => {
    if (!list) return;
    const own = list.isHeader || !header ? Header.of(list.items.map((item) => textOf(text, item))) : undefined;
    header = own ?? header;
    if (!own && !list.isHeader) unread.push(list.items);
    else if (!list.isHeader) unread.length = 0;
    if (header) for (const row of unread.splice(0)) if (row.length === header.width) header.readRow(text, row, report);
    list = undefined;
  };
  for (const { 0: line, 1: spaces, 2: dashes, 3: key, 4: value, index } of text.matchAll(LINE)) {
    const end = index + line.length;
    const start = end - value.length;
    const indent = spaces.length;
    if (list && list.indent < 0 && dashes === "- ") list.indent = indent;
    if (list && (indent < list.indent || (indent === list.indent && dashes !== "- ") || list.indent < 0)) endList();
    if (!list) {
      const isHeader = dashes === "" && roleOf(key) === "header";
      if (value.startsWith("[") && (isHeader || (dashes === "- " && !key))) {
        list = { items: flowItems(text, start, value), isHeader, indent };
        endList();
      } else if (dashes === "- - ") list = { items: [unwrapped(text, { start, end })], isHeader, indent: indent + 2 };
      else if (isHeader && value === "") list = { items: [], isHeader, indent: -1 };
    } else if (list.items.length < MOST_COLUMNS && (key ? key === "name" : indent === list.indent)) {
      list.items.push(unwrapped(text, { start, end }));
    }
  }
  endList();
}
