import type { Disguise } from "./disguise.ts";
import { DIGIT_CHAR, isSpokenCounting, NUMBER_WORD, ORDINAL_WORD, spokenDigits } from "./number-words.ts";

const FILLER = "(?:u[hm]+|erm?|ah|and|then|dash|dot)";
const PAUSE = `(?:[ .-]|[,.] | - |\\.\\.\\. ?|,? ${FILLER},? )`;
const SPOKEN_NUMBER = `${NUMBER_WORD}(?:[ -](?:and )?${NUMBER_WORD}){0,3}`;
const MONTH = "(?:january|february|march|april|may|june|july|august|september|october|november|december)";
const STREET = "(?:street|avenue|road|drive|lane|boulevard|court|place|terrace)";
/** A PIN's. So few digits count only after a label. */
const FEWEST_SPOKEN_DIGITS = 4;
const LEADING_NUMBER = new RegExp(`^${SPOKEN_NUMBER}\\b`, "i");
const SPOKEN_YEAR = new RegExp(
  `(?:nineteen|twenty|two thousand)[ -](?:and )?${NUMBER_WORD}(?:[ -]${NUMBER_WORD})?$`,
  "i",
);

function spokenAddress(text: string): string[] {
  const number = LEADING_NUMBER.exec(text)?.[0] ?? "";
  const street = text.slice(number.length);
  // "A two lane road" and "one busy street" have no house number.
  if (!/[ -]/.test(number) && !/^ [A-Z]/.test(street)) return [];
  return [spokenDigits(number) + street.replace(/ [a-z]/g, (start) => start.toUpperCase())];
}

function spokenDate(text: string): string[] {
  const year = SPOKEN_YEAR.exec(text)?.[0] ?? "";
  const month = new RegExp(MONTH, "i").exec(text)?.[0];
  return [`${month} ${spokenDigits(text.slice(0, -year.length))}, ${spokenDigits(year)}`];
}

const isCounting = (digits: string): boolean =>
  "012345678901234567890".includes(digits) || "9876543210".includes(digits);

const PHONE_GROUPS = /^1?(\d{3})(\d{3})(\d{4})$/;
/** Nine single digits are as often a row of a puzzle, so only spoken ones are read as a social security number. */
const SPOKEN_GROUPS = /^(?:1(?=\d{10}))?(\d{3})(\d{2,3})(\d{4})$/;
/** "Oh three, fourteen, nineteen eighty-five" */
const DATE_GROUPS = /^([0-3]?\d)([0-3]\d)((?:19|20)\d\d)$/;
/** How SNMP and X.509 object identifiers begin. */
const OBJECT_ID = "1.3.6.1.";

/** Rules know American numbers by their grouping, which a disguise has lost. */
function groupings(digits: string, groups = PHONE_GROUPS): string[] {
  if (isCounting(digits) || new Set(digits).size < 3) return [];
  return [...new Set([digits, digits.replace(groups, "$1-$2-$3")])];
}

const ROW_OF_SMALL_NUMBERS = /^[0-5 ]+$/;

/** Ratings, labels and matrices keep to low digits, as few phone numbers do. Such a row needs a label or a checksum to count. */
function separatedDigits(text: string): string[] {
  const readings = groupings(
    text.replace(/\D/g, ""),
    /^\d{3}\D+\d\d\D+\d{4}$/.test(text) ? SPOKEN_GROUPS : PHONE_GROUPS,
  );
  return ROW_OF_SMALL_NUMBERS.test(text) ? readings.slice(0, 1) : readings;
}

const bracketed = (word: string): string => ` ?[(\\[{<] ?(?:${word}) ?[)\\]}>] ?`;
const DOT = `(?:${bracketed("dot|\\.|点")}| dot | ?点 ?)`;
const MARKED_AT = `(?:${bracketed("at|@")}| ?艾特 ?)`;
const LABEL = "[a-z0-9][a-z0-9_+-]*";
const ENDING = "(?:com|org|net|edu|gov|io|co|ai|me|info|dev|app|cn|uk|de|fr|in|br|ca|au|jp|example)";
const DOMAIN = `(?:${LABEL}(?:${DOT}|\\.)){1,4}${ENDING}`;
const MAIL_PROVIDER = "(?:gmail|outlook|hotmail|yahoo|icloud|protonmail|qq|163|126)\\.com";
const HOST = `(?:${MARKED_AT}| @ )${DOMAIN}|(?: at |@)(?:${LABEL}\\.){0,2}${LABEL}${DOT}(?:${LABEL}${DOT}){0,2}${ENDING}| at ${MAIL_PROVIDER}`;
const ANY_DOT = new RegExp(DOT, "gi");
const ANY_AT = new RegExp(`${MARKED_AT}| at | @ `, "i");
/** "Find us at example dot com" names a site. */
const NOT_A_MAILBOX =
  /^(?:us|me|it|them|him|her|you|is|are|or|and|out|up|more|here|online|now|look|looking|looked|works?|working|worked|available|found|hosted|live|site|website|page|docs|account|email|mail|address) at /i;

