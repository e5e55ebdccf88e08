import { type PhoneNumber, parsePhoneNumberFromString } from "libphonenumber-js/min";
import { readingsOf } from "../../detect/known/dates.ts";
import { bare, pour } from "./masks.ts";

const WRITTEN = /^[+(]{0,2}\d[\d ().-]{6,24}(?: ?(?:x|ext\.?) ?\d{1,6})?$/i;
const NORTH_AMERICAN = /^(?:1[ .-])?(?:\([2-9]\d\d\) ?|[2-9]\d\d[ .-])\d{3}[ .-]\d{4}(?!\d)/;
const CHINESE_MOBILE = /^1[3-9]\d[ -]?\d{4}[ -]?\d{4}$/;

/** Not a date or an IP address, which a field may take as well. */
export const isWrittenPhone = (text: string): boolean =>
  WRITTEN.test(text) && !/^\d{1,3}(?:\.\d{1,3}){3}$/.test(text) && readingsOf(text).length === 0;

/** A number with no prefix is from the country that its layout shows, or from that of the schema's example. */
function parsePhone(text: string, example: string): PhoneNumber | undefined {
  if (!WRITTEN.test(text)) return undefined;
  if (/^\(?(?:\+|00)/.test(text)) return parsePhoneNumberFromString(text.replace(/^(\(?)00/, "$1+"));
  if (NORTH_AMERICAN.test(text)) return parsePhoneNumberFromString(text, "US");
  const byLayout = CHINESE_MOBILE.test(text) ? "86" : "1";
  return [parsePhoneNumberFromString(example)?.countryCallingCode, byLayout]
    .map((defaultCallingCode) => parsePhoneNumberFromString(text, { defaultCallingCode }))
    .find((phone) => phone?.isValid());
}

/** The usual ways to write a phone number, E.164 first. */
export function phoneForms(text: string, example: string): string[] {
  const phone = parsePhone(text, example);
  if (!phone) return [];
  const national = phone.formatNational();
  return [phone.number, bare(national), bare(phone.number), national, phone.formatInternational()];
}

/** A number laid out like an example, such as `(555) 010-0000` or `XXX-XX-XXXX`. */
export function likeExample(text: string, example: string): string[] {
  const mask = example.replace(/[\dX]/gi, "#");
  const forms = phoneForms(text, example);
  if (!example.startsWith("+")) return [text, ...forms.slice(1, 2)].flatMap((form) => pour(form, mask));
  if (forms.length === 0 || /^\+#+$/.test(mask)) return forms.slice(0, 1);
  // Another country's prefix would be cut in the wrong place.
  const [prefix] = example.split(/\b/).slice(1);
  return [...(forms[4].startsWith(`+${prefix} `) ? pour(forms[0], mask) : []), forms[4]];
}

/** Joins a prefix that a model added to a number. The number's own country comes first, and a trunk zero goes. */
export function withPrefix(prefix: string, number: string): string {
  if (!WRITTEN.test(number)) return prefix + number;
  const code = prefix.slice(1).trim();
  if (code === "" || /^\(?(?:\+|00)/.test(number)) {
    const isWhole = /^[1-9]\d{10,}$/.test(number) && !CHINESE_MOBILE.test(number);
    return isWhole ? `+${number}` : (parsePhone(number, "")?.number ?? number);
  }
  const phone = parsePhoneNumberFromString(`+${code} ${number}`);
  // Where the model guessed the country wrongly, the number is left to say what it can.
  return phone?.isPossible() ? phone.number : number;
}
