import { wordSet } from "../secrets/words.ts";
import { canonicalOf } from "./canonical.ts";
import { readingsOf, spellingsOfDate } from "./dates.ts";
import { isEverydayWord, isPlainName } from "./everyday.ts";
import { type Part, partsOf } from "./parts.ts";
import { lettersOf } from "./units.ts";

/** How much of a spelling must agree: its letters and digits, its punctuation too, or its case as well. */
export type Strictness = "letters" | "caseless" | "exact";

/**
 * Where a spelling counts. The less distinctive it is, the more its surroundings must say. Each also counts in a
 * model's own words, since Weir may have restored it there.
 */
export type Reach =
  | "anywhere"
  /** A word by itself, not inside an identifier. */
  | "word"
  /** The same, unless it opens a sentence as the everyday word that it also is. */
  | "name"
  /** After a word like `password` or `user`. */
  | "cued"
  /** In a passage that holds a street or postcode by itself. */
  | "besideAddress"
  | "restored";

/** A spelling under which a known value is recognised. */
export interface Alias {
  text: string;
  type: string;
  rule: string;
  strictness: Strictness;
  reach: Reach;
  /** It may be the start of a handle, like mia_li_3668. */
  startsHandle?: boolean;
}

export const NAME_PART = "name-part";
export const NAME_HANDLE = "name-handle";
export const ADDRESS_PART = "address-part";

const TITLES_AND_PARTICLES =
  wordSet(`mr mrs ms mx miss dr prof professor doctor sir dame lord lady rev jr sr van von der
  den del della dos das bin ibn the and de la le da di`);

/** Default passwords. Elsewhere in a text they are the product or the word. */
const STOCK_PASSWORDS = wordSet(`postgres postgresql mysql mariadb redis mongo mongodb rabbitmq elastic minio oracle
  docker admin root guest user test testing demo default example password secret changeme localhost`);

const NUMBERED_TYPES = wordSet("phone card iban bank_account national_id plate device_id");

const MIN_LENGTH = 3;
const MIN_CASELESS_LENGTH = 5;
const MIN_DIGITS = 5;
/** Fewer digits than this, spaced at will, are all over tables and logs. */
const MIN_RESPACED_LENGTH = 7;
const MIN_HANDLE_LENGTH = 5;
/** A line of a key. Shorter parts of a secret may be words. */
const MIN_SECRET_PART_LENGTH = 16;
const MAX_NAME_WORDS = 6;
const HAN = /^\p{Script=Han}+$/u;
/** Years, round amounts and ports. */
const COMMON_NUMBER = /^(?:19|20)\d\d$|00$|^80\d\d$|^(?:1024|4096|5432|3306|6379)$/;

function nameWord(word: string, rule: string, isFirst: boolean): Alias[] {
  if (word.length < 2) return [];
  const rest = word === word.toUpperCase() ? word.slice(1).toLowerCase() : word.slice(1);
  const everyday = isEverydayWord(word);
  const common = { type: "person", rule, startsHandle: isFirst };
  // A word that came without the rest of a name is the likeliest to be a false alarm, or to be a keyword too.
  const isCertain = isFirst && rule === NAME_PART;
  if (!everyday && word.length >= (isCertain ? MIN_LENGTH : MIN_CASELESS_LENGTH)) {
    return [{ ...common, text: word, strictness: "letters", reach: isCertain ? "anywhere" : "word" }];
  }
  const capitalised = word[0].toUpperCase() + rest;
  const alias: Alias = { ...common, text: capitalised, strictness: "exact", reach: everyday ? "name" : "word" };
  if (word === capitalised) return [alias];
  return [alias, { ...alias, text: word, reach: everyday && word !== word.toUpperCase() ? "restored" : "word" }];
}

