import type { Span } from "../../base/text.ts";
import type { Tree } from "./arrangements.ts";

const STRING = /"(?:[^"\\\n]|\\.){0,4096}"|'(?:[^'\\\n]|\\.|''(?![,)\]}])){0,4096}'|`[^`\n]{0,200}`/y;
const BARE = /[^\s,:=()[\]{}"'`]+(?:(?<=\d):\d[\d:.]*)?|./y;
/** `datetime.date(1985, 3, 14)` is one value. */
const DATE_ARGUMENTS = /\(\d{4}, ?\d\d?, ?\d\d?(?=[,)])/y;
const OPENERS = "([{";
const CLOSERS = ")]}";
const NO_CHILDREN: readonly Literal[] = [];

function endOf(token: RegExp, text: string, at: number): number {
  token.lastIndex = at;
  return token.test(text) ? token.lastIndex : at;
}

const isQuote = (char: string): boolean => char === '"' || char === "'" || char === "`";

/** Where the bracket at `open` is closed, or `limit` if the text is cut short. */
export function closerOf(text: string, open: number, limit: number): number {
  let depth = 0;
  for (let at = open; at < limit; at++) {
    const char = text[at];
    if (isQuote(char)) at = Math.max(at, endOf(STRING, text, at) - 1);
    else if (char === "(" || char === "[" || char === "{") depth++;
    else if ((char === ")" || char === "]" || char === "}") && --depth === 0) return at;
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

  constructor(text: string, form: Literal["form"], start: number, end: number) {
    this.#text = text;
    this.form = form;
    this.start = start;
    this.end = end;
  }

  get string(): string | undefined {
    return this.form === "string" ? this.#text.slice(this.start, this.end) : undefined;
  }

  get children(): readonly Literal[] {
    this.#children ??= this.form === "brackets" ? [...this.items()] : NO_CHILDREN;
    return this.#children;
  }

  /** Of an item's tokens, the last string or bracket counts: `N'Ada'`, `Row(…)`, `'1990-04-05'::date`. */
  *items(): Generator<Literal> {
    const text = this.#text;
    let key: string | undefined;
    let value: Literal | undefined;
    for (let at = this.start; at <= this.end; ) {
      const char = at < this.end ? text[at] : ",";
      if (char === "," || (char === "\n" && value)) {
        if (value) yield Object.assign(value, { key });
        key = value = undefined;
        at++;
      } else if (char <= " " || CLOSERS.includes(char)) at++;
      else if (char === ":" && text[at + 1] === ":") at += 2;
      else if (char === ":" || char === "=") {
        if (value && value.form !== "brackets") key = text.slice(value.start, value.end);
        value = undefined;
        at += text[at + 1] === ">" ? 2 : 1;
      } else {
        const [token, end] = this.#token(at);
        if (token.form !== "bare" || !value || value.form === "bare") value = token;
        at = Math.min(end, this.end);
      }
    }
  }

  #token(at: number): [Literal, end: number] {
    const text = this.#text;
    if (OPENERS.includes(text[at])) {
      const close = closerOf(text, at, this.end);
      const date = endOf(DATE_ARGUMENTS, text, at);
      return [new Literal(text, date > at ? "string" : "brackets", at + 1, date > at ? date : close), close + 1];
    }
    const quoted = isQuote(text[at]) ? endOf(STRING, text, at) : at;
    if (quoted > at) return [new Literal(text, "string", at + 1, quoted - 1), quoted];
    const end = Math.max(at + 1, endOf(BARE, text, at));
    return [new Literal(text, "bare", at, end), end];
  }
}

/** A string or a number. Any other bare word is a variable. */
export const isData = (text: string, { form, start }: Literal): boolean =>
  form === "string" || (form === "bare" && /[\d+-]/.test(text[start]));
