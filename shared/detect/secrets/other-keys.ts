import { splitWords } from "./words.ts";

/** The key that a value is given to, with the marks between them. */
const LAST_KEY = /([A-Za-z][\w-]{1,64})["']?\]?(?: ?(?:=>|[:=,]) ?| +)(?:b?["'])?$/;
/** Palau's code, after another country's. */
const COUNTRY_CODE = /(?<!\w)P[RST]["']?\]? ?[:=,][\s\S]{1,100}(?<!\w)PW\W{1,8}$/i;
/** `INVALID_PASSWORD = "28P01"` */
const ERROR_NAME = /^(?:ERR?|ERROR|ERRCODE|INVALID|MISSING|EXPIRED)_[A-Z_]+$|^[Ee]rr(?:or)?[A-Z]/;
/** A macro that stands for another name. */
const MACRO = /#define (\w+) +$/;
/** One stage of several, where no user is named: `<settings pass="specialize">`. */
const STAGE = /<[\w:]+ pass="$/;

/**
 * Whether a key that looks like a credential's is another thing's: a country's, an error's, a stage's, or that of a
 * constant which spells out its own name, as `CLIENT_PASSWORD = "clientPassword"` does.
 */
export function isUnderOtherKey(before: string, value: string): boolean {
  const key = LAST_KEY.exec(before)?.[1];
  if (key === undefined) return false;
  if (COUNTRY_CODE.test(before)) return true;
  if (ERROR_NAME.test(key)) return value.length <= 6 || !/\d/.test(value);
  if (!/^[\w.-]+$/.test(value)) return false;
  if (STAGE.test(before)) return /^[A-Za-z]+$/.test(value);
  if (MACRO.test(before) && value.endsWith(key)) return true;
  const [own, words] = [splitWords(key), splitWords(value)];
  return /["']$/.test(before) && words.length > 1 && words.every((word) => own.includes(word));
}
