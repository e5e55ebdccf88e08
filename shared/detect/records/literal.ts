import type { Span } from "../../base/text.ts";
import type { Tree } from "./arrangements.ts";

const STRING = /"(?:[^"\\\n]|\\.){0,4096}"|'(?:[^'\\\n]|\\.|''(?![,)\]}])){0,4096}'|`[^`\n]{0,200}`/y;
const BARE = /[^\s,:=()[\]{}"'`]+(?:(?<=\d):\d[\d:.]*)?|./y;
/** `datetime.date(1985, 3, 14)` is one value. */
const DATE_ARGUMENTS = /\(\d{4}, ?\d\d?, ?\d\d?(?=[,)])/y;
const PLAIN_STRING_CHARS = 200;
const NO_CHILDREN: readonly Literal[] = [];

function endOf(token: RegExp, text: string, at: number): number {
  token.lastIndex = at;
  return token.test(text) ? token.lastIndex : at;
}

const [QUOTE, OPENER, CLOSER] = [1, 2, 3];
const MARKS = new Uint8Array(128);
for (const [mark, chars] of ["", "\"'`", "([{", ")]}"].entries())
  for (const char of chars) MARKS[char.charCodeAt(0)] = mark;
const markOf = (unit: number): number => (unit < 128 ? MARKS[unit] : 0);
const [LINE_FEED, SPACE, DOUBLE_QUOTE, COMMA, COLON, EQUALS, BACKSLASH] = Array.from('\n ",:=\\', (char) =>
  char.charCodeAt(0),
);

/** Where the string that opens at `open` ends, or `open`. Most are short and plain, and need no expression. */
function stringEnd(text: string, open: number): number {
  const limit = text.charCodeAt(open) === DOUBLE_QUOTE ? Math.min(text.length, open + PLAIN_STRING_CHARS) : open;
  for (let at = open + 1; at < limit; at++) {
    const unit = text.charCodeAt(at);
    if (unit === DOUBLE_QUOTE) return at + 1;
    if (unit === BACKSLASH || unit === LINE_FEED) break;
  }
  return endOf(STRING, text, open);
}

/** Where the bracket at `open` is closed, or `limit` if the text is cut short. */
export function closerOf(text: string, open: number, limit: number): number {
  let depth = 0;
  for (let at = open; at < limit; at++) {
    const mark = markOf(text.charCodeAt(at));
    if (mark === QUOTE) at = Math.max(at, stringEnd(text, at) - 1);
    else if (mark === OPENER) depth++;
    else if (mark === CLOSER && --depth === 0) return at;
  }
  return limit;
}

/**
 * A value in the notation that JSON, Python, JavaScript, Ruby, PHP, HCL and SQL share: quotes, brackets, commas, and
 * keys before `:`, `=` or `=>`. A parser of any one of them would refuse the others, and the fragments that tools print.
 * The span lies inside its quotes or brackets.
 */
export class Literal implements Tree, Span {
  key: string | undefined = undefined;
  readonly form: "string" | "bare" | "brackets";
  readonly start: number;
  readonly end: number;
  readonly #text: string;
  #children: readonly Literal[] | undefined;
  /** Where reading goes on after it. */
  #next: number;

  constructor(text: string, form: Literal["form"], start: number, end: number, next = end) {
    this.#text = text;
    this.#next = next;
    this.form = form;
    this.start = start;
    this.end = end;
  }

  get string(): string | undefined {
    return this.form === "string" ? this.#text.slice(this.start, this.end) : undefined;
  }

  get children(): readonly Literal[] {
    if (this.form !== "brackets") return NO_CHILDREN;
    if (this.#children) return this.#children;
    const children: Literal[] = [];
    for (let item = this.itemAfter(); item; item = this.itemAfter(item)) children.push(item);
    this.#children = children;
    return children;
  }

  /** At most this many of its first items. */
  firstItems(count: number): readonly Literal[] {
    if (this.#children) return this.#children.slice(0, count);
    const items: Literal[] = [];
    for (let item = this.itemAfter(); item && items.length < count; item = this.itemAfter(item)) items.push(item);
    return items;
  }

  *items(): Generator<Literal> {
    for (let item = this.itemAfter(); item; item = this.itemAfter(item)) yield item;
  }

  /** Of an item's tokens, the last string or bracket counts: `N'Ada'`, `Row(…)`, `'1990-04-05'::date`. */
  itemAfter(previous?: Literal): Literal | undefined {
    const text = this.#text;
    let key: string | undefined;
    let value: Literal | undefined;
    for (let at = previous ? previous.#next : this.start; at <= this.end; ) {
      const unit = at < this.end ? text.charCodeAt(at) : COMMA;
      if (value && (unit === COMMA || unit === LINE_FEED)) {
        value.key = key;
        value.#next = at + 1;
        return value;
      }
      if (unit === COMMA) key = undefined;
      if (unit === COMMA || unit <= SPACE || markOf(unit) === CLOSER) at++;
      else if (unit === COLON && text[at + 1] === ":") at += 2;
      else if (unit === COLON || unit === EQUALS) {
        if (value && value.form !== "brackets") key = text.slice(value.start, value.end);
        value = undefined;
        at += text[at + 1] === ">" ? 2 : 1;
      } else {
        const token = this.#token(at, markOf(unit));
        if (token.form !== "bare" || !value || value.form === "bare") value = token;
        at = Math.min(token.#next, this.end);
      }
    }
    return undefined;
  }

  #token(at: number, mark: number): Literal {
    const text = this.#text;
    if (mark === OPENER) {
      const close = closerOf(text, at, this.end);
      const date = text[at] === "(" ? endOf(DATE_ARGUMENTS, text, at) : at;
      return new Literal(text, date > at ? "string" : "brackets", at + 1, date > at ? date : close, close + 1);
    }
    const quoted = mark === QUOTE ? stringEnd(text, at) : at;
    if (quoted > at) return new Literal(text, "string", at + 1, quoted - 1, quoted);
    return new Literal(text, "bare", at, Math.max(at + 1, endOf(BARE, text, at)));
  }
}

/** A string or a number. Any other bare word is a variable. */
export const isData = (text: string, { form, start }: Literal): boolean =>
  form === "string" || (form === "bare" && /[\d+-]/.test(text[start]));
