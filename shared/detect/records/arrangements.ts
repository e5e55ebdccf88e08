import { isLabel } from "../context/labels.ts";
import type { Place } from "../types.ts";
import { NO_VALUE } from "./field.ts";
import { isHeading } from "./header.ts";
import { roleOf } from "./key-roles.ts";

/** Parsed JSON, or a literal of some language. */
export interface Tree {
  readonly key: string | undefined;
  readonly string: string | undefined;
  readonly children: readonly Tree[];
}

/** Gives a child its place, from the one that its key alone would give it. */
export type Arrangement = (child: Tree, index: number, own: Place) => Place;

const MOST_COLUMNS = 1024;
const MOST_RECORD_KEYS = 24;
/** A sheet may have a title above its header. */
const ROWS_BEFORE_HEADER = 3;
const HEADER_DEPTH = 3;
const IDENTIFIER = /^[a-z_.-]*$/;

const isList = (children: readonly Tree[]): boolean => children.length > 0 && children[0].key === undefined;
/** A list of names, types or options, as against somebody's record. */
const holdsNoData = (cells: readonly Tree[]): boolean =>
  cells.every(({ string }) => string !== undefined && (IDENTIFIER.test(string) || NO_VALUE.test(string) || isLabel(string)));

/** `"ssn"`, `{"name": "ssn", "type": "text"}`, `{"VarCharValue": "ssn"}` or a cursor's `("ssn", None, …)`. */
function headingOf({ string, children }: Tree, described: boolean): string | undefined {
  if (string !== undefined || children.length === 0) return string;
  if (children.length === 1 || (described && isList(children))) return children[0].string;
  if (!described) return undefined;
  return (children.find(({ key = "" }) => /name$/i.test(key)) ?? children.find(({ key = "" }) => /^(?:field|key|title|label|id)$/i.test(key)))?.string;
}

/** The names in a header. `described` says that its key calls it one. */
function headerOf({ children }: Tree, described: boolean, depth = HEADER_DEPTH): string[] | undefined {
  if (children.length === 0 || children.length > MOST_COLUMNS) return undefined;
  if (!isList(children)) {
    const inner = described ? children.find(({ key }) => roleOf(key) === "header") : children.length === 1 && children[0];
    return inner && depth > 0 ? headerOf(inner, described, depth - 1) : undefined;
  }
  const names: string[] = [];
  for (const child of children) {
    const name = headingOf(child, described);
    if (name === undefined || !isHeading(name)) return undefined;
    names.push(name);
  }
  return names.some(isLabel) ? names : undefined;
}

const withColumns = (columns: readonly string[], header?: Tree): Arrangement => (child, _index, own) => (child === header ? { ...own, columns: undefined } : own.columns === columns ? own : { ...own, columns });

/** `["ssn", "…"]` among other pairs. */
function isPair({ children }: Tree): boolean {
  const label = children.length === 2 && isList(children) ? children[0].string : undefined;
  return label !== undefined && isLabel(label) && !holdsNoData(children) && !isLabel(children[1].string ?? "");
}

/** The columns of a list of pairs. The first cell of each labels the second. */
const PAIRS: readonly string[] = [];

function arrangeList(children: readonly Tree[], place: Place): Arrangement | undefined {
  const { columns } = place;
  const [first] = children;
  if (columns === PAIRS) {
    const field = first.string;
    return (_child, index, own) => (index === 1 && isPair({ key: undefined, string: undefined, children }) ? { field } : { ...own, columns: undefined });
  }
  const isRow = children.some((child) => child.children.length === 0) || children.every((child) => child.children.length === 1 && roleOf(child.children[0].key) === "value");
  if (columns && isRow && children.length <= columns.length) {
    return holdsNoData(children) ? undefined : (_child, index) => ({ field: columns[index], parent: place.field, siblings: columns });
  }
  if (columns || children[children.length - 1].children.length === 0) return undefined;
  if (children.every((child) => child.children.length === 2 && child.children[0].key === undefined)) {
    const labelled = children.filter(isPair);
    // `["last_name", "City"]` could be a pair too, but then no later row would be one.
    if (labelled.some((pair) => pair !== first) || (labelled.length === 1 && !headerOf(first, false)?.every((name) => !/\d\d|\d.*[a-z]/i.test(name))) || children.length === 1) return withColumns(PAIRS);
  }
  for (const row of children.slice(0, ROWS_BEFORE_HEADER)) {
    const header = headerOf(row, false);
    if (header) return withColumns(header, row);
  }
  return undefined;
}

/** What a record calls the value that it holds: by another member, or by the key of the record itself. */
function labelOfValue(children: readonly Tree[], place: Place): Place | undefined {
  const named = children.find(({ key, string }) => roleOf(key) === "label" && string !== undefined && isLabel(string));
  if (named) return { field: named.string, parent: place.field };
  if (place.field === undefined) return undefined;
  if (/^cookies$/i.test(place.field)) return { field: "token" };
  return isLabel(place.field) ? place : undefined;
}

function arrangeObject(children: readonly Tree[], place: Place): Arrangement | undefined {
  // A data frame, column by column: {"ssn": {"0": …, "1": …}}.
  if (children[0].key === "0" && place.field !== undefined) return (child, _index, own) => (child.children.length > 0 ? own : place);
  let hasValue = false;
  for (let index = 0; index < children.length && index < MOST_RECORD_KEYS; index++) {
    const child = children[index];
    const role = roleOf(child.key);
    hasValue ||= role === "value";
    const header = role === "header" ? headerOf(child, true) : undefined;
    if (header) return withColumns(header, child);
  }
  const label = hasValue ? labelOfValue(children.slice(0, MOST_RECORD_KEYS), place) : undefined;
  if (label) return (child, _index, own) => (roleOf(child.key) === "value" ? label : own);
  return place.columns && place.columns !== PAIRS ? withColumns(place.columns) : undefined;
}

/**
 * Finds the labels that are data instead of keys: a header with its rows, or a name beside a value. In
 * `{"columns": ["ssn"], "rows": [["…"]]}` the object hands its header down, and each row gives it to its cells.
 * Returns nothing for an ordinary container, whose keys are its labels.
 */
export function arrange(children: readonly Tree[], place: Place): Arrangement | undefined {
  if (children.length === 0 || place.definition) return undefined;
  return isList(children) ? arrangeList(children, place) : arrangeObject(children, place);
}
