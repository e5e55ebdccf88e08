import type { Span } from "../../base/text.ts";
import { wordSet } from "../context/key-words.ts";
import { keyKind } from "../context/keys.ts";
import { isAt, type Report, textOf } from "./field.ts";
import { roleOf } from "./key-roles.ts";
import { labelBefore } from "./label-lines.ts";

/*
 * Every language and debugger has its own way from a label to its value: `ssn <- "…"`, `ssn: (string) (len=9) "…"`,
 * `fill("ssn", "…")`. None is parsed here. The value is the first thing after the label that is not syntax, and it
 * counts only if it looks like what the label says.
 */

const SYNTAX_WORDS = wordSet(`
  string str chr char character text varchar nvarchar unicode utf variant value val v a answer is len length size
  reg_sz some optional data content int integer long number num date`);
/** Other layouts read these, and a label that runs on into a longer name or a path of modules is none. */
const NOT_FOR_HERE =
  /-[a-z]|::\w{1,40}\(|(?<=::\w{1,40})::|["']? ?(?:=>|[:=]) ?(?:["']|[a-z_]+[,;)]|$)|["']?[,;)]+ *$/my;
/** A value that could tell starts with a capital or a name's particle, or has a digit or a symbol. */
const MAY_TELL = /^(?:[a-z]{2,3} ){0,2}[A-Z\u00c0-\u042f]|[\d!#%@^]/;
const OPERATOR = `(?:, ?["'](?:[=!]=?|eq|i?like|in)["'])?`;
/** Up to a quote, or to a bracket that a log puts around a value. PHP's serialised strings come after their length. */
const TO_QUOTE = new RegExp(
  String.raw`(?:\]?["'])?${OPERATOR}(?:;(?=s:\d))?([^"'\n;]{0,56}?|[^\w"'\n;]{0,4}\n[^"'\n;]{0,96}?)(?:(?<![A-Za-z]{2})(?=["'])|(?<=[a-z:] )(?=[[<](?!["'<[]|- |\w+=)))`,
  "y",
);
const QUOTED =
  /"((?:[^"\\\n]|\\.){1,160})"|'((?:[^'\\\n]|\\.|''){1,160})'|\[(?![A-Z][A-Z\d_\\]*(?:_\w{8})?\])[^\n]{1,160}?\](?=[\s,;.]|$)|<[^\n]{1,160}?>(?=[\s,;.]|$)/y;
/** The end of the label's field, a condition, a comment or a sentence. */
const LEAVES_FIELD = /.{3},|\b(?:null|nil|None|if|else|or|and)\b|&&|\|\||\/\/|\\|[?+#%]|(?:\b[A-Za-z]+ ){3}/;
/** What follows is a bound or an index, and nobody's value: `dob > '1990-01-01'`, `token['x5t#S256']`. */
const BOUND_OR_INDEX = / [<>]=? (?:\w+ )?$|^[<>]=$|^\[$/;
/** A heading or a caption only repeats its field's name. */
const CAPTION_END = /<\/(?:th|label)>/y;
const LAST_KEY = /(?<!As )\b([A-Za-z]\w*) ?[:=] ?$/;
const NEXT_IN_LIST = /, ?(?=["'])| {2,200}(?=\S)/y;
/** A mark, a length in brackets, other pairs before `value=`, or a word. */
const PIECE = /(?:, \w+=[\w.]+){1,4}(?=, value=)|\s+|[^\p{L}\d\s]|(?<=[$([.:=])\d{1,3}(?=[)\]:\r\n]| =)|([\p{L}\w]+)/uy;
const PARTS_FROM_VALUE = /[:=>|–—→({[\n\t]| - | {2}|\.{3}/;
/** A plain pair, which others read, or what leads into a string, a call, a default, a pattern or the next field. */
const NOT_BEFORE_VALUE = /^["']?(?: ?: ?|=)$|["'^]\[?$|:-|\\|(?:^|[(=\\] ?)\(|[;,](?! value=| \w+=)/;
/** In a list of keys and values, the longest key leaves one space before its value. */
const AFTER_LONE_KEY = /(?<=^[A-Za-z]{1,20}(?:_[A-Za-z]{1,20}){1,3})/my;
const BARE = /(?:(?! {2}| \| |<\/|, \w{1,40} ?[:=]| [})\]])[^\r\n\t]){1,160}/y;
const CLOSERS: Record<string, RegExp> = {
  "(": /\)(?=[\s,;]|\)*$)/,
  "[": /\](?=[\s,;]|\]*$)/,
  "{": /\}(?=[\s,;]|\}*$)/,
};
const END_OF_VALUE = /[,;. ]{0,3}$/;
/** The inside of one of Weir's own placeholders. */
const MARKER = /^[A-Z][\w\\]*_[\w\\]+\]|^[A-Z]+\]/;
/** What may stand before a label whose bare value is on a later line: `###`, `Q:`. */
const LEAD = /^\W*(?:\w\W+)?$/;
const GAP_CHARS = 80;

