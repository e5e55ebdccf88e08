import { readsAsWords } from "../secrets/words.ts";
import type { Disguise } from "./disguise.ts";

/** A line break, as it falls between two groups of a number. */
const BREAK = String.raw`[ -]?\r?\n {0,8}`;
const GAP = `(?:[ -]|${BREAK})`;
const CARD = String.raw`\d{4}(?:${GAP}\d{4}){3}`;
const PHONE_OR_SSN = String.raw`(?:\(\d{3}\)(?:${GAP})?|\d{3}${GAP})\d{2,3}${GAP}\d{4}`;
const IBAN = String.raw`[A-Z]{2}\d\d(?:${GAP}[A-Z\d]{4}){2,7}(?:${GAP}\d{1,3})?`;
const INTERNATIONAL = String.raw`\+\d{1,3}(?: \d{1,4}){0,3}${BREAK}\d{2,4}(?: \d{2,4}){0,3}`;
const GROUPED = String.raw`\d{3}-\d{2,3}-\d{4}|\d{4}(?:[ -]\d{4}){3}`;

const LABEL = "[a-z0-9][a-z0-9_+-]{0,40}";
const DOT = String.raw`(?:\.| \. |\.\r?\n)`;
const ENDING = "(?:com|org|net|edu|gov|io|co|info|uk|de|fr|cn|example)";

/** How the commonest keys begin. Any word could be the start of the others. */
const KEY_PREFIX = "(?:sk-|[sr]k_live_|gh[opsu]_|github_pat_|glpat-|xox[abp]-|AIza|hf_|npm_)";
const STARTS_KEY = new RegExp(`^${KEY_PREFIX}`);

/** The second line must look random, and be no key of its own. */
function joinedKey(text: string): string[] {
  const [first, second] = text.split(/\s+/);
  const isRandom =
    /[a-z][A-Z]|[A-Z]{2}[a-z]|[a-zA-Z]\d+[a-zA-Z]/.test(second) && /[a-z]/.test(second) && /[A-Z]/.test(second);
  return isRandom && !readsAsWords(second) && !STARTS_KEY.test(second) ? [first + second] : [];
}

/** What is left of a value when text is taken from a PDF or a screen, or has been through a tokenizer. */
export const EXTRACTION: Disguise[] = [
  {
    name: "broken over lines",
    pattern: String.raw`(?<![\w.-])(?:${CARD}|${PHONE_OR_SSN}|${IBAN}|${INTERNATIONAL})(?![\w-])`,
    hidesSecrets: false,
    // With more breaks than one it is a column of numbers.
    readings: (text) =>
      text.split("\n").length === 2
        ? [text.replace(/([ -]?)\r?\n */, (_, mark) => mark || (text.includes("-") ? "-" : " "))]
        : [],
  },
  {
    name: "key broken over lines",
    pattern: String.raw`(?<![\w-])${KEY_PREFIX}[\w-]{1,200}\r?\n {0,8}[\w-]{4,200}(?![\w=:(/-])`,
    hidesSecrets: true,
    readings: joinedKey,
  },
  {
    name: "run together",
    pattern: String.raw`(?<=[a-z])(?:${GROUPED})(?![\da-z-])|(?<![\d.-])(?:${GROUPED})(?=[A-Z])`,
    hidesSecrets: false,
    readings: (text) => [` ${text}`],
  },
  {
    name: "run into its label",
    pattern: String.raw`(?:ssn|dob|phone|tel|mobile|passport|account)(?<value>\d[\d/.-]{5,18}\d)(?![\d/.-])`,
    ignoreCase: true,
    hidesSecrets: false,
    readings: (text) => [`: ${text}`],
  },
  {
    name: "split into words",
    pattern: String.raw`(?<![\w.+-])${LABEL}(?:(?:\.| [._-] )${LABEL}){0,3}(?:(?: @ |@\r?\n|\r?\n@)(?:${LABEL}${DOT}){1,3}|@${LABEL}(?:-\r?\n${LABEL}\.|\.\r?\n))${ENDING}(?![\w-])`,
    ignoreCase: true,
    hidesSecrets: false,
    readings: (text) => [text.replace(/\s/g, "")],
  },
];
