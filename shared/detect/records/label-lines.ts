import type { Span } from "../../base/text.ts";
import {
  endingOf,
  endsLabel,
  FIRST_UNSPACED,
  letterCode,
  SHORT_ENDING_MASK,
  SHORT_ENDINGS,
} from "../context/endings.ts";
import { ROLES } from "../context/key-words.ts";
import { LAST_WORDS } from "../context/keys.ts";
import { isLabel, labelEnd, labelStart } from "../context/labels.ts";
import { lazily } from "../languages/phrases.ts";
import { KEY_QUALIFIERS } from "../secrets/fields.ts";
import { isAt, type LabelLine } from "./field.ts";

const [SPACE, UNDERSCORE] = [32, 95];
/** These are written onto any word: `accesskey`, `dbpwd`. */
const [KEY, PWD] = [endingOf("key"), endingOf("pwd")];

const isLabelEnding = (ending: number): boolean =>
  endsLabel(ending) || (ending & SHORT_ENDING_MASK) === KEY || (ending & SHORT_ENDING_MASK) === PWD;

const isLetter = (unit: number): boolean => ((unit | 32) - 97) >>> 0 < 26 || (unit >= 0xc0 && unit < 0x2000);

/** A letter's code in the low five bits, then a bit for lower case and one for upper. 0 for all else. */
const kindOf = (unit: number): number => (isLetter(unit) ? letterCode(unit) | (unit < 97 ? 64 : 32) : 0);
const ASCII_KINDS = Uint8Array.from({ length: 128 }, (_, unit) => kindOf(unit));

/** The offset of the character that follows the next word which ends as a label does, or -1. */
function nextEnding(text: string, from: number): number {
  // In a bundle, a module's constants would be loaded at every use.
  const kinds = ASCII_KINDS;
  const shortEndings = SHORT_ENDINGS;
  const firstUnspaced = FIRST_UNSPACED;
  let ending = 0;
  let previous = 0;
  for (let at = from, { length } = text; at < length; at++) {
    const unit = text.charCodeAt(at);
    if (unit >= firstUnspaced && endsLabel(unit)) return at;
    const kind = unit < 128 ? kinds[unit] : kindOf(unit);
    // Bits stand for conditions here, since a branch at every word's end would be mispredicted.
    const endsWord = (kind - 1) >>> 31;
    if ((shortEndings[(ending & 0x7fff) >> 5] >> ending) & endsWord && isLabelEnding(ending)) return at;
    const startsHump = (kind >> 6) & (previous >> 5) & 1;
    ending = (((ending & ((startsHump | endsWord) - 1)) << 5) | (kind & 31)) & 0xfffff;
    previous = kind;
  }
  return isLabelEnding(ending) ? text.length : -1;
}

/** The last word of a secret's name, which may be written onto any other. */
const SECRET_WORD =
  /(?<=(?:pass(?:word|wd|phrase|code)?|pwd?|psk|secret|token|key|authorization|credential|bearer|jwt|cookie|pin)s?)/iy;
/** The key of a value whose label stands beside it. */
const VALUE_WORD = /(?<=(?:value|val|default|answer)s?)/iy;

const endsLastWord = (text: string, at: number): boolean =>
  labelEnd(text, at) !== undefined || isAt(VALUE_WORD, text, at) || isAt(SECRET_WORD, text, at);

/** These say nothing by themselves, and code is full of them. */
const VAGUE = new Set("value values val default answer long".split(" ").map((word) => endingOf(word)));
const [NAME, NAMES] = [endingOf("name"), endingOf("names")];
/** The three letters before `name` or `key`, where together they are a label: `ast` of `last_name`. */
const QUALIFIERS = lazily(() => {
  const names = [...LAST_WORDS].filter((word) => /.name$/.test(word)).map((word) => word.slice(0, -"name".length));
  return new Set([...names, ...ROLES, ...KEY_QUALIFIERS].map((word) => endingOf(word) & SHORT_ENDING_MASK));
});

function isVague(text: string, end: number): boolean {
  let start = end;
  while (start > 0 && end - start < 4 && isLetter(text.charCodeAt(start - 1))) start--;
  const ending = endingOf(text, start, end);
  const length = ending === NAME ? 4 : ending === NAMES ? 5 : (ending & SHORT_ENDING_MASK) === KEY ? 3 : 0;
  if (length === 0) return VAGUE.has(ending);
  let last = end - length;
  if (last > 0 && !isLetter(text.charCodeAt(last - 1))) last--;
  let first = last;
  while (first > 0 && last - first < 3 && isLetter(text.charCodeAt(first - 1))) first--;
  return first === last || !QUALIFIERS().has(endingOf(text, first, last));
}

/** The label that ends here. Too many things have a `name`, a `display name` or an `fname`. */
export function labelBefore(text: string, end: number): Span | undefined {
  const start = labelStart(text, end);
  const field = text.slice(start, end);
  return !/^(?:f|.*display ?)?name$/i.test(field) && isLabel(field) ? { start, end } : undefined;
}

const BEFORE_VALUE = /(?<=--[a-z-]{2,40}) | (?:i?like '|eq '|in \('|as string|from |to ["'])/iy;
/** In a header like `Surname Date Of Birth`. */
const BEFORE_HEADING = /(?<=[A-Z_][A-Za-z]{1,12}) [A-Z]/y;

/** `--last-name Varga`, `last_name LIKE 'Varga%'` */
function takesValue(text: string, at: number): boolean {
  return isAt(BEFORE_VALUE, text, at) || (text.charCodeAt(at + 1) < 97 && isAt(BEFORE_HEADING, text, at));
}

/**
 * The lines that may hold a label, going by the last four letters of its words. This one cheap pass spares
 * most texts every layout, and the rest most of their lines.
 */
export function labelLines(text: string): LabelLine[] {
  const lines: LabelLine[] = [];
  let lineStart = 0;
  let lineEnd = -1;
  let line: LabelLine | undefined;
  for (let at = nextEnding(text, 0); at >= 0; at = nextEnding(text, at + 1)) {
    if (at > lineEnd) {
      lineStart = at === 0 ? 0 : text.lastIndexOf("\n", at - 1) + 1;
      lineEnd = (text.indexOf("\n", at) + 1 || text.length + 1) - 1;
      line = undefined;
    }
    const next = at < text.length ? text.charCodeAt(at) : 0;
    // A label is not followed by another word, but for a data frame's header, which starts with a space.
    const goesOn = at + 1 < lineEnd && next === SPACE && isLetter(text.charCodeAt(at + 1));
    if (goesOn && text.charCodeAt(lineStart) !== SPACE && !takesValue(text, at)) continue;
    const isUnspaced = next >= FIRST_UNSPACED && endsLabel(next);
    const isClear = isUnspaced || (next !== UNDERSCORE && !isVague(text, at));
    if ((line && !isClear) || !(isUnspaced || endsLastWord(text, at))) continue;
    if (!line) {
      line = { start: lineStart, end: lineEnd, clearEnds: [] };
      lines.push(line);
    }
    if (isClear) line.clearEnds.push(at + Number(isUnspaced));
  }
  return lines;
}
