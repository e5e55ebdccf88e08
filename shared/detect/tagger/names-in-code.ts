import type { Setting } from "../code/passages.ts";
import { isInReferenceRecord } from "../code/reference-tables.ts";
import { isListed } from "../notable/lists.ts";
import type { Finding } from "../types.ts";
import { hashLetters } from "./letters.ts";
import { LATIN_WORDS } from "./lexicon.ts";
import { capitalOf, frequencyOf, personOf, placeOf, ranksOf } from "./traits.ts";

/**
 * A `doubtful` name stands unless the code uses one of its words as an identifier. A `weak` one falls too if the text
 * has such a word anywhere in small letters or inside an identifier. Both fall if the text has the same words as a
 * `term`, which its neighbours say is no person. One that is `unproven` just has no witness.
 */
export type Certainty = "name" | "doubtful" | "weak" | "unproven" | "term";

const CUE_UNITS = 32;
/** What says that a person comes next, even among the terms of a program. */
const PERSON_BEFORE =
  /(?:\b(?:authors?|(?:written|created|contributed|reported|reviewed|suggested|requested|approved|maintained|signed-off|authored)[ -]by|thanks(?: to)?|(?:agreed|checked|discussed|check|talk|talked) (?:with|to)|ask(?:ed)?|cc|dear|hi|hello|customer|patient|my name is|I am|I'm|\(c\)(?: [\d-]{4,9})?)[:,]?[ \t]+|\b(?:TODO|FIXME)\()$/i;
const PERSON_AFTER = /^(?: <[\w.+-]+@| (?:said|says|owns|asked|told|thinks|wrote|wants|suggested|promised)\b)/;
/** Nobody says "the Maria" or "Maria 2.4". */
const TERM_BEFORE =
  /\b(?:the|an?|this|each|every|saint|san|santa|struct|enum|trait|impl|typedef|namespace) $|\w[-/]$|::$|font(?:-family)?\W{1,4}$/i;
/** What an abbreviation stands for, in whatever language. */
const EXPANSION_BEFORE = /\b(?!C[EFOT]O|TODO|FIXME|XXX|NOTE)[A-Z]{3,} \($/;
/** The last word of a place's or a currency's name. */
const KIND_AT_END = / (?:Islands?|Atoll|Reef|River|Valley|Bay|Province|County|District|Republic|Dollar|Franc|Peso)$/;
/** A call or a list that takes people, up to one of its strings. */
const PEOPLE_CODE =
  /(?:(?:greet|hello|invite|user|person|customer|employee|student)\(|(?:member|user|friend|customer|employee|author|student|guest|attendee|people)s?\W{1,5}[[(])[^\n()]{0,24}$/i;
/** Nor "Maria::new", "Maria.org", "Maria int64" or "Maria is deprecated". */
const TERM_AFTER =
  /^(?: v?\d+\.\d|-[a-zA-Z\d](?![a-z]{2})|-[a-z]|::|,? (?:LLC|Inc|Ltd|GmbH|Co)\b|\.[a-z]|[ \t]+(?:\*?\[\d*\]|u?int\d*\b|float\d|bool\b)| (?:library|framework|module|package|format|project|license|algorithm|encoding|syntax|script|font|layouts?|protocol|support|series|entropy|checksum|integrator|spline|compiler|targets?|badge|languages?|Islands?|[Cc]ontributors|[Pp]roject|[Aa]uthors|class|type|function|is (?:present|installed|enabled|deprecated|supported))\b)/;
const TITLE = /^(?:Mrs?|Ms|Miss|Dr|Prof)\.? /;
const INITIALS = /^\p{Lu}\.(?: |\p{Lu}\.)/u;
const WORD = /[\p{L}\p{M}]{2,}/gu;
const CAPITALISED = /^(?:Ma?c|D[aei]|L[ae]|Van)?\p{Lu}[\p{Ll}\p{M}]+$/u;
const QUOTE = /["'`>]/;
/** The tagger's confidence from which words that no list knows count: as a full name, and alone in a sentence. */
const SURE_FULL_NAME = 0.7;
const SURE_WORD = 0.7;
const FAIRLY_SURE = 0.6;

const traitsOf = (word: string): number => LATIN_WORDS.get(hashLetters(word));
const givenRank = (traits: number): number => ranksOf(traits) & 3;
const isName = (traits: number): boolean => personOf(traits) >= 8 && capitalOf(traits) >= 8;
const isGivenName = (traits: number): boolean => isName(traits) && givenRank(traits) >= 1;
const isCommonGivenName = (traits: number): boolean =>
  isName(traits) && givenRank(traits) >= 2 && personOf(traits) >= 9;
const isTopGivenName = (traits: number): boolean => isCommonGivenName(traits) && givenRank(traits) === 3;
const isEveryday = (traits: number): boolean => frequencyOf(traits) >= 3 && personOf(traits) < 6 && ranksOf(traits) < 8;

/** In a comment, Newton is a method and Darwin a kernel. */
const hasNamesake = (name: string): boolean =>
  (["namesake", "notable", "named-thing"] as const).some((kind) => isListed(kind, hashLetters(name)));

const standsIf = (holds: boolean): Certainty => (holds ? "doubtful" : "unproven");
const weakIf = (holds: boolean): Certainty => (holds ? "weak" : "unproven");

export const stands = (certainty: Certainty): boolean => certainty !== "term" && certainty !== "unproven";

export const isTopGivenWord = (word: string): boolean => isTopGivenName(traitsOf(word));
export const isNameWord = (word: string): boolean => isName(traitsOf(word));

/** Arn and Ty, but not Bob or Raj. */
export const isAbbreviation = (word: string): boolean => /^[A-Za-z]{1,3}$/.test(word) && givenRank(traitsOf(word)) < 2;

/** A word that the lexicon knows, and not as anyone's name; or a product's. */
function isThingWord(word: string): boolean {
  const traits = traitsOf(word);
  if (isListed("thing", hashLetters(word))) return true;
  return traits !== 0 && personOf(traits) < 8 && (ranksOf(traits) === 0 || isListed("named-thing", hashLetters(word)));
}

/** Capitalised like a name, though no word of it is one: "Shared Storage". */
export const isTitleOfThing = (name: string): boolean =>
  /^[A-Za-z ]+$/.test(name) && name.split(" ").every((word) => isThingWord(word) && frequencyOf(traitsOf(word)) >= 3);

function fullNameCertainty(words: string[], isCapitalised: boolean, confidence: number): Certainty {
  const traits = words.map(traitsOf);
  const [first, last] = [traits[0], traits[traits.length - 1]];
  if (words[0] === words[1] && !isCapitalised) return "unproven";
  if (isGivenName(first) && isName(last)) return isCapitalised || isCommonGivenName(first) ? "name" : "unproven";
  if (!isCapitalised) return standsIf(isTopGivenName(first) && !isEveryday(last) && !CAPITALISED.test(words[0]));
  if (isGivenName(first)) return "doubtful";
  if (traits.some(isEveryday) || isThingWord(words[0]) || (isThingWord(words[words.length - 1]) && !isName(first)))
    return "term";
  // "Crimean Tatar": both are known, and neither is on a list of given names or a common surname.
  if (
    traits.every((each) => frequencyOf(each) >= 3 && givenRank(each) === 0 && ranksOf(each) < 8) &&
    placeOf(first) >= 3
  )
    return "term";
  return standsIf(traits.some(isName) || confidence >= SURE_FULL_NAME);
}

/** A string that is one word is data, and a fixture's variable is often named after it: alice = User("Alice"). */
function stringCertainty(word: string, confidence: number, before: string): Certainty {
  const traits = traitsOf(word);
  if (isTopGivenName(traits)) return "name";
  if (isAbbreviation(word) && !PEOPLE_CODE.test(before)) return "unproven";
  if (isGivenName(traits) || (isName(traits) && confidence >= SURE_WORD)) return "doubtful";
  return weakIf(frequencyOf(traits) <= 2 && PEOPLE_CODE.test(before));
}

/** One capitalised word of a comment, a longer string or a tool's output, with no cue. */
function wordCertainty(word: string, confidence: number, setting: Setting): Certainty {
  const traits = traitsOf(word);
  if (setting === "in-code" && word.length <= 3 && !isTopGivenName(traits)) return "unproven";
  if (setting === "in-code")
    return weakIf(
      isTopGivenName(traits) || (isCommonGivenName(traits) && confidence >= FAIRLY_SURE && !hasNamesake(word)),
    );
  if (isName(traits) && ranksOf(traits) !== 0) return "doubtful";
  return weakIf(isName(traits) || (confidence >= SURE_WORD && frequencyOf(traits) <= 2));
}

/**
 * In and beside code, a strange word is a term far more often than a name. So the tagger's guess needs a second
 * witness: the sentence, the form of a full name, or the lists of names.
 */
export function certaintyOf(text: string, { type, start, end, confidence }: Finding, setting: Setting): Certainty {
  if (type !== "person" || setting === "prose") return "name";
  const name = text.slice(start, end);
  if (/[\u4e00-\u9fff]/.test(name) || TITLE.test(name)) return "name";
  const words = name.match(WORD);
  if (words === null) return "term";
  const traits = words.map(traitsOf);
  const [first] = traits;
  const isCapitalised = CAPITALISED.test(words[0]) && CAPITALISED.test(words[words.length - 1]);
  const before = text.slice(Math.max(0, start - CUE_UNITS), start);
  const after = text.slice(end, end + CUE_UNITS);
  if ((isCapitalised || isName(first)) && (PERSON_BEFORE.test(before) || PERSON_AFTER.test(after))) return "name";
  const isFullName = words.length > 1 && name.includes(" ");
  const certainty = isFullName ? fullNameCertainty(words, isCapitalised, confidence) : undefined;
  if (certainty === "name") return certainty;
  if (isInReferenceRecord(text, { start, end })) return "term";
  if (TERM_BEFORE.test(before) || TERM_AFTER.test(after) || KIND_AT_END.test(name)) return "term";
  if (isFullName && !isGivenName(first) && EXPANSION_BEFORE.test(before)) return "term";
  if (certainty) return certainty;
  if (INITIALS.test(name)) return standsIf(isCapitalised && !isEveryday(first));
  // "Jean-Pierre", but not "Miller-Rabin".
  if (name.includes("-")) return standsIf(isCapitalised && traits.every(isCommonGivenName));
  const isWholeString = QUOTE.test(before.slice(-1)) && (after[0] === before.at(-1) || after[0] === "<");
  if (!isCapitalised)
    return standsIf(name.length > 3 && isTopGivenName(first) && (isWholeString || setting === "beside-code"));
  if (isWholeString) return stringCertainty(name, confidence, before);
  return wordCertainty(name, confidence, setting);
}
