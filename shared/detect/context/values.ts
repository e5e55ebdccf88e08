import type { Span } from "../../base/text.ts";
import { createUnmasker } from "../disguises/unmasker.ts";
import { isHandle } from "../identifiers/accounts.ts";
import {
  hasDigits,
  isAccountNumber,
  isBirthDate,
  isDeviceId,
  isDocumentNumber,
  isPlate,
} from "../identifiers/numbers.ts";
import { isLabelledPhone } from "../identifiers/phones.ts";
import { fold } from "../languages/fold.ts";
import { monthIn } from "../languages/months.ts";
import { streetWord } from "../languages/phrases.ts";
import { isStatedPassword } from "../secrets/values.ts";
import type { Finding } from "../types.ts";
import { isFullName, isName, isPlainWording } from "./names.ts";

const VALUE_LIMIT_CHARS = 240;

/** Weir's placeholders, masks and redactions, also escaped or in another case, and its partly hidden values. */
const MARKER = /\[[A-Za-z][\w\\]*\]|\*{3}/;
const CODE = /[{}<>=$@\\]|:\/\/|\w\(/;
/** What a declaration has after `user_id:`. */
const TYPE = /^(?:[iuf]|u?int|float)(?:8|16|32|64|128|size)(?:_t)?$|^[a-z_]+_t$|^(?:Str|Any|Optional)[A-Z][A-Za-z]+$/;
const DIGITS_AND_MARKS = /^\+?[\d ().-]+$/;
const DOCUMENT = /^[A-Za-z\d]+(?:[ ./-][A-Za-z\d]+)*(?:\([\dA]\))?$/;
/** A spreadsheet's count of days, from 1927 to 2036. */
const SERIAL_DATE = /^[1-4]\d{4}$/;
const DATE =
  /^(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4}(?:[T ][\d:.+Z-]+)?|(?:19|20)\d{6}|\d{4}, ?\d\d?, ?\d\d?|(?:\d{2,4}|\p{L}{2}\d\d?)[年년] ?\d\d?[月월](?: ?\d\d?[日号일]?)?)$/u;
/** Digits, or a recovery code in groups. */
const ONE_TIME_CODE = /^(?:\d{4,8}|\d{3}[ -]\d{3}|\d{4} \d{4}|(?=.*\d)[A-Za-z\d]{4,6}(?:-[A-Za-z\d]{4,6}){1,3})$/;
const CHINESE_PLACE = /[\u4e00-\u9fff]{2}(?:[路街道巷村镇弄]|小区|大厦)|\d[号室栋楼]/;
/** Begins in lower case, or runs on in it, as a comment about a memory or network address does. */
const SENTENCE = /^[a-z]|(?: [a-z]{2,12}){4}|\b(?:bytes?|bits?|port)\b/;
const STREET_WORD = /\b(?:street|st|road|rd|avenue|ave|lane|drive|boulevard|rue|calle|rua)\b/i;

const isNumber = (value: string): boolean => DIGITS_AND_MARKS.test(value);
/** Four lower-case letters in a row make a word, and so a description or a record's id. */
const isCode = (value: string): boolean => DOCUMENT.test(value) && !/[a-z]{4}/.test(value);
const isWording = (value: string): boolean => !CODE.test(value) && !/^[,.;]/.test(value) && isPlainWording(value);

