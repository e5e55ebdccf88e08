import { type Span, unitAt } from "../../base/text.ts";
import { endsLabel, FIRST_UNSPACED } from "../context/endings.ts";
import { isLabel, labelEnd, labelStart } from "../context/labels.ts";
import { isScrambled } from "../secrets/words.ts";
import { isAt, type LabelLine } from "./field.ts";
import { isLetter, visitLabelEndings } from "./label-endings.ts";
import { holdsOnlyCode } from "./only-code.ts";
import { clarityAt } from "./vague-words.ts";

const [LINE_FEED, SPACE, ZERO, UNDERSCORE] = [10, 32, 48, 95];

/** The last word of a secret's name, which may be written onto any other. */
const SECRET_WORD =
  /(?<=(?:pass(?:[ _-]?(?:word|phrase|code)|wd)?|pwd?|psk|secret|token|key|authorization|credential|bearer|jwt|cookie|pin(?:[ _-]?(?:code|number))?)s?)/iy;
/** The key of a value whose label stands beside it. */
const VALUE_WORD = /(?<=(?:value|val|default|answer)s?)/iy;

const endsLastWord = (text: string, at: number): boolean =>
  labelEnd(text, at) !== undefined || isAt(VALUE_WORD, text, at) || isAt(SECRET_WORD, text, at);

const RUN_BEFORE = /[A-Za-z\d+/]{0,40}$/;
const RUN_AFTER = /^[A-Za-z\d+/]{0,40}/;
const RUN_CHARS = 40;

/** Hashes and base64 spell short labels such as `cc` and `pw` by chance. */
function isInRandomRun(text: string, end: number): boolean {
  const before = RUN_BEFORE.exec(text.slice(Math.max(0, end - RUN_CHARS), end))?.[0] ?? "";
  const run = before + RUN_AFTER.exec(text.slice(end, end + RUN_CHARS))?.[0];
  return /^(?=.*\d)[\da-f]+$/i.test(run) || (run.length >= RUN_CHARS / 2 && isScrambled(run));
}

/** The label that ends here. Too many things have a `name`, a `display name` or an `fname`. */
export function labelBefore(text: string, end: number): Span | undefined {
  const start = labelStart(text, end);
  const field = text.slice(start, end);
  if (/^(?:f|.*display ?)?name$/i.test(field) || !isLabel(field)) return undefined;
  return isInRandomRun(text, end) ? undefined : { start, end };
}

const BEFORE_VALUE =
  /(?<=--[a-z-]{2,40}) | (?:i?like '|eq '|in \('|as string|from |to ["']|(?:field|box|changed)\b|(?:to )?[a-z]{0,24}\d\d)/iy;
/** A column's type in SQL, or one word before a string: `ssn varchar(11)`, `lastName string = "Varga"`. */
const BEFORE_TYPE =
  / (?:n?(?:var)?char|(?:tiny|medium|long|ci)?text|(?:big|small|tiny)?int(?:eger|\d|\b)|date|timestamp|numeric|decimal|number|float|double|real|blob|bytea|uuid|jsonb?|not null|primary key|unique|\w{1,12} (?:= )?["'])/iy;
/** In a header like `Surname Date Of Birth`. */
const BEFORE_HEADING = /(?<=[A-Z_][A-Za-z]{1,12}) [A-Z]/y;
/** `Set last_name to Varga`, `(surname Varga)`, `expected dob to be nil, got "…"` */
const BEFORE_NAME = / (?:to|as) [A-Z]|(?<=surname|st[_-]name|ly[_-]name) [A-Z]|(?: [a-z]{1,12},?){1,4} ["']\w/y;
/** In a header like `id last_name city`. */
const BEFORE_COLUMN = /(?<=^[[(]?[a-z_ -]{0,200}[a-z][_-][a-z]{2,12}) [a-z_ -]{2,200}[\])]?\r?$/my;

/** `--last-name Varga`, `last_name LIKE 'Varga%'` */
function takesValue(text: string, at: number): boolean {
  return (
    isAt(BEFORE_TYPE, text, at) ||
    isAt(BEFORE_VALUE, text, at) ||
    isAt(BEFORE_NAME, text, at) ||
    isAt(unitAt(text, at + 1) < 97 ? BEFORE_HEADING : BEFORE_COLUMN, text, at)
  );
}

/** The row under a data frame's header starts with its index. */
const headsFrame = (text: string, lineEnd: number): boolean =>
  lineEnd + 1 < text.length && unitAt(text, lineEnd + 1) === ZERO;

/** The rest of a longer name, but for the words that may follow a secret's: `key_size`, not `key_prod`. */
const RUNS_ON = /_(?!value|prod|dev|live|test|base|confirm|plain)[a-z]/iy;

/** Whether a word that ends as a label does may be the end of one, by what follows it. */
function mayCloseLabel(text: string, at: number, lineEnd: number): boolean {
  if (at + 1 >= lineEnd) return true;
  const next = unitAt(text, at);
  if (next === UNDERSCORE) return !isAt(RUNS_ON, text, at);
  return next !== SPACE || !isLetter(unitAt(text, at + 1)) || headsFrame(text, lineEnd) || takesValue(text, at);
}

/**
 * The lines that may hold a label, going by the last four letters of its words. This one cheap pass spares
 * most texts every layout, and the rest most of their lines.
 */
export function labelLines(text: string): LabelLine[] {
  const lines: LabelLine[] = [];
  const { length } = text;
  let lineEnd = -1;
  let line: LabelLine | undefined;
  let isOnlyCode = false;
  visitLabelEndings(text, (at) => {
    if (at > lineEnd) {
      lineEnd = (text.indexOf("\n", at) + 1 || length + 1) - 1;
      line = undefined;
      isOnlyCode = false;
    }
    if (isOnlyCode || !mayCloseLabel(text, at, lineEnd)) return;
    const next = at < length ? unitAt(text, at) : 0;
    const isUnspaced = next >= FIRST_UNSPACED && endsLabel(next);
    const clarity = isUnspaced ? "clear" : clarityAt(text, at);
    const isClear = clarity === "clear" && next !== UNDERSCORE;
    if (clarity === "idle" || (line && !isClear)) return;
    if (!isUnspaced && !endsLastWord(text, at)) return;
    if (!line) {
      let start = at;
      while (start > 0 && unitAt(text, start - 1) !== LINE_FEED) start--;
      isOnlyCode = holdsOnlyCode(text.slice(start, lineEnd));
      if (isOnlyCode) return;
      line = { start, end: lineEnd, clearEnds: [] };
      lines.push(line);
    }
    if (isClear) line.clearEnds.push(at + Number(isUnspaced));
  });
  return lines;
}
