import type { Setting } from "../code/passages.ts";
import { isListed } from "../notable/lists.ts";
import type { Finding } from "../types.ts";
import { hashLetters } from "./letters.ts";
import { LATIN_WORDS } from "./lexicon.ts";
import { capitalOf, frequencyOf, personOf, ranksOf } from "./traits.ts";

/** A `doubtful` name stands unless the code uses one of its words as an identifier. */
export type Standing = "name" | "doubtful" | "term";

const CUE_UNITS = 32;
/** What says that a person comes next, even among the terms of a program. */
const PERSON_BEFORE =
  /(?:\b(?:authors?|(?:written|created|contributed|reported|reviewed|suggested|requested|approved|maintained|signed-off|authored)[ -]by|thanks(?: to)?|(?:agreed|checked|discussed|check|talk|talked) (?:with|to)|ask(?:ed)?|cc|dear|hi|hello|customer|patient|my name is|I am|I'm|\(c\)(?: [\d-]{4,9})?)[:,]?[ \t]+|\b(?:TODO|FIXME)\()$/i;
const PERSON_AFTER = /^(?: <[\w.+-]+@| (?:said|asked|told|thinks|wrote|wants|suggested|promised)\b)/;
/** Nobody says "the Maria" or "Maria 2.4". */
const TERM_BEFORE = /\b(?:the|an?|this|each|every) $|\w[-/]$/i;
const TERM_AFTER = /^(?: v?\d+\.\d|-[a-z\d])/;
const TITLE = /^(?:Mrs?|Ms|Miss|Dr|Prof)\.? /;
const INITIALS = /^\p{Lu}\.(?: |\p{Lu}\.)/u;
const WORD = /[\p{L}\p{M}]{2,}/gu;
const CAPITALISED = /^(?:Ma?c|D[aei]|L[ae]|Van)?\p{Lu}[\p{Ll}\p{M}]+$/u;
const QUOTE = /["'`>]/;
/** The tagger's confidence from which words that no list knows count: as a full name, and alone in a sentence. */
const SURE_FULL_NAME = 0.7;
const SURE_WORD = 0.7;
const FAIRLY_SURE = 0.6;

const givenRank = (traits: number): number => ranksOf(traits) & 3;
const isName = (traits: number): boolean => personOf(traits) >= 8 && capitalOf(traits) >= 8;
const isGivenName = (traits: number): boolean => isName(traits) && givenRank(traits) >= 1;
const isCommonGivenName = (traits: number): boolean =>
  isName(traits) && givenRank(traits) >= 2 && personOf(traits) >= 9;
const isEveryday = (traits: number): boolean => frequencyOf(traits) >= 3 && personOf(traits) < 6 && ranksOf(traits) < 8;

/** In a comment, Newton is a method and Darwin a kernel. */
const hasNamesake = (name: string): boolean =>
  (["namesake", "notable", "named-thing"] as const).some((kind) => isListed(kind, hashLetters(name)));

const standsIf = (holds: boolean): Standing => (holds ? "doubtful" : "term");

function fullNameStanding(traits: number[], isCapitalised: boolean, confidence: number): Standing {
  const [first, last] = [traits[0], traits[traits.length - 1]];
  if (isGivenName(first) && isName(last)) return isCapitalised || isCommonGivenName(first) ? "name" : "term";
  if (!isCapitalised) return standsIf(isCommonGivenName(first) && givenRank(first) === 3 && !isEveryday(last));
  return standsIf(
    isGivenName(first) || (!traits.some(isEveryday) && (traits.some(isName) || confidence >= SURE_FULL_NAME)),
  );
}

/**
 * In and beside code, a strange word is a term far more often than a name. So the tagger's guess needs a second
 * witness: the sentence, the form of a full name, or the lists of names.
 */
export function standingOf(text: string, { type, start, end, confidence }: Finding, setting: Setting): Standing {
  if (type !== "person" || setting === "prose") return "name";
  const name = text.slice(start, end);
  if (/[\u4e00-\u9fff]/.test(name) || TITLE.test(name)) return "name";
  const words = name.match(WORD);
  if (words === null) return "term";
  const traits = words.map((word) => LATIN_WORDS.get(hashLetters(word)));
  const [first] = traits;
  const isCapitalised = CAPITALISED.test(words[0]) && CAPITALISED.test(words[words.length - 1]);
  const before = text.slice(Math.max(0, start - CUE_UNITS), start);
  const after = text.slice(end, end + CUE_UNITS);
  if ((isCapitalised || isName(first)) && (PERSON_BEFORE.test(before) || PERSON_AFTER.test(after))) return "name";
  const isFullName = words.length > 1 && name.includes(" ");
  const standing = isFullName ? fullNameStanding(traits, isCapitalised, confidence) : undefined;
  if (standing === "name") return standing;
  if (TERM_BEFORE.test(before) || TERM_AFTER.test(after)) return "term";
  if (standing) return standing;
  if (INITIALS.test(name)) return standsIf(isCapitalised && !isEveryday(first));
  // "Jean-Pierre", but not "Miller-Rabin".
  if (name.includes("-")) return standsIf(isCapitalised && traits.every(isCommonGivenName));
  if (!isCapitalised) return standsIf(name.length > 3 && isCommonGivenName(first) && givenRank(first) === 3);
  // A fixture's variable is often named after its value: alice = User("Alice").
  const isWholeString = QUOTE.test(before.slice(-1)) && (after[0] === before.at(-1) || after[0] === "<");
  if (
    setting === "in-code" &&
    givenRank(first) < 3 &&
    !isWholeString &&
    (confidence < FAIRLY_SURE || hasNamesake(name))
  )
    return "term";
  if (isCommonGivenName(first)) return isWholeString && givenRank(first) === 3 ? "name" : "doubtful";
  if (setting === "in-code")
    return standsIf(isWholeString && (isGivenName(first) || (isName(first) && confidence >= SURE_WORD)));
  return standsIf(isName(first) || (confidence >= SURE_WORD && frequencyOf(first) <= 2));
}

/** The words of a name as identifiers would hold them. */
export const plainWordsOf = (name: string): string[] =>
  name.toLowerCase().match(/(?<!\p{L})[a-z]{3,}(?!\p{L})/gu) ?? [];