function isAddress(value: string): boolean {
  if (CODE.test(value) || /^0x|^the /i.test(value)) return false;
  if (CHINESE_PLACE.test(value) || (/\d/.test(value) && streetWord().test(fold(value)))) return true;
  const isNumbered = /(?:^|[ ,#])\d{1,6}[A-Za-z]?(?:[ ,،/-]|$)/.test(value) && /[\p{L}\p{M}]{3}/u.test(value);
  if (!value.includes(" ")) return false;
  return STREET_WORD.test(value) ? isNumbered || isPlainWording(value) : isNumbered && !SENTENCE.test(value);
}

/** By kind of key: the type of its findings, and whether a value is such a thing rather than a type or a description. */
const KINDS = {
  person: ["person", isName],
  role: ["person", isFullName],
  address: ["address", isAddress],
  street: ["address", (value) => isAddress(value) || isWording(value) || /^#?\d{1,5}[A-Z]$/.test(value)],
  birth_date: [
    "birth_date",
    (value) =>
      SERIAL_DATE.test(value) ||
      (isBirthDate(value) &&
        (DATE.test(value) || (value.length < 28 && /\d/.test(value) && monthIn(value) !== undefined))),
  ],
  phone: ["phone", (value) => isNumber(value.replace(/(?:x|ext\.?) ?\d{1,6}$/, "")) && isLabelledPhone(value)],
  national_id: ["national_id", (value) => isCode(value) && isDocumentNumber(value)],
  card: ["card", (value) => isNumber(value) && hasDigits(value, 12, 19)],
  security_code: ["card", (value) => /^\d{3,4}$/.test(value)],
  iban: ["iban", (value) => DOCUMENT.test(value) && hasDigits(value, 8, 32)],
  bank_account: ["bank_account", (value) => isCode(value) && isAccountNumber(value)],
  username: [
    "username",
    (value) =>
      /^@?[\p{L}\d][\p{L}\d_.-]{2,39}$/u.test(value) && isHandle(value) && !TYPE.test(value) && isPlainWording(value),
  ],
  device_id: ["device_id", (value) => /^[\w:-]+$/.test(value) && isDeviceId(value)],
  coordinates: ["coordinates", (value) => /^-?\d{1,3}\.\d{3,}$/.test(value) && Math.abs(Number(value)) <= 180],
  plate: ["plate", (value) => /^[\p{L}\d ·-]+$/u.test(value) && isPlate(value)],
  health: ["health", isWording],
  income: ["income", (value) => /^\D{0,4}[1-9][\d,. ]*\D{0,12}$/.test(value) && !/[(){}]/.test(value)],
  religion: ["religion", isWording],
  politics: ["politics", isWording],
  one_time_code: ["secret", (value) => ONE_TIME_CODE.test(value)],
  password: ["secret", isStatedPassword],
  sexuality: ["sexuality", isWording],
} satisfies Record<string, [type: string, accepts: (value: string) => boolean]>;

export type ValueKind = keyof typeof KINDS;

/** The type of a value that its key declares to be of this kind, unless it plainly is not. */
function typeOfValue(kind: ValueKind, value: string): string | undefined {
  if (value.length > VALUE_LIMIT_CHARS || MARKER.test(value)) return undefined;
  // Sign-up forms put full names under `user_name` as often as handles.
  if (kind === "username" && isFullName(value)) return "person";
  const [type, accepts] = KINDS[kind];
  return accepts(value) ? type : undefined;
}

const ESCAPED = /[\\%&]|\S\+\w/;

/** A value as a string literal, a form or markup means it. */
const unescaped = (value: string): string =>
  value.length > VALUE_LIMIT_CHARS
    ? value
    : createUnmasker().push(
        value.replace(/(?<=\S)\+|\\(?=')/g, (mark) => (mark === "+" ? " " : "")),
        true,
      );

/** Under that of the rules for certain formats, which name a finer kind. */
const CONFIDENCE = 0.75;

/** The finding for a range of a text, less the space around it, if it holds a value of this kind. */
export function findValue(kind: ValueKind, text: string, span: Span, rule: string): Finding | undefined {
  const written = text.slice(span.start, span.end);
  const value = written.trim();
  const type = typeOfValue(kind, value) ?? (ESCAPED.test(value) ? typeOfValue(kind, unescaped(value)) : undefined);
  if (!type) return undefined;
  const start = span.start + written.indexOf(value);
  const finding: Finding = {
    start,
    end: start + value.length,
    type,
    rule,
    confidence: CONFIDENCE,
    cues: [`${rule}: ${kind}`],
  };
  if (type === "secret") finding.generic = true;
  return finding;
}
