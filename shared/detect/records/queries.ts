import { keyKind, kindAt } from "../context/keys.ts";
import { namesSecret } from "../context/labels.ts";
import type { Column } from "../types.ts";

const SIGN = /(?:select|returning)[\s\\]/i;
const SELECT =
  /\b(?:select(?: distinct| top \d+)?\s(?=((?:(?!select\s)[^;]){1,2000}?)\sfrom\s+(?:\w+\.)?["`[]?(\w*))|returning\s(?=([\w\s,."*]{1,400})))/gi;
const MEASURES = "count|sum|avg|length|len";
const FIGURE = new RegExp(String.raw`^\s*(?:${MEASURES})\s*\([^()]*\)(?:\s+as)?(?:\s+\S+)?\s*$`, "i");
/** These most likely make a figure or a flag of a column. That is enough for detection, but a policy's rule has to be sure. */
const SUMMARY = new RegExp(String.raw`\b(?:${MEASURES}|extract|strftime|date_part|year|month|age|case|is|like)\b`, "i");
const ALL_COLUMNS = /(?:^|[\s.])\*(?:\s*"?$|\s+(?:except|exclude|replace)\b)/i;
/** What a subquery selects for a condition is not in the result. */
const IN_CONDITION = /(?:[=<>]|\b(?:in|exists|any))\s*\(\s*$/i;
const NAME = /"([^"]+)"|`([^`]+)`|\[([^\]]+)\]|'[^']*'|([\p{L}_][\p{L}\w]*)/gu;
const MOST_COLUMNS = 64;
const MOST_QUERIES = 8;
const MOST_TRIED = 32;
const NAME_LIMIT_CHARS = 64;
const HEADING_LIMIT_CHARS = 200;
const LOOK_BACK_CHARS = 40;

/** Splits at the commas that are in no brackets. */
export function itemsOf(list: string): string[] {
  const items = [""];
  let depth = 0;
  for (const piece of list.match(/'[^']*'|[(),]|[^(),']+/g) ?? []) {
    depth += Number(piece === "(") - Number(piece === ")");
    if (piece === "," && depth === 0) items.push("");
    else items[items.length - 1] += piece;
  }
  return items;
}

export const namesIn = (item: string): string[] =>
  Array.from(item.matchAll(NAME), (match) => match.slice(1).find(Boolean)?.slice(0, NAME_LIMIT_CHARS) ?? []).flat();

/** Whether it gives a figure about a column, and surely none of its values. */
export const isFigure = (item: string): boolean => FIGURE.test(item);

export const isAllColumns = (item: string): boolean => ALL_COLUMNS.test(item);

/** What databases call a column: its alias, or with none its text, its function or `?column?`. */
export function headingsOf(item: string, names: string[]): string[] {
  const isNamed = /[\w)"'`\]]\s+["`[]?[\p{L}\w ]+["`\]]?\s*$|^[\s\w."`[\]]+$/u.test(item);
  const quoted = /\bas\s+'([^']+)'\s*$/i.exec(item)?.[1];
  if (quoted || isNamed) return [quoted ?? (names.at(-1) as string)];
  return [item.trim().slice(0, HEADING_LIMIT_CHARS), names[0], "?column?"];
}

/** The columns of a list like `id, lower(c.last_name) AS l`, if any of them has a label. */
export function columnsOf(list: string, table = ""): Column[] | undefined {
  const items = itemsOf(list);
  if (items.length > MOST_COLUMNS || items.some(isAllColumns)) return undefined;
  const siblings = items.flatMap(namesIn);
  const columns = items.map((item): Column => {
    const names = namesIn(item);
    const name = names.at(-1) ?? "";
    if (SUMMARY.test(item)) return { name };
    const headings = headingsOf(item, names);
    // A heading may have spaces.
    for (const field of /^[\p{L} ]+$/u.test(item) && !/ as /i.test(item) ? [item.trim(), ...names] : names) {
      const kind = kindAt({ field, parent: table, siblings });
      // A bare `name` is a person's only here, where its table and neighbours are known.
      if (kind === "person" && keyKind(field) === "name") return { name, headings, field: "person name" };
      if (kind || namesSecret(field)) return { name, headings, field };
    }
    return { name };
  });
  return columns.some(({ field }) => field) ? columns : undefined;
}

export interface SelectList {
  list: string;
  table?: string;
  /** It is a subquery's or a common table's. */
  isInner: boolean;
}

/** What each SQL query in these texts selects, and from which table. They may be escaped for JSON. */
export function* selectListsIn(sources: readonly string[]): Generator<SelectList> {
  for (const source of sources) {
    if (!SIGN.test(source)) continue;
    const plain = source.replace(/\\+([nrt]?)/g, (_, letter) => (letter ? " " : ""));
    let tried = 0;
    for (const { 1: list, 2: table, 3: returned, index } of plain.matchAll(SELECT)) {
      const before = plain.slice(Math.max(0, index - LOOK_BACK_CHARS), index);
      if (!IN_CONDITION.test(before)) yield { list: list ?? returned, table, isInner: /\(\s*$/.test(before) };
      if (++tried === MOST_TRIED) break;
    }
  }
}

/** The columns of each query that selects something personal or secret. */
export function queriesIn(sources: readonly string[]): Column[][] {
  const queries: Column[][] = [];
  for (const { list, table } of selectListsIn(sources)) {
    const columns = columnsOf(list, table);
    if (columns && queries.push(columns) === MOST_QUERIES) break;
  }
  return queries;
}
