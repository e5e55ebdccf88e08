import { unitAt } from "../../base/text.ts";
import { credentialName } from "../secrets/fields.ts";
import { endingOf, endsLabel } from "./endings.ts";
import { canEndKey, keyKind } from "./keys.ts";
import { mayEndKey } from "./last-words.ts";

export const LABEL_LIMIT_CHARS = 40;
export const KEY_LIMIT_CHARS = 80;
const REMARK_LIMIT_CHARS = 16;
/** What may stand between a label's last word and its separator: `"name" :`, `**Name**:`, `Tel. #:`, `address1=`. */
const TRAILING = Uint8Array.from({ length: 128 }, (_, unit) =>
  Number(/[ "'*\\.#\]_\d]/.test(String.fromCharCode(unit))),
);
const TRAILING_LIMIT_CHARS = 5;

/** Beyond Latin-1, both cases count as lower: keys in those alphabets have no humps to tell apart. */
export const isLower = (unit: number): boolean => (unit >= 0x61 && unit <= 0x7a) || (unit >= 0xdf && unit <= 0x45f);
const isUpper = (unit: number): boolean => (unit >= 0x41 && unit <= 0x5a) || (unit >= 0xc0 && unit <= 0xde);
/** Kana, Han and Hangul. */
const isUnspaced = (unit: number): boolean => unit >= 0x3041 && unit <= 0xd7a3;
const isLetter = (unit: number): boolean => isLower(unit) || isUpper(unit) || isUnspaced(unit);
const isDigit = (unit: number): boolean => unit >= 0x30 && unit <= 0x39;
const isTrailing = (unit: number): boolean => unit < 128 && TRAILING[unit] === 1;
/** One read outside a text makes the engine give up its fast way of reading there, for good. */
const unitBefore = (text: string, at: number): number => (at > 0 ? unitAt(text, at - 1) : 0);
/** A space of either width, `_`, `-` or `'`. */
const joinsWords = (unit: number): boolean =>
  unit === 0x20 || unit === 0x5f || unit === 0x2d || unit === 0x27 || unit === 0x3000;

/** Skips a remark after a label: `Phone (home)`, `电话（手机）`. */
function beforeRemark(text: string, end: number): number {
  for (let at = end - 2; at > 0 && end - at < REMARK_LIMIT_CHARS; at--) {
    if (text[at] === "（") return at;
    if (text[at] === "(") return text[at - 1] === " " ? at - 1 : end;
  }
  return end;
}

/** Where the label before a separator ends, if its last word is one that a known key can end in. */
export function labelEnd(text: string, separator: number): number | undefined {
  let end = separator;
  while (separator - end < TRAILING_LIMIT_CHARS && isTrailing(unitBefore(text, end))) end--;
  const closer = unitBefore(text, end);
  if (closer === 0x29 || closer === 0xff09) end = beforeRemark(text, end);
  if (isUnspaced(unitBefore(text, end))) return canEndKey(text[end - 1]) ? end : undefined;
  let start = end;
  while (isLower(unitBefore(text, start))) start--;
  if (start === end) while (isUpper(unitBefore(text, start))) start--;
  else if (isUpper(unitBefore(text, start))) start--;
  if (end - start < 2 || !endsLabel(endingOf(text, start, end))) return undefined;
  if (!mayEndKey(text, start, end)) return undefined;
  return end < text.length && isDigit(text.charCodeAt(end)) ? end + 1 : end;
}

export function labelStart(text: string, end: number): number {
  let start = end - 1;
  while (end - start < LABEL_LIMIT_CHARS) {
    const unit = unitBefore(text, start);
    if (!isLetter(unit) && !(joinsWords(unit) && isLetter(unitBefore(text, start - 1)))) break;
    start--;
  }
  // The n of an escaped line break is no part of the label after it.
  return text[start - 1] === "\\" ? start + 1 : start;
}

const OTHER_SECRET = /^(?:set-)?cookie$|(?:^|[ _-])pin(?:[ _-]?(?:code|number))?$/i;

export const namesSecret = (key: string): boolean => credentialName(key) !== undefined || OTHER_SECRET.test(key);

/** Whether this is a name for something personal or secret. Most text is ruled out by its last word. */
export const isLabel = (text: string): boolean =>
  text.length <= KEY_LIMIT_CHARS &&
  ((labelEnd(text, text.length) !== undefined && keyKind(text) !== undefined) || namesSecret(text));

/** The text as a label, less the colon or star after it. A sentence that ends in one is none. */
export function asLabel(written: string): string | undefined {
  const label = written.length > KEY_LIMIT_CHARS ? "" : written.replace(/\s*[:：*]+\s*\*?$/, "").trim();
  return isLabel(label) && !/(?: \S+){4}|[:=]|^\d+ /.test(label.replace(/^[\w.]+:(?=\w)/, "")) ? label : undefined;
}
