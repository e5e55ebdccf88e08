import type { Span } from "../../base/text.ts";

/** Keys that only a record of a country, a language, a currency or the like has. */
const REFERENCE_KEY =
  /^(?:alpha_?[234]|iso_?(?:3166|639|4217|15924)\w*|cca[23]|population|symbol_?native|(?:letter|numeric|part\d)_code|(?:currency|inverted|reference)_name)$/i;
/** Customers have a country too. */
const PERSONAL_KEY = /mail|phone|birth|dob|address|user|customer|first|last|amount|order/i;
const KEY = /["']?(\w+)["']? ?(?::|=)/g;
/** ISO 3166-2, as in "code": "PT-03". */
const SUBDIVISION = /"code": ?"[A-Z]{2}-[A-Z\d]{1,3}"/;
const MAY_BE_REFERENCE = new RegExp(`${REFERENCE_KEY.source.slice(1, -1)}|"code"`, "i");
const RECORD_END = /}|(?<!=)>/;
const RECORD_CHARS = 200;

export const isReferenceRecord = (keys: readonly string[]): boolean =>
  keys.some((key) => REFERENCE_KEY.test(key)) && !keys.some((key) => PERSONAL_KEY.test(key));

/** The same for a record in a literal, in the attributes of a tag, or in JSON that was cut short. */
export function isInReferenceRecord(text: string, { start, end }: Span): boolean {
  const before = text.slice(Math.max(0, start - RECORD_CHARS), start);
  const open = Math.max(before.lastIndexOf("{"), before.lastIndexOf("<"));
  if (open < 0 || RECORD_END.test(before.slice(open))) return false;
  const record = before.slice(open) + text.slice(end, end + RECORD_CHARS).split(RECORD_END, 1)[0];
  if (!MAY_BE_REFERENCE.test(record)) return false;
  const keys = Array.from(record.matchAll(KEY), ([, key]) => key);
  return isReferenceRecord(SUBDIVISION.test(record) && keys.includes("type") ? [...keys, "iso3166"] : keys);
}
