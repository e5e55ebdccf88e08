import { keyKind } from "../context/keys.ts";
import { asLabel, isLabel, KEY_LIMIT_CHARS } from "../context/labels.ts";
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
const MOST_CELL_KEYS = 4;
const MOST_RECORD_KEYS = 24;
/** A sheet may have a title above its header. */
const ROWS_BEFORE_HEADER = 3;
const ROWS_TO_TELL_PAIRS = 16;
const HEADER_DEPTH = 3;
const ITEMS_TO_TELL_COMMAND = 64;
/** Lists that stand beside a header and are no row. */
const ABOUT_COLUMNS = /(?:label|title|caption|type|alia|aliase|description|heading)s$/i;
const INNER_LABEL = /^(?:text|ref|title|label|name|content)$/i;
const OPERATOR = /^(?:[=!]?=|eq|i?like|in)$/i;
const CELL_ADDRESS = /^([A-Z]{1,2})\d+$/;
const IDENTIFIER = /^[a-z_.-]*$/;

const isList = (children: readonly Tree[]): boolean => children.length > 0 && children[0].key === undefined;
/** A list of names, types or options, as against somebody's record. */
const holdsNoData = (cells: readonly Tree[]): boolean =>
  cells.every(
    ({ string }) => string !== undefined && (IDENTIFIER.test(string) || NO_VALUE.test(string) || isLabel(string)),
  );

/** `"ssn"`, `{"name": "ssn", "type": "text"}`, `{"VarCharValue": "ssn"}` or a cursor's `("ssn", None, …)`. */
function headingOf({ string, children }: Tree, described: boolean): string | undefined {
  if (string !== undefined || children.length === 0) return string;
  if (children.length === 1 || (described && isList(children))) return children[0].string;
  if (!described) return undefined;
  return (
    children.find(({ key = "" }) => /^(?:(?:column|field)_?)?name$/i.test(key)) ??
    children.find(({ key = "" }) => /name$/i.test(key)) ??
    children.find(({ key = "", string }) => string !== undefined && /^(?:field|key|title|label|id)$/i.test(key))
  )?.string;
}

/** The names in a header. `described` says that its key calls it one. */
function namesIn({ children }: Tree, described: boolean, depth = HEADER_DEPTH): string[] | undefined {
  if (children.length === 0 || children.length > MOST_COLUMNS) return undefined;
  if (!isList(children)) {
    const inner = described
      ? children.find(({ key }) => roleOf(key) === "header")
      : children.length === 1 && children[0];
    return inner && depth > 0 ? namesIn(inner, described, depth - 1) : undefined;
  }
  const names: string[] = [];
  for (const child of children) {
    const name = headingOf(child, described);
    if (name === undefined || !isHeading(name)) return undefined;
    names.push(name);
  }
  return names;
}

/** A table's header, and the child of the table that holds it. */
export interface TableHeader {
  header: Tree;
  names: string[];
}

/**
 * Of `{"columns": ["id", "notes"], "rows": [[7, "…"]]}`, or of `[["id", "notes"], [7, "…"]]`. A row of words looks the same,
 * so a header counts only if it has a name that is `wanted`.
 */
export function headerAmong(children: readonly Tree[], wanted: (name: string) => unknown): TableHeader | undefined {
  const described = !isList(children);
  const count = Math.min(children.length, described ? MOST_RECORD_KEYS : ROWS_BEFORE_HEADER);
  for (let index = 0; index < count; index++) {
    const header = children[index];
    const names = !described || roleOf(header.key) === "header" ? namesIn(header, described) : undefined;
    if (names?.some(wanted)) return { header, names };
  }
  return undefined;
}

/** The columns of a list of pairs. The first cell of each labels the second. */
const PAIRS: readonly Place[] = [];

/** The data of a Kubernetes secret, whatever its keys are called. */
const SECRET: Place = { field: "secret" };

const columnsOf = (siblings: string[], { field: parent }: Place): Place[] =>
  siblings.map((field) => ({ field, parent, siblings }));

function handDown(columns: readonly Place[], header?: Tree): Arrangement {
  let shared: [own: Place, withColumns: Place] | undefined;
  return (child, _index, own) => {
    if (child === header || ABOUT_COLUMNS.test(child.key ?? "")) return { ...own, columns: undefined };
    if (own.columns === columns) return own;
    if (shared?.[0] !== own) shared = [own, { ...own, columns }];
    return shared[1];
  };
}

/** `["ssn", "…"]` */
function isPair(cells: readonly Tree[]): boolean {
  const label = cells.length === 2 && isList(cells) ? cells[0].string : undefined;
  return label !== undefined && isLabel(label) && !holdsNoData(cells) && !isLabel(cells[1].string ?? "");
}

/** `["last_name", "City"]` could be a pair as well as a header, but then no later row would be one. */
function arePairs(rows: readonly Tree[]): boolean {
  if (!rows.every(({ children }) => children.length === 2 && isList(children) && children[0].string !== undefined))
    return false;
  const [{ children: first }, ...later] = rows;
  const hasNoHeader =
    later.length === 0 ||
    !first.some(({ string }) => isLabel(string ?? "")) ||
    !first.every(({ string }) => string !== undefined && !/\d/.test(string));
  return hasNoHeader || later.some(({ children }) => isPair(children));
}

/** A value, or a small record around one. */
const isCell = ({ children }: Tree): boolean =>
  children.length === 0 ||
  (children.length <= MOST_CELL_KEYS &&
    children.some(
      ({ key, children: inner }) => roleOf(key) === "value" && (children.length === 1 || inner.length === 0),
    ));

