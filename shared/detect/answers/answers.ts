import { matchesOf, type Span } from "../../base/text.ts";
import { findValue, type ValueKind } from "../context/values.ts";
import { hasDigits, isBirthDate } from "../identifiers/numbers.ts";
import { fold } from "../languages/fold.ts";
import { DATE, monthIn } from "../languages/months.ts";
import { lazily, otherNumberWord } from "../languages/phrases.ts";
import { isWordPassword } from "../secrets/values.ts";
import type { AskedKind, Finding } from "../types.ts";
import { bare, declines, isGivenAsAddress, isGivenAsName, isWording, opensAnswer } from "./wording.ts";

const RULE = "answer";
/** Of a longer message, only the lines that end within these are an answer. */
const LONGEST_ANSWER_CHARS = 400;
/** Under those of rules and labels, which say more. */
const CONFIDENCE = 0.6;

const DAY = "[0-3]?\\d(?:st|nd|rd|th)?";
const YEAR = "(?:,? (?:(?:19|20)\\d\\d|'?\\d\\d))";
const dates = lazily(
  () =>
    new RegExp(
      `(?=(\\b(?:${DAY}[ -]?(?:of )?[a-z]{3,9}\\.?(?:${YEAR}|-?\\d{4}|-\\d\\d)|${DAY} of [a-z]{3,9}|[a-z]{3,9}\\.? (?:the )?${DAY}${YEAR}?|` +
        `[0-3]?\\d [0-3]?\\d${YEAR}|[0-3]\\d[0-3]\\d(?:19|20)?\\d\\d|\\d\\d[01]\\d[0-3]\\d)\\b|${DATE}))`,
      "g",
    ),
);
const ARTICLE = /\b\p{L}{2,3} $/u;
/** Groups of digits and capitals: `(415) 555 0132`, `QQ 12 34 56 C`, `x1234567`. */
const NUMBER =
  /(?<![\w$€£#@.-])(?:[A-Z]{1,3} (?=\d))?[+(]{0,2}[A-Za-z]{0,6}\d[A-Za-z\d]*(?:(?:\) ?|[ ./-]| \()[A-Z]{0,4}\d[A-Za-z\d]*)*(?:[ -][A-HJ-Z](?![\w']))?(?![\w@%])/g;
const TOKEN = /[!#-&(-_a-~À-žЀ-џ]{3,}/g;
const CLAUSE = /[^\n,;!?，、。]+/g;
/** These say that a number is something else's, unless it is an id or a code that was asked for. */
const VAGUE_NUMBER_WORD = /\b(?:id|account|code)\b/g;

const NUMBERS: readonly AskedKind[] = [
  "phone",
  "national_id",
  "card",
  "security_code",
  "iban",
  "bank_account",
  "device_id",
  "plate",
  "one_time_code",
  "pin",
];

/**
 * Takes the values out of a reply one kind after another, the most distinct first. Asked for a name and a date of birth,
 * it takes the date out of `Odile Varga 3/3/85`, which leaves the name by itself.
 */
class Reply {
  readonly found: Finding[] = [];
  readonly #asked: readonly AskedKind[];
  readonly #answered = new Set<AskedKind>();
  /** The text, with line breaks where values have been taken out. */
  #rest: string;

  constructor(text: string, asked: readonly AskedKind[]) {
    this.#rest = text.replace(/[\uff10-\uff19\uff0d]/g, fold);
    this.#asked = asked;
    if (asked.includes("birth_date")) this.#date();
    this.#numbers();
    if (asked.includes("password") || asked.includes("username")) this.#tokens();
    if (asked.includes("word_password") && this.found.length === 0) this.#word();
    if (asked.includes("person")) this.#names();
    if (asked.includes("address")) this.#address();
  }

  #take(kind: AskedKind, type: string, { start, end }: Span): void {
    const finding: Finding = { start, end, type, rule: RULE, confidence: CONFIDENCE, cues: [`question: ${kind}`] };
    if (type === "secret") finding.generic = true;
    this.found.push(finding);
    this.#answered.add(kind);
    this.#rest = this.#rest.slice(0, start) + "\n".repeat(end - start) + this.#rest.slice(end);
  }

  /** Answers tend to come in the order of the questions, so a value is of the first open kind that it fits. */
  #takeAsOneOf(kinds: readonly AskedKind[], span: Span): void {
    const asked = this.#asked.filter((kind) => kinds.includes(kind));
    for (const kind of [...asked.filter((each) => !this.#answered.has(each)), ...asked]) {
      const finding = findValue((kind === "pin" ? "one_time_code" : kind) as ValueKind, this.#rest, span, RULE);
      if (!finding) continue;
      this.#take(kind, finding.type, finding);
      return;
    }
  }

  #date(): void {
    for (const { 1: date, index: start } of matchesOf(dates(), fold(this.#rest))) {
      if (!isBirthDate(date) || (/[a-zа-я]{3}/.test(date) && monthIn(date) === undefined)) continue;
      // With no year, a date in the middle of a sentence is more likely that of a flight.
      if (hasDigits(date, 1, 2) && !opensAnswer(this.#rest.slice(0, start).replace(ARTICLE, ""))) continue;
      this.#take("birth_date", "birth_date", { start, end: start + date.length });
      return;
    }
  }

  #numbers(): void {
    for (const { 0: number, index: start } of matchesOf(NUMBER, this.#rest)) {
      const clause = fold(this.#rest.slice(0, start)).replace(/^.*[\d,.;。、\n]/s, "");
      if (!otherNumberWord().test(clause.replace(VAGUE_NUMBER_WORD, "")))
        this.#takeAsOneOf(NUMBERS, { start, end: start + number.length });
    }
  }

  #tokens(): void {
    for (const { 0: written, index: start } of matchesOf(TOKEN, this.#rest)) {
      const token = written.replace(/[.,;:]+$/, "");
      const end = start + token.length;
      if (!isWording(token, this.#rest.slice(end)) && opensAnswer(this.#rest.slice(0, start)))
        this.#takeAsOneOf(["username", "password"], { start, end });
    }
  }

  /** Letters alone are a password only where they are all of the reply. */
  #word(): void {
    const span = bare(this.#rest, { start: 0, end: this.#rest.length });
    const word = this.#rest.slice(span.start, span.end);
    if (/^[A-Za-z]{6,}$/.test(word) && isWordPassword(word) && !declines(word)) this.#take("password", "secret", span);
  }

  #names(): void {
    for (const { 0: clause, index } of matchesOf(CLAUSE, this.#rest)) {
      const [sentence] = clause.split(/(?<=\p{L}{3})\. | (?:and|[/-]) /u, 1);
      const span = bare(this.#rest, { start: index, end: index + sentence.length });
      const words = this.#rest.slice(span.start, span.end);
      if (isGivenAsName(words)) this.#take("person", "person", span);
      // What follows other words, or a whole name, is the rest of the message.
      else if (words !== "") return;
      if (words.includes(" ")) return;
    }
  }

  #address(): void {
    for (const { 0: line, index } of matchesOf(/[^\n]+/g, this.#rest)) {
      const [sentence] = line.split(/(?<=\p{L}{5}|\d{4})\. |[!?。]/u, 1);
      const span = bare(this.#rest, { start: index, end: index + sentence.length });
      if (isGivenAsAddress(this.#rest.slice(span.start, span.end))) this.#takeAsOneOf(["address"], span);
    }
  }
}

/** The values in a message that only the question before it shows to be personal or secret. */
export function findAnswers(text: string, asked: readonly AskedKind[]): Finding[] {
  const end = text.length <= LONGEST_ANSWER_CHARS ? text.length : text.lastIndexOf("\n", LONGEST_ANSWER_CHARS);
  return end > 0 ? new Reply(text.slice(0, end), asked).found : [];
}