export const isSyntax = (word: string): boolean => SYNTAX_WORDS.has(word.toLowerCase());

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function quotedAt(text: string, at: number): Span | undefined {
  const quoted = matchAt(QUOTED, text, at);
  return quoted ? { start: at + 1, end: at + quoted[0].length - 1 } : undefined;
}

function bareAt(text: string, start: number): Span | undefined {
  const written = matchAt(BARE, text, start)?.[0];
  if (written === undefined) return undefined;
  const length = (CLOSERS[text[start - 1]] ?? END_OF_VALUE).exec(written)?.index;
  return length === undefined || MARKER.test(written) ? undefined : { start, end: start + length };
}

/** The first string after a label, unless it belongs to something else. */
function quotedAfter(text: string, from: number): Span | undefined {
  const [whole, gap] = matchAt(TO_QUOTE, text, from) ?? [];
  if (whole === undefined || !gap || BOUND_OR_INDEX.test(gap)) return undefined;
  const key = LAST_KEY.exec(gap)?.[1];
  const isValueKey = roleOf(key) === "value" || roleOf(key) === "wrapper";
  if (!isValueKey) {
    if (LEAVES_FIELD.test(gap) || !isSyntax(key ?? "value")) return undefined;
    if (gap.includes("\n") && !(gap.match(/[A-Za-z]+/g) ?? []).every(isSyntax)) return undefined;
  }
  return quotedAt(text, from + whole.length);
}

/** What follows a label's marks and types. */
function bareAfter(text: string, from: number): Span | undefined {
  let at = from;
  for (let piece = matchAt(PIECE, text, at); piece && at - from < GAP_CHARS; piece = matchAt(PIECE, text, at)) {
    if (piece[1] !== undefined && (!isSyntax(piece[1]) || /[\w@#$%^&*!?~+-]/.test(text.charAt(PIECE.lastIndex)))) break;
    at = PIECE.lastIndex;
  }
  const gap = text.slice(from, at);
  const isListed = gap === " " && isAt(AFTER_LONE_KEY, text, from);
  if (!(isListed || PARTS_FROM_VALUE.test(gap)) || NOT_BEFORE_VALUE.test(gap)) return undefined;
  // A phone's plus or a password's first symbols are part of the value.
  return bareAt(text, at - (/(?<=\s)[!#$%&*+@^_~?-]+$/.exec(gap)?.[0].length ?? 0));
}

function readValues(text: string, first: Span, field: string, report: Report): void {
  const label = { field, unsure: true };
  for (let value: Span | undefined = first; value && report(value, label); ) {
    const isQuoted: boolean = /["']/.test(text.charAt(value.end));
    if (!isAt(NEXT_IN_LIST, text, value.end + Number(isQuoted))) return;
    value = (isQuoted ? quotedAt : bareAt)(text, NEXT_IN_LIST.lastIndex);
  }
}

/** The value of the label that may end at `end`, in any syntax. Values are rarer than labels, so they are looked for first. */
export function readNearest(text: string, line: Span, end: number, report: Report): void {
  if (isAt(NOT_FOR_HERE, text, end)) return;
  const value = quotedAfter(text, end) ?? bareAfter(text, end);
  const label = value && MAY_TELL.test(textOf(text, value)) ? labelBefore(text, end) : undefined;
  if (!value || !label || isAt(CAPTION_END, text, value.end)) return;
  const field = textOf(text, label);
  // A lone `Contact` or `Author` is more often an item of a menu.
  const isAlone =
    label.start - line.start < GAP_CHARS && LEAD.test(text.slice(line.start, label.start)) && keyKind(field) !== "role";
  if (isAlone || value.start < line.end || /["']/.test(text[value.start - 1])) readValues(text, value, field, report);
}
