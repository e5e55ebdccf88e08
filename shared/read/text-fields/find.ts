import { byStart, type Span } from "../../base/text.ts";
import { lineAt, unwrapped } from "../../detect/records/field.ts";
import { readRows } from "../../detect/records/rows.ts";
import type { Column } from "../../detect/types.ts";
import { isInHtmlCell, readElement, readHtmlColumn } from "./elements.ts";
import { Lists } from "./lists.ts";
import { type NamedValue, sidesOf, spelled, type Take } from "./names.ts";
import { readPair } from "./pairs.ts";
import { isCell, Tables } from "./tables.ts";

export interface Sought {
  /** Finds each name that may have a rule. */
  pattern: RegExp;
  isNamed(name: string): boolean;
  /** The columns of the queries that the text may be the answer to. */
  queries: readonly (readonly Column[])[];
  /** The text stands under a key like `error`. */
  isMessage: boolean;
}

const NO_VALUE = /^(?:null|none|nil|nan|\\N|)$/i;
/** Among other names in brackets: `['id', 'notes']`, `(id, notes)`, `{id,notes}`. */
const IN_LIST = [/[[({](?:[^[\](){}]*[,:])?\s*\\*["'`]?$|^\s+"$|"name": "$/, /^\\*["'`]?\s*(?:[,)\]}]|$)/];
/** Rows that are lists, or the data of an SQL dump or of TOON. */
const LISTED_ROWS = /[[\])],?\s*[[(]\s*(?:\\*["']|-?\d)|\bVALUES\s*\([^)]{0,400}'|FROM stdin|\]\{[\w,]{1,800}\}:/i;
/** A table inside a string that was printed with its escapes. */
const IN_ESCAPED_HEADER = [/(?:[,;|"']|\\[nt]) *$/, /^ *(?:[,;|][\w ,;|]*)?(?:\\t[\w\\]*)?(?:\\r)?\\n/];
/** Each heading of an HTML table reads the table once more. */
const MOST_PASSES = 32;

const standsIn = (patterns: RegExp[], sides: string[]): boolean =>
  patterns.every((pattern, side) => pattern.test(sides[side]));

/** In order, and with those that overlap made one. */
function apart(values: NamedValue[]): NamedValue[] {
  const merged: NamedValue[] = [];
  for (const value of values.sort(byStart)) {
    const last = merged.at(-1);
    if (last && value.start < last.end) last.end = Math.max(last.end, value.end);
    else merged.push(value);
  }
  return merged;
}

class FieldFinder {
  readonly values: NamedValue[] = [];
  readonly #text: string;
  readonly #sought: Sought;
  #tables: Tables | undefined;
  #hasListedRows: boolean | undefined;
  #lists: Lists | undefined;
  /** Where the last value ends, and the last table. Nothing before either is read that way again. */
  #valueEnd = 0;
  #tableEnd = -1;
  /** The last HTML table, and how much of the text such tables have cost. */
  #html: Span = { start: 0, end: 0 };
  #htmlChars = 0;
  hasLabels = false;

  constructor(text: string, sought: Sought) {
    this.#text = text;
    this.#sought = sought;
  }

  readonly take = (value: NamedValue): void => {
    const written = this.#text.slice(value.start, value.end);
    const start = value.start + written.length - written.trimStart().length;
    const trimmed = written.trim();
    if (!NO_VALUE.test(trimmed)) this.values.push({ start, end: start + trimmed.length, name: value.name });
  };

  /** Takes what a name stands over or before. Returns false if it heads values that cannot be told from the others. */
  read(span: Span, name: string): boolean {
    if (span.start < this.#valueEnd) return true;
    const text = this.#text;
    const sides = sidesOf(text, span);
    const take: Take = (value) => this.take({ ...value, name });
    if (isInHtmlCell(text, span)) return this.#readHtml(span, take);
    const end = readElement(text, span, sides, take) ?? readPair(text, span, sides, take, this.#sought.isMessage);
    if (end !== undefined) [this.#valueEnd, this.hasLabels] = [end, true];
    if (end !== undefined || span.start <= this.#tableEnd) return true;
    if (standsIn(IN_ESCAPED_HEADER, sides)) return false;
    if (standsIn(IN_LIST, sides)) {
      this.#hasListedRows ??= LISTED_ROWS.test(text);
      if (this.#hasListedRows) {
        this.#lists ??= new Lists(text);
        return !this.#lists.mayHeadRows(span);
      }
      if (/[[({]/.test(sides[0])) return true;
    }
    if (!isCell(sides)) return true;
    const found = this.values.length;
    this.#tables ??= new Tables(text, this.#sought.isNamed, this.take);
    this.#tableEnd = Math.max(this.#tables.read(span.start), lineAt(text, span.start).end);
    this.hasLabels ||= this.values.length > found;
    return true;
  }

  #readHtml(span: Span, take: Take): boolean {
    const start = span.start < this.#html.end ? this.#html.start : this.#html.end;
    const table = start + Math.max(0, this.#text.slice(start, span.start).toLowerCase().lastIndexOf("<table"));
    const end = readHtmlColumn(this.#text, span, table, take);
    if (end === undefined) return false;
    const close = this.#text.slice(end).search(/<\/table|$/i);
    this.#html = { start: table, end: end + close };
    this.#htmlChars += this.#html.end - table;
    this.hasLabels = true;
    return this.#htmlChars <= MOST_PASSES * this.#text.length;
  }
}

/**
 * The values that stand under the sought names in a text that is not JSON. Nothing if a name heads values that cannot be told
 * from the rest. `isWhole` says that the text is a result by itself, and so may be one bare value.
 */
export function namedValuesIn(text: string, sought: Sought, isWhole: boolean): NamedValue[] | undefined {
  const finder = new FieldFinder(text, sought);
  for (const { 0: written, index } of text.matchAll(sought.pattern)) {
    const name = spelled(written.replaceAll("\\", ""));
    if (sought.isNamed(name) && !finder.read({ start: index, end: index + written.length }, name)) return undefined;
  }
  for (const columns of finder.hasLabels ? [] : sought.queries) {
    readRows(text, 0, columns, Number.POSITIVE_INFINITY, (value, { field, unsure }) => {
      const isValue = sought.isNamed(field) && (!unsure || (isWhole && columns.length === 1));
      if (isValue) finder.take({ ...unwrapped(text, value), name: field });
      return isValue;
    });
  }
  return apart(finder.values);
}
