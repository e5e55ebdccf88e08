import type { Span } from "../../base/text.ts";
import { isRankedName } from "../tagger/listed-names.ts";
import type { Finding } from "../types.ts";
import { LONGEST_FORM_CHARS } from "./forms.ts";
import { isFrequentWord } from "./name-words.ts";
import { PACKS } from "./packs.ts";
import { lazily } from "./phrases.ts";
import { NUMBER_CONFIDENCE } from "./setting.ts";

const GAP = /^(?:[ ,(/]{1,3}|,? ?\r?\n| - )(?=\d)/;
const LONGEST_GAP_CHARS = 5;
/** What would make the number a part of a longer one, a time stamp or a sum. */
const ENDS = "(?![\\w@%]|[.,:-]\\d|/\\d(?!\\d\\d)| \\d\\d:| ?(?:[€$£]|z[lł]|eur|bytes))";
/** A date of birth and two phones. */
const MOST_NUMBERS = 3;

const forms = lazily(() =>
  PACKS.flatMap((pack) => pack.forms ?? [])
    .filter(({ afterName }) => afterName)
    .map((form) => ({ ...form, shape: new RegExp(`^(?:${form.pattern})${ENDS}`) })),
);

function numberAfter(text: string, at: number): Finding | undefined {
  const gap = GAP.exec(text.slice(at, at + LONGEST_GAP_CHARS));
  if (!gap) return undefined;
  const start = at + gap[0].length;
  const rest = text.slice(start, start + LONGEST_FORM_CHARS);
  for (const { shape, type, id } of forms()) {
    const length = shape.exec(rest)?.[0].length;
    if (length) return { start, end: start + length, type, rule: id, confidence: NUMBER_CONFIDENCE };
  }
  return undefined;
}

/** Numbers that only their place gives away, right after a name or an address: `Eva Sanz 03/04/1990 655123456`. */
export function findContactLines(text: string, leads: readonly Finding[]): Finding[] {
  const found: Finding[] = [];
  for (const lead of leads) {
    let number = numberAfter(text, lead.end);
    for (let count = 0; number && count < MOST_NUMBERS; count++) {
      if (lead.type === "person" || number.type === "phone") found.push(number);
      number = numberAfter(text, number.end);
    }
  }
  return found;
}

const TWO_WORDS = /(?<=^|\n)(\p{L}{2,16}) (\p{L}{2,20})(?=,?[ \n]$)/u;
/** More than those words take, so that the start of this stretch is not mistaken for that of a line. */
const LINE_CHARS = 42;

/** Two listed names that open a line of contact details, though each is a word too: `Bas Kok 0612345678`. */
export function nameBefore(text: string, number: Span): Span | undefined {
  const from = Math.max(0, number.start - LINE_CHARS);
  const match = TWO_WORDS.exec(text.slice(from, number.start));
  if (!match?.slice(1).every((word) => isRankedName(word) && !isFrequentWord(word))) return undefined;
  const start = from + match.index;
  const end = start + match[0].length;
  return numberAfter(text, end) ? { start, end } : undefined;
}

const LAST_NUMBER = /,?\s\d{9,12}$/;

/** The tagger may read a phone as the end of the address before it, and a tool would get the two as one. */
export function withoutPhone(text: string, guess: Finding): Finding {
  const cut = guess.type === "address" ? text.slice(guess.start, guess.end).search(LAST_NUMBER) : -1;
  const phone = cut > 0 ? numberAfter(text, guess.start + cut) : undefined;
  return phone?.end === guess.end ? { ...guess, end: guess.start + cut } : guess;
}
