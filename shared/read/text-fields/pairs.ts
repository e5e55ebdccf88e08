import type { Span } from "../../base/text.ts";
import { isAt, lineAt } from "../../detect/records/field.ts";
import { closerOf } from "../../detect/records/literal.ts";
import { complaintLength } from "./messages.ts";
import type { Take } from "./names.ts";

const SEPARATOR = /^(\\*["'`\]]|\*\*)?[ \t]*(=>|=(?!=)|:(?!:|\/\/)|：)(?:\*\*(?= ))?[ \t]*/;
/** Indentation, a bullet or a number, and what may stress or quote a key. */
const STARTS_LINE = /^([\s>]*(?:(?:[-*+•]|\d+[.)]) +)?)(?:\*\*|["'`[])?$|\\n *(?:- )?$/;
/** A key in the middle of a line follows a mark, or another key. After a mere word it is prose: `Release notes: …`. */
const IN_RECORD = /[[{(,;|\t"'`*] ?$|[:=].* $/;
/** Up to the quote or bracket that opens a value: `'`, `b"`, `\"`, `Decimal(`, `[`. */
const OPENING = /[a-zA-Z]{0,2}(\\*)("""|'''|["'])|[\w.]{0,40}[[({]/y;
const NEXT_LINE = /\r?\n\s{0,200}(?=["'[{])/y;
const BLOCK_SIGN = /[|>][+-]?\r?(?=\n)/y;
/** The next key, or the end of the record, ends a value that has no quotes. */
const BARE_END = /[\r\n]|(?:[,;&|] ?|[ \t])["']?[\w.-]{1,40}["']? ?(?:=|: )|[)\]}]+(?:, ?\w*[[({]|,?\s*$)/gm;
const ONE_TOKEN = /(?:-?\d[\d.e+-]*|null|None|nil|true|false)(?= ?[,)\]}])/iy;
/** A string or a number, and the colon or equals sign that would make it a key. */
const LEAF =
  /(?:"((?:[^"\\]|\\.)*)"?|'((?:[^'\\]|\\.)*)'?|([^\s,:=()[\]{}"'][^,:=()[\]{}"'\n]*))(\s*(?:[:=]>?|\())?/dgs;

/** Where a string ends, which in a result that was cut short is where the text does. `slashes` escape its own quotes. */
function stringEnd(text: string, from: number, quote: string, slashes: number): number {
  for (let at = text.indexOf(quote, from); at >= 0; at = text.indexOf(quote, at + 1)) {
    let before = 0;
    while (at - before > from && text[at - before - 1] === "\\") before++;
    if (before % (2 * slashes + 2) !== slashes) continue;
    // SQL and YAML double a quote, and a careless writer leaves an apostrophe as it is.
    if (quote.length === 1 && text[at + 1] === quote) at++;
    else if (!/\p{L}/u.test(text.charAt(at + quote.length))) return at - slashes;
  }
  return text.length;
}

function takeLeaves(text: string, { start, end }: Span, take: Take): void {
  for (const { indices = [], 4: makesKey } of text.slice(start, end).matchAll(LEAF)) {
    const [from, to] = (indices[1] ?? indices[2] ?? indices[3]) as number[];
    if (!makesKey || indices[3]) take({ start: start + from, end: start + to });
  }
}

/** The rest of a line, and the lines that are indented under it or list its items. */
function takeBlock(text: string, from: number, indent: number, take: Take): number {
  let { end } = lineAt(text, from);
  const isEmpty = text.slice(from, end).trim() === "";
  if (!isAt(BLOCK_SIGN, text, from)) take({ start: from, end });
  for (let start = end + 1; start < text.length; ) {
    const line = lineAt(text, start);
    const written = text.slice(start, line.end);
    const depth = written.search(/\S/);
    const isUnder = depth > indent || (isEmpty && start === end + 1 && depth === indent && !/^\s*\w+:/.test(written));
    if (depth >= 0 && !isUnder) break;
    if (depth >= 0) take({ start: start + depth + (written.startsWith("- ", depth) ? 2 : 0), end: line.end });
    if (depth >= 0) end = line.end;
    start = line.end + 1;
  }
  return end;
}

function takeWrapped(text: string, from: number, take: Take): number | undefined {
  OPENING.lastIndex = isAt(NEXT_LINE, text, from) ? NEXT_LINE.lastIndex : from;
  const [opening, slashes, quote] = OPENING.exec(text) ?? [];
  if (opening === undefined) return undefined;
  const start = OPENING.lastIndex;
  const end = quote ? stringEnd(text, start, quote, slashes.length) : closerOf(text, start - 1, text.length);
  if (quote) take({ start, end });
  else takeLeaves(text, { start, end }, take);
  return Math.min(text.length, end + (quote ? slashes.length + quote.length : 1));
}

const ENDS_VALUE = /[ \t]*(?:$|[,;)\]}/>]|[\w.:-]{1,40}=)/my;
/** Python's `pprint` writes a long string as several. */
const NEXT_PIECE = /\r?\n +(?=(['"])(?!\w+\1:))/y;

/** A long cursor may have pushed the question mark out of sight. */
const IN_LINK = /(?:\?|(?:\?[^\s"'<>?]*|^\S{180,})&(?:amp;)?)(?:\w+\[)?$/;
const PARAMETER = /[^\s&#"'<>]*/y;
/** These say whether to send a field, or how to sort by it. */
const SWITCH = /^(?:true|false|yes|no|on|off|[01]|-1|asc|desc|all|full|include|exclude|only)[).,;]*$/i;

function takeParameter(text: string, start: number, take: Take): number {
  PARAMETER.lastIndex = start;
  const [value] = PARAMETER.exec(text) as RegExpExecArray;
  if (!SWITCH.test(value)) take({ start, end: start + value.length });
  return start + value.length;
}

function bareEnd(text: string, start: number): number {
  BARE_END.lastIndex = start;
  return BARE_END.exec(text)?.index ?? text.length;
}

/** Takes the value after a key, in JSON, YAML, a language's literal or a log line. Returns where it ends, if the name is a key. */
export function readPair(
  text: string,
  name: Span,
  [before, after]: string[],
  take: Take,
  isMessage: boolean,
): number | undefined {
  const [written, closing, separator] = SEPARATOR.exec(after) ?? [];
  if (written === undefined) return undefined;
  const lead = STARTS_LINE.exec(before);
  if (!lead && separator === ":" && !IN_RECORD.test(before)) return undefined;
  const from = name.end + written.length;
  if (separator === "=" && IN_LINK.test(before) && /^\]?=[^\s"']/.test(after)) return takeParameter(text, from, take);
  let end = takeWrapped(text, from, take);
  while (end !== undefined && isAt(NEXT_PIECE, text, end)) end = takeWrapped(text, NEXT_PIECE.lastIndex, take);
  // Words may go on after a quotation or a bracket: `notes: "Bob" has the key`.
  if (end !== undefined && isAt(ENDS_VALUE, text, end)) return end;
  if (end === undefined && closing && isAt(ONE_TOKEN, text, from)) {
    take({ start: from, end: ONE_TOKEN.lastIndex });
    return ONE_TOKEN.lastIndex;
  }
  const said = end === undefined && separator === ":" ? text.slice(from, bareEnd(text, from)) : "";
  const complaint = complaintLength(said, before, isMessage);
  if (complaint > 0 && complaint === said.length && text[from + complaint] !== "\n") return from + complaint;
  const start = end ?? from + complaint;
  const isLine = lead && (separator !== "=" || written.includes(" "));
  if (isLine) return takeBlock(text, start, lead[1]?.length ?? 0, take);
  end = bareEnd(text, start);
  take({ start, end });
  return end;
}