/** One list for each column, as Grafana has. With as many rows as columns nothing tells, and they are taken for rows. */
function areColumns(lists: readonly Tree[], width: number): boolean {
  const height = lists.length === width ? lists[0].children.length : width;
  return height !== width && lists.every(({ children }) => children.length === height && isList(children));
}

const isOption = ({ string = "" }: Tree): boolean => string.startsWith("--") && !string.includes("=");

/** The words of a command, where an option labels the next: `["--api-key", "…"]`. */
function arrangeCommand(words: readonly Tree[]): Arrangement | undefined {
  const labels = words
    .slice(0, ITEMS_TO_TELL_COMMAND)
    .map((word) => (isOption(word) && isLabel(word.string as string) ? word.string : undefined));
  if (!labels.some(Boolean)) return undefined;
  return (word, index, own) => (labels[index - 1] && !isOption(word) ? { field: labels[index - 1] } : own);
}

/** `["ssn", "=", "…"]` */
const isCondition = (cells: readonly Tree[]): boolean =>
  cells.length === 3 && OPERATOR.test(cells[1].string ?? "") && isLabel(cells[0].string ?? "");

function arrangeList(children: readonly Tree[], place: Place): Arrangement | undefined {
  const { columns } = place;
  if (columns === PAIRS) {
    const places = [{}, isPair(children) ? { field: children[0].string } : { ...place, columns: undefined }];
    return (_child, index) => places[Math.min(index, 1)];
  }
  if (columns) {
    if (areColumns(children, columns.length)) return (_child, index) => columns[index];
    const isRow = children.length <= columns.length && children.some(isCell) && !holdsNoData(children);
    return isRow ? (_child, index) => columns[index] : undefined;
  }
  if (isCondition(children)) return (_child, index, own) => (index === 2 ? { field: children[0].string } : own);
  if (children[0].children.length === 0) return arrangeCommand(children);
  const rows = children.slice(0, ROWS_TO_TELL_PAIRS);
  if (rows.some((row) => isCondition(row.children))) return undefined;
  if (arePairs(rows)) return handDown(PAIRS);
  const table = headerAmong(rows, asLabel);
  return table && handDown(columnsOf(table.names, place), table.header);
}

/** What a record calls the value that it holds: by another member, or by the key of the record itself. */
function labelOfValue(children: readonly Tree[], place: Place): Place | undefined {
  let guess: Place | undefined;
  for (const child of children) {
    const role = roleOf(child.key);
    if (role === "value" || role === "header") continue;
    // FHIR words an identifier's type one level down. A survey's label is a question.
    const written =
      child.string ?? child.children.slice(0, MOST_RECORD_KEYS).find(({ key = "" }) => INNER_LABEL.test(key))?.string;
    if (written === undefined || written.length > KEY_LIMIT_CHARS) continue;
    const field = written.endsWith("?") ? written.slice(0, -1) : written;
    if (!isLabel(field)) continue;
    if (role === "label") return { field, parent: place.field };
    if (asLabel(field)) guess ??= { field, unsure: true };
  }
  if (place.field === undefined) return guess;
  if (/^cookies$/i.test(place.field)) return { field: "token" };
  if (isLabel(place.field)) return place;
  // A field's history, or the like, lies between its label and its values.
  const { parent = "" } = place;
  return (
    guess ??
    (isLabel(parent) && !/^(?:name|role)$/.test(keyKind(parent) ?? "") ? { field: parent, unsure: true } : undefined)
  );
}

/** The cells of a sheet by their addresses, with its header in the first row. */
function arrangeSheet(cells: readonly Tree[]): Arrangement {
  const headings = new Map(cells.slice(0, MOST_COLUMNS).map(({ key, string }) => [key, string]));
  return ({ key = "" }, _index, own) => {
    const top = key.replace(CELL_ADDRESS, (_, column) => `${column}1`);
    const field = top === key ? undefined : headings.get(top);
    return field !== undefined && isLabel(field) ? { field } : own;
  };
}

function arrangeObject(children: readonly Tree[], place: Place): Arrangement | undefined {
  // A data frame, column by column: {"ssn": {"0": …, "1": …}}.
  if (children[0].key === "0" && place.field !== undefined)
    return (child, _index, own) => (child.children.length > 0 ? own : place);
  if (place === SECRET) return () => SECRET;
  if (children[0].key === "A1") return arrangeSheet(children);
  let [hasValue, hasHeader] = [false, false];
  for (let index = 0; index < children.length && index < MOST_RECORD_KEYS; index++) {
    const child = children[index];
    if (child.key === "kind" && child.string === "Secret")
      return ({ key }, _index, own) => (key === "data" ? SECRET : own);
    const role = roleOf(child.key);
    hasValue ||= role === "value" || role === "wrapper";
    hasHeader ||= role === "header";
  }
  const table = hasHeader ? headerAmong(children, asLabel) : undefined;
  if (table) return handDown(columnsOf(table.names, {}), table.header);
  const label = hasValue ? labelOfValue(children.slice(0, MOST_RECORD_KEYS), place) : undefined;
  if (label) {
    const places = { value: label, wrapper: { ...label, unsure: true }, label: undefined, header: undefined };
    return ({ key }, _index, own) => places[roleOf(key) ?? "label"] ?? own;
  }
  return place.columns && place.columns !== PAIRS ? handDown(place.columns) : undefined;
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
