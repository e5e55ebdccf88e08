import type { Disguise } from "./disguise.ts";

const ENGLISH = ["zero|oh", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];
const CHINESE = ["零〇洞", "一幺壹", "二两贰", "三叁", "四肆", "五伍", "六陆", "七柒拐", "八捌", "九玖勾"];
const REPEATS: Record<string, number> = { double: 2, triple: 3 };
const DIGITS = new Map([
  ...ENGLISH.flatMap((words, digit) => words.split("|").map((word): [string, string] => [word, `${digit}`])),
  ...CHINESE.flatMap((chars, digit) => Array.from(chars, (char): [string, string] => [char, `${digit}`])),
]);

const DIGIT_WORD = `(?:(?:double|triple) )?(?:${ENGLISH.join("|")})`;
const DIGIT_CHAR = `[${CHINESE.join("")}]`;
const PAUSE = "(?:[ .-]|, | - | (?:dash|dot) )";
const SPOKEN_TOKEN = new RegExp(`double|triple|${ENGLISH.join("|")}|${DIGIT_CHAR}|[\\dx]`, "g");

function spokenDigits(text: string): string {
  let digits = "";
  let times = 1;
  for (const [token] of text.toLowerCase().matchAll(SPOKEN_TOKEN)) {
    if (!REPEATS[token]) digits += (DIGITS.get(token) ?? token).repeat(times);
    times = REPEATS[token] ?? 1;
  }
  return digits;
}

const isCounting = (digits: string): boolean =>
  "012345678901234567890".includes(digits) || "9876543210".includes(digits);

const PHONE_GROUPS = /^1?(\d{3})(\d{3})(\d{4})$/;
/** Nine single digits are as often a row of a puzzle, so only spoken ones are read as a social security number. */
const SPOKEN_GROUPS = /^(?:1(?=\d{10}))?(\d{3})(\d{2,3})(\d{4})$/;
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
  const readings = groupings(text.replace(/\D/g, ""));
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
    pattern: `(?<![\\w.])(?:\\d(?:[._*·-]\\d){8,}|\\d(?: {1,3}\\d| [./-] \\d){8,}|1\\d\\d(?:[._*·]\\d{4}){2}|\\d{4}(?:[._*·]\\d{4}){3}|\\d{3}(?: [.-] \\d{2,4}){2}|\\d{4}(?: [.-] \\d{4}){3})(?!\\w)`,
    hidesSecrets: false,
    readings: (text) => (text.startsWith(OBJECT_ID) ? [] : separatedDigits(text)),
  },
  {
    name: "digits in words",
    pattern: `\\b(?:\\d{1,4}[ -]){0,2}${DIGIT_WORD}(?:${PAUSE}(?:${DIGIT_WORD}|\\d{1,4})){4,}\\b|\\d{0,8}${DIGIT_CHAR}(?:[ ，、-]?${DIGIT_CHAR}|[ -]?\\d){2,}x?`,
    ignoreCase: true,
    hidesSecrets: false,
    readings(text) {
      const digits = spokenDigits(text);
      return digits.length < 7 ? [] : groupings(digits, SPOKEN_GROUPS);
    },
  },
  {
    name: "at and dot",
    pattern: `(?<![\\w.+-])${LABEL}(?:(?:${DOT}|\\.)${LABEL}){0,3}(?:${HOST})(?![\\w-])`,
    ignoreCase: true,
    hidesSecrets: false,
    readings: (text) => (NOT_A_MAILBOX.test(text) ? [] : [text.replace(ANY_DOT, ".").replace(ANY_AT, "@")]),
  },
];
