import { regexEscaped, xmlEscaped } from "../../base/escapes.ts";
import { wordSet } from "../secrets/words.ts";
import { ADDRESS_PART, type Alias, aliasOf } from "./alias.ts";
import { parseAmount } from "./amounts.ts";
import { canonicalOf } from "./canonical.ts";
import { readingsOf, spellingsOfDate, twoDigits } from "./dates.ts";
import { isEverydayWord, isPlainName } from "./everyday.ts";
import { HAN, nameAliases } from "./name-aliases.ts";
import { NEEDS_QUOTING, partsOf } from "./parts.ts";

/** Default passwords. Elsewhere in a text they are the product or the word. */
const STOCK_PASSWORDS = wordSet(`postgres postgresql mysql mariadb redis mongo mongodb rabbitmq elastic minio oracle
  docker admin root guest user test testing demo default example password secret changeme localhost`);

const NUMBERED_TYPES = wordSet("phone card iban bank_account national_id plate device_id");

const MIN_LENGTH = 3;
const MIN_DIGITS = 5;
/** Fewer digits than this, spaced at will, are all over tables and logs. */
const MIN_RESPACED_LENGTH = 7;
/** Longer than `Apt 4` or `Suite 210`, which many addresses have. */
const MIN_STREET_LENGTH = 10;
/** A line of a key. Shorter parts of a secret may be words. */
const MIN_TELLING_PART_LENGTH = 16;
/** Years, round amounts and ports. */
const COMMON_NUMBER = /^(?:19|20)\d\d$|00$|^80\d\d$|^(?:1024|4096|5432|3306|6379)$/;
/** A backslash hides nothing from the search, but the brackets that these get do. */
const REGEX_OPERATOR = /^(?=.{3,256}$).*[+?(){}|]/;

function addressAliases(address: string, rule: string): Alias[] {
  // A street that is one everyday word does not claim that word.
  if (isEverydayWord(address.replace(/^\W+|\W+$/g, "")))
    return [aliasOf(address, "address", rule, "exact", "restored")];
  const aliases = [aliasOf(address, "address", rule, "letters")];
  const parts = partsOf("address", address);
  for (const { start, end, role } of parts.length > 1 ? parts : []) {
    const text = address.slice(start, end);
    const isStreet = role === "street" && /\d/.test(text) && text.length >= MIN_STREET_LENGTH;
    const isCode = role === "postcode" && text.length >= MIN_DIGITS;
    const hasLetters = isCode && /[A-Za-z]/.test(text);
    const strictness = isStreet || hasLetters ? "letters" : "exact";
    const reach = isStreet ? "anywhere" : hasLetters ? "word" : isCode ? "cued" : "restored";
    aliases.push(aliasOf(text, "address", ADDRESS_PART, strictness, reach));
  }
  return aliases;
}

function otherSpellings(value: string, type: string): string[] {
  if (type === "birth_date") return readingsOf(value).flatMap(spellingsOfDate);
  const digits = type === "phone" ? canonicalOf(type, value).replace(/x.*/, "") : "";
  return digits.length >= MIN_RESPACED_LENGTH ? [digits] : [];
}

function wholeAliases(value: string, type: string, rule: string): Alias[] {
  if (/^\d{3,4}$/.test(value)) {
    const isPin = type === "secret" && value.length === 4 && !COMMON_NUMBER.test(value);
    return [aliasOf(value, type, rule, "caseless", isPin ? "word" : "restored")];
  }
  const hasLetters = /\p{L}/u.test(value);
  if (type === "secret") {
    if (value.length < (hasLetters ? MIN_LENGTH : MIN_DIGITS) || STOCK_PASSWORDS.has(value.toLowerCase())) return [];
    return [aliasOf(value, type, rule, "exact", isPlainName(value) ? "cued" : "anywhere")];
  }
  // A shorter value, like a level or a house number, would be found all over ordinary text.
  if (!hasLetters && value.replace(/\D/g, "").length < MIN_DIGITS) return [];
  if (type === "person") return nameAliases(value, rule);
  if (value.length < MIN_LENGTH && !(value.length === 2 && HAN.test(value))) return [];
  if (type === "address") return addressAliases(value, rule);
  if (type === "birth_date" || (NUMBERED_TYPES.has(type) && value.length >= MIN_RESPACED_LENGTH)) {
    return [value, ...otherSpellings(value, type)].map((text) => aliasOf(text, type, rule, "letters"));
  }
  if (type === "username" && isEverydayWord(value)) return [aliasOf(value, type, rule, "caseless", "cued")];
  return [aliasOf(value, type, rule, type === "field" && /^\p{L}+$/u.test(value) ? "exact" : "caseless")];
}

/** What a reply may have made of a value, to fit a schema, a regular expression or XML. */
function fittedAliases(value: string, type: string, rule: string): Alias[] {
  const aliases = REGEX_OPERATOR.test(value) ? [aliasOf(regexEscaped(value), type, rule, "exact")] : [];
  if (/[&<]/.test(value) && xmlEscaped(value) !== value) aliases.push(...aliasesOf(xmlEscaped(value), type, rule));
  const amount = type === "income" || type === "amount" ? `${parseAmount(value)?.amount ?? ""}` : "";
  if (amount.length >= MIN_LENGTH && amount !== value)
    aliases.push(aliasOf(amount, type, rule, "caseless", "restored"));
  for (const { year, month, day } of type === "birth_date" ? readingsOf(value) : []) {
    const [yy, mm, dd] = [year % 100, month, day].map(twoDigits);
    for (const text of [`${mm}/${dd}/${yy}`, `${dd}/${mm}/${yy}`])
      aliases.push(aliasOf(text, type, rule, "letters", "restored"));
  }
  return aliases;
}

/** What lies between a value's quotes and line breaks has a placeholder of its own, so it can come back by itself. */
function pieceAliases(value: string, type: string, rule: string): Alias[] {
  return partsOf(type, value)
    .filter(({ start, end }) => end - start >= MIN_LENGTH)
    .map(({ start, end }) => {
      const isTelling = type === "secret" && end - start >= MIN_TELLING_PART_LENGTH;
      return aliasOf(value.slice(start, end), type, rule, "exact", isTelling ? "anywhere" : "restored");
    });
}

/** A value itself, and whatever else gives it away: each word of a name, a street, a date in another order. */
export function aliasesOf(value: string, type: string, rule: string): Alias[] {
  // These were found by an alias, which finds them again.
  if (rule === ADDRESS_PART) return [];
  const aliases = wholeAliases(value, type, rule).concat(fittedAliases(value, type, rule));
  return type !== "address" && NEEDS_QUOTING.test(value) ? aliases.concat(pieceAliases(value, type, rule)) : aliases;
}
