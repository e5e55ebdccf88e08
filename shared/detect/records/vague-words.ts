import { unitAt } from "../../base/text.ts";
import { endingOf, SHORT_ENDING_MASK } from "../context/endings.ts";
import { ROLES } from "../context/key-words.ts";
import { LAST_WORDS } from "../context/keys.ts";
import { lazily } from "../languages/phrases.ts";
import { KEY_QUALIFIERS } from "../secrets/fields.ts";
import { isAt } from "./field.ts";
import { isLetter, KEY } from "./label-endings.ts";

/** A `clear` word says what its value is, and a `vague` one needs its neighbours for that. An `idle` one labels nothing. */
export type Clarity = "clear" | "vague" | "idle";

const UNDERSCORE = 95;
const VAGUE = new Set("value values val default defaults answer long".split(" ").map((word) => endingOf(word)));
const [NAME, NAMES, KEYS] = ["name", "names", "keys"].map((word) => endingOf(word));
/** The three letters before `name` or `key`, where together they are a label: `ast` of `last_name`. */
const QUALIFIERS = lazily(() => {
  const names = [...LAST_WORDS].filter((word) => /.name$/.test(word)).map((word) => word.slice(0, -"name".length));
  return new Set([...names, ...ROLES, ...KEY_QUALIFIERS].map((word) => endingOf(word) & SHORT_ENDING_MASK));
});
/** As in `api\_key`. */
const LONGEST_JOINT = 2;

/** A call, a member or the end of a sentence: `getName()`, `value.length`. */
const IN_USE = /\((?!["'])|\.(?:[A-Za-z]|$| [A-Z])/my;
/** An argument, or the end of a statement or of a clause. */
const VALUE_IN_USE = /[)[]|;$|(?<=\w\([^\n]{0,80}|\b(?:the|an?|of) [a-z ]{1,24})(?:,|$)/my;
const AFTER_PLURAL_OR_ESCAPE = /(?<=s|\\[nrt])/iy;

/** The ending of the letters before an offset, up to this many. */
function endingBefore(text: string, end: number, letters: number): number {
  let start = end;
  while (start > 0 && end - start < letters && isLetter(unitAt(text, start - 1))) start--;
  return start < end ? endingOf(text, start, end) : 0;
}

/** Where the word before this offset ends. */
function previousEnd(text: string, start: number): number {
  let end = start;
  while (end > 0 && start - end < LONGEST_JOINT && !isLetter(unitAt(text, end - 1))) end--;
  return end;
}

/** How much the word that ends here can say. Code is full of `name`, `key` and `value`. */
export function clarityAt(text: string, end: number): Clarity {
  const ending = endingBefore(text, end, 4);
  const isName = ending === NAME || ending === NAMES;
  if (!isName && ending !== KEYS && (ending & SHORT_ENDING_MASK) !== KEY) {
    if (!VAGUE.has(ending)) return "clear";
    return isAt(IN_USE, text, end) || isAt(VALUE_IN_USE, text, end) ? "idle" : "vague";
  }
  const start = end - (ending === NAMES ? 5 : ending === NAME || ending === KEYS ? 4 : 3);
  const last = previousEnd(text, start);
  const isQualified = QUALIFIERS().has(endingBefore(text, last, 3));
  if (isQualified) return start - last < LONGEST_JOINT ? "clear" : "vague";
  if (!isName || isAt(IN_USE, text, end)) return "idle";
  // `flagName` and `file_name` are nobody's, as `customers_name` and an escaped line's `\nname` may be.
  const isJoined = last > 0 && (last === start || (last === start - 1 && unitAt(text, last) === UNDERSCORE));
  return isJoined && !isAt(AFTER_PLURAL_OR_ESCAPE, text, last) ? "idle" : "vague";
}