const spokenEmail = (text: string): string[] =>
  NOT_A_MAILBOX.test(text) ? [] : [text.replace(ANY_DOT, ".").replace(ANY_AT, "@").replaceAll(" ", "")];

export const SPELLINGS: Disguise[] = [
  {
    name: "spaced characters",
    pattern: "(?<![\\w@.'’])[a-z0-9](?: [\\w@.+/=-]){8,}(?![\\w'’])",
    ignoreCase: true,
    hidesSecrets: true,
    readings(text) {
      const joined = text.replaceAll(" ", "").replace(/\.$/, "");
      return /^\d+$/.test(joined) ? separatedDigits(text) : [joined];
    },
  },
  {
    name: "separated digits",
    pattern: `(?<![\\w.])(?:\\d(?:[._*·-]\\d){8,}|\\d(?: {1,3}\\d| [./-] \\d){8,}|1\\d\\d(?:[._*·]\\d{4}){2}|\\d{4}(?:[._*·]\\d{4}){3}|\\d{3}(?: [.-] \\d{2,4}){2}|\\( \\d{3} \\) \\d{3}(?: - | |-)\\d{4}|\\d{4}(?: [.-] \\d{4}){3})(?!\\w)`,
    hidesSecrets: false,
    readings: (text) => (text.startsWith(OBJECT_ID) ? [] : separatedDigits(text)),
  },
  {
    name: "digits in words",
    pattern: `\\b(?:\\d{1,4}[ -]){0,2}${NUMBER_WORD}(?:${PAUSE}(?:${NUMBER_WORD}|\\d{1,4})){3,}\\b|\\d{0,8}${DIGIT_CHAR}(?:[ ，、-]?${DIGIT_CHAR}|[ -]?\\d){2,}x?`,
    ignoreCase: true,
    hidesSecrets: false,
    readings(text) {
      const digits = spokenDigits(text);
      if (digits.length < FEWEST_SPOKEN_DIGITS || isSpokenCounting(text)) return [];
      const readings = groupings(digits, SPOKEN_GROUPS);
      return DATE_GROUPS.test(digits) ? [...readings, digits.replace(DATE_GROUPS, "$1/$2/$3")] : readings;
    },
  },
  {
    name: "spoken address",
    pattern: `\\b${SPOKEN_NUMBER}(?: [a-z]{2,15}){1,2} ${STREET}\\b`,
    ignoreCase: true,
    hidesSecrets: false,
    readings: spokenAddress,
  },
  {
    name: "spoken date",
    pattern: `\\b(?:${MONTH} (?:the )?${ORDINAL_WORD}|${ORDINAL_WORD} of ${MONTH}),? (?:nineteen|twenty|two thousand)[ -](?:and )?${NUMBER_WORD}(?:[ -]${NUMBER_WORD})?\\b`,
    ignoreCase: true,
    hidesSecrets: false,
    readings: spokenDate,
  },
  {
    name: "at and dot",
    pattern: `(?<![\\w.+-])${LABEL}(?:(?:${DOT}|\\.)${LABEL}){0,3}(?:${HOST})(?![\\w-])`,
    ignoreCase: true,
    hidesSecrets: false,
    readings: spokenEmail,
  },
  {
    name: "spelled email",
    pattern: `(?<![\\w.+'’-])(?:(?:[a-z0-9] ){2,24})?${LABEL}(?: (?:dot|underscore|dash) ${LABEL}){0,3}(?: ${SPOKEN_NUMBER})? at ${LABEL} dot (?:com|org|net|edu)(?![\\w-])`,
    ignoreCase: true,
    hidesSecrets: false,
    readings: spokenEmail,
  },
];
