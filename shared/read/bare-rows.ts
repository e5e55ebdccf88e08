import { headerAmong, type Tree } from "../detect/records/arrangements.ts";
import { RULER, readRow } from "../detect/records/delimited.ts";
import { lineAt, textOf } from "../detect/records/field.ts";
import { Literal } from "../detect/records/literal.ts";

const ROWS_KEY = /^(?:rows?|data(?:_array)?|values|results?|records|items|output|stdout|text|content|body|response)$/i;
/** No heading looks like this: a number, a date, an address, a hash or a sentence. Years may head a report's columns. */
const DATUM = /^[-+$]?\d(?![a-z]{2}\w*$)|^\$|@|\d[a-z]+\d|^(?:\S+ ){4}|^null$/i;
const YEAR = /^(?:19|20)\d\d$/;
/** A failure, or something that names its columns in another way. */
const NO_ROWS =
  /^\W{0,4}[\w.]{0,60}(?:error|exception|traceback|fatal)\b[:) ]|^\([\w']{4,7}, ["'].*(?:exist|unknown|denied|syntax)|^-\[ RECORD|^\s*<|\b(?:columns|fields|headers?)\W{1,4}\w+\W{0,2},/i;
const BEFORE_BRACKET = /^(?:[\w ]{0,30}(?:rows?|results?|data|records|output)[\w ]{0,12}: *|\s*)(?=[[({])/i;
const KEYED = /^[\s*-]*[\w ]{1,40}(?::| =) /;
/** What a tool says about its run: a count or a time by itself, or a line of its log. */
const STATUS = /(?:^|[|,;\t] ?| {2})\d+ (?:rows?|ms)(?: \w+)?\.?\s*(?:$|[|,;\t])|^[\d :.,T-]{8,30} (?:INFO|DEBUG|WARN)/;
const COUNT = /^[^,]*\b\d{1,3}(?:,\d{3})+(?: [^,]*)?$/;
/** A title, a warning or a fence may stand above the first row. */
const LINES_TO_TELL = 8;
const LINE_LIMIT_CHARS = 2000;
const ROWS_TO_TELL = 3;
const MOST_WRAPPERS = 3;

type IsNamed = (name: string) => unknown;

/** A cell with no string is a number, or the like. */
const isData = (cells: readonly (string | undefined)[], isNamed: IsNamed): boolean =>
  cells.some((cell, at) => cell === undefined || (DATUM.test(cell) && !(at > 0 && YEAR.test(cell)))) &&
  !(cells.some((cell) => cell && isNamed(cell)) && !cells.some((cell) => cell === undefined || /^\d+$/.test(cell)));

const isRow = ({ children }: Tree): boolean =>
  children.length > 1 && children[0].key === undefined && children.some((cell) => cell.children.length === 0);

/** Whether it is a row, or a list of rows, with no header. A count is a row of one cell, and is none. */
export function isBareList(list: Tree, isNamed: IsNamed): boolean {
  const { key, children } = list;
  if (children[0]?.key !== undefined) return false;
  const row =
    children.slice(0, ROWS_TO_TELL).find(isRow) ?? (/^(?:row)?$/.test(key ?? "") && isRow(list) ? list : undefined);
  return (
    row !== undefined &&
    isData(
      row.children.map(({ string }) => string),
      isNamed,
    )
  );
}

/** Which children of a wrapper may be a query's rows. A list in a record is a cell, and so is none. */
export function mayHoldRows({ children }: Tree): (child: Tree) => boolean {
  if (children[0]?.key === undefined)
    return (child) => child.children.some(({ key, string }) => key === "rows" || (key === "type" && string === "text"));
  const hasHeader = headerAmong(children, () => true) !== undefined;
  return ({ key = "" }) => !hasHeader && ROWS_KEY.test(key);
}

const holdsBareList = (tree: Tree, isNamed: IsNamed, depth = MOST_WRAPPERS): boolean =>
  isBareList(tree, isNamed) ||
  (depth > 0 && tree.children.filter(mayHoldRows(tree)).some((child) => holdsBareList(child, isNamed, depth - 1)));

function cellsOf(line: string, isFirst: boolean): string[] {
  if (KEYED.test(line) || STATUS.test(line) || RULER.test(line)) return [];
  if (/[|│\t]/.test(line)) return line.split(/[|│\t]/).map((cell) => cell.trim());
  // A message has a space after its commas.
  const delimiter = COUNT.test(line) ? undefined : /^[^,;]*([,;])\S|^\d+(,) .*, /.exec(line)?.slice(1).find(Boolean);
  if (delimiter) return readRow(line, 0, delimiter).cells.map((cell) => textOf(line, cell));
  return isFirst ? line.trim().split(/ {2,}/) : [];
}

/** Whether the first row of a text is plainly data, and not a header. */
export function startsWithBareRow(text: string, isNamed: IsNamed): boolean {
  for (let [start, count] = [0, 0]; start < text.length && count < LINES_TO_TELL; count++) {
    const { end } = lineAt(text, start);
    const line = text.slice(start, Math.min(end, start + LINE_LIMIT_CHARS));
    if (NO_ROWS.test(line)) return false;
    const lead = BEFORE_BRACKET.exec(line)?.[0];
    // Words in brackets are a remark: `(2 rows, 3 ms)`.
    const isRemark =
      lead !== undefined && /^[[(][^"'[({]*[a-z]{2} ?[^"'[({]*$/.test(line.slice(lead.length, lead.length + 200));
    if (lead !== undefined && !isRemark) {
      const literal = new Literal(text, "brackets", start + lead.length, text.length).itemAfter();
      if (literal?.children.length) return holdsBareList(literal, isNamed);
    }
    const cells = lead === undefined ? cellsOf(line, count === 0).filter(Boolean) : [];
    if (cells.length > 1) return isData(cells, isNamed);
    start = end + 1;
  }
  return false;
}