function nameAliases(name: string, rule: string): Alias[] {
  const itself: Alias = { text: name, type: "person", rule, strictness: "letters", reach: "anywhere" };
  if (HAN.test(name)) {
    const given: Alias = { ...itself, text: name.slice(-2), rule: NAME_PART };
    return name.length === 3 || name.length === 4 ? [itself, given] : [itself];
  }
  const all = name.match(/\p{L}[\p{L}\p{M}'’-]*/gu) ?? [];
  if (all.length === 1 && all[0] === name) return nameWord(name, rule, rule !== NAME_PART);
  const words = all.filter((word) => word.length > 1 && !TITLES_AND_PARTICLES.has(word.toLowerCase()));
  if (words.length === 0 || words.length > MAX_NAME_WORDS) return [itself];

  const aliases = [itself, ...words.flatMap((word, index) => nameWord(word, NAME_PART, index === 0))];
  if (words.length === 1) return aliases;
  const [first, last] = [words[0], words[words.length - 1]];
  // Written without its space, each of these is a handle.
  const joined = [`${first} ${last}`, `${last}, ${first}`].filter((text) => text.length > MIN_HANDLE_LENGTH);
  for (const text of joined) aliases.push({ ...itself, text, startsHandle: true });
  const short = first[0] + last;
  if (short.length < MIN_HANDLE_LENGTH || isEverydayWord(short)) return aliases;
  const handle = { text: short, type: "username", rule: NAME_HANDLE, startsHandle: true };
  return [...aliases, { ...itself, ...handle, strictness: "caseless" }];
}

function addressAliases(address: string, rule: string): Alias[] {
  const parts = partsOf("address", address);
  const aliasOf = ({ start, end, role }: Part): Alias => {
    const text = address.slice(start, end);
    const isLine = role === "street" && /\d/.test(text) && lettersOf(text).length > MIN_RESPACED_LENGTH;
    const isCode = role === "postcode" && text.length >= MIN_DIGITS;
    const strictness = isLine || (isCode && /\D/.test(text)) ? "letters" : "exact";
    const reach = isLine ? "anywhere" : isCode ? "word" : "besideAddress";
    return { text, type: "address", rule: ADDRESS_PART, strictness, reach };
  };
  const itself: Alias = { text: address, type: "address", rule, strictness: "letters", reach: "anywhere" };
  return parts.length > 1 ? [itself, ...parts.map(aliasOf)] : [itself];
}

function secretAliases(value: string, rule: string): Alias[] {
  if (STOCK_PASSWORDS.has(value.toLowerCase())) return [];
  const reach = isPlainName(value) ? "cued" : "anywhere";
  const itself: Alias = { text: value, type: "secret", rule, strictness: "exact", reach };
  const lines = partsOf("secret", value).filter(({ start, end }) => end - start >= MIN_SECRET_PART_LENGTH);
  return [itself, ...lines.map(({ start, end }) => ({ ...itself, text: value.slice(start, end) }))];
}

function otherSpellings(value: string, type: string): string[] {
  if (type === "birth_date") return readingsOf(value).flatMap(spellingsOfDate);
  const digits = type === "phone" ? canonicalOf(type, value).replace(/x.*/, "") : "";
  return digits.length >= MIN_RESPACED_LENGTH ? [digits] : [];
}

/** A value itself, and whatever else gives it away: each word of a name, a street, a date in another order. */
export function aliasesOf(value: string, type: string, rule: string): Alias[] {
  // These were found by an alias, which finds them again.
  if (rule === ADDRESS_PART) return [];
  const itself: Alias = { text: value, type, rule, strictness: "caseless", reach: "anywhere" };
  if (/^\d{3,4}$/.test(value)) {
    const isPin = type === "secret" && value.length === 4 && !COMMON_NUMBER.test(value);
    return [{ ...itself, reach: isPin ? "word" : "restored" }];
  }
  const hasLetters = /\p{L}/u.test(value);
  if (type === "secret" && value.length >= (hasLetters ? MIN_LENGTH : MIN_DIGITS)) return secretAliases(value, rule);
  // A shorter value, like a level or a house number, would be found all over ordinary text.
  if (!hasLetters && value.replace(/\D/g, "").length < MIN_DIGITS) return [];
  if (value.length < (type === "person" || HAN.test(value) ? 2 : MIN_LENGTH)) return [];
  if (type === "person") return nameAliases(value, rule);
  if (type === "address") return addressAliases(value, rule);
  if (type === "username" && isEverydayWord(value)) return [{ ...itself, reach: "cued" }];
  if (type === "field" && /^\p{L}+$/u.test(value)) return [{ ...itself, strictness: "exact" }];
  if (type === "income" || type === "amount") {
    const plain = /^\D{0,4}(\d{1,3}(?:,\d{3})+|\d{5,})(?:\.00)?\D{0,8}$/.exec(value)?.[1].replaceAll(",", "");
    return plain && plain !== value ? [itself, { ...itself, text: plain, reach: "restored" }] : [itself];
  }
  const respaced = type === "birth_date" || (NUMBERED_TYPES.has(type) && value.length >= MIN_RESPACED_LENGTH);
  if (!respaced) return [itself];
  return [value, ...otherSpellings(value, type)].map((text) => ({ ...itself, text, strictness: "letters" }));
}
