import type { Span } from "../../base/text.ts";
import { isInReferenceRecord } from "../code/reference-tables.ts";
import { countAlone, usedAsPrefixes, usedAsTerms, usedInCode } from "../code/vocabulary.ts";
import type { Finding } from "../types.ts";
import { isFullName, isNameWord, isRankedName, isTopGivenWord } from "./listed-names.ts";

/** From this confidence the sentence itself says that it is about a person. */
const SURE = 0.96;

/** The words of a name as identifiers would hold them. */
const plainWordsOf = (name: string): string[] => name.toLowerCase().match(/(?<!\p{L})[a-z]{3,}(?!\p{L})/gu) ?? [];

/** Identifiers are in ASCII, so a word of another alphabet shows that it is no name by being in small letters too. */
const isForeignWord = (text: string, name: string): boolean =>
  /^\p{L}+$/u.test(name) && /[À-ӿ]/.test(name) && !isTopGivenWord(name) && text.includes(name.toLowerCase());

const LIKELY = 0.9;
const WRITTEN_AS_NAME = /\p{Lu}['’]?\p{Ll}|\p{Lo}/u;

/** Strings and comments are full of rare words in small letters or in capitals, so there a name in those must be a known one. */
export function isSpelledAsCode(text: string, { start, end, confidence }: Finding): boolean {
  const value = text.slice(start, end);
  return confidence < LIKELY && !WRITTEN_AS_NAME.test(value) && !isTopGivenWord(value) && !isFullName(value);
}

const OUTVOTED_FROM = 6;
const OUTVOTED_RATIO = 4;

/** A common given name says nothing against a full name, though "May" is all over a log. */
function leadOf(name: string): string {
  const lead = /^[A-Z][A-Za-z]+\b/.exec(name)?.[0] ?? "";
  return lead !== name && isTopGivenWord(lead) ? "" : lead;
}

/** The first words of `unsure` names that the tagger passes over nearly everywhere else: the "Cloud" of "Cloud Dataproc". */
function outvoted(text: string, names: string[], unsure: string[]): Set<string> {
  const tagged = new Map<string, number>();
  for (const word of names.flatMap((name) => name.split(/\W/))) tagged.set(word, (tagged.get(word) ?? 0) + 1);
  const counts = countAlone(text, new Set(unsure.map(leadOf).filter(Boolean)));
  const isOutvoted = ([word, count]: [string, number]): boolean =>
    count >= OUTVOTED_FROM && count > OUTVOTED_RATIO * (tagged.get(word) ?? 0);
  return new Set([...counts].filter(isOutvoted).map(([word]) => word));
}

/**
 * The names in and beside code that the whole text shows to be terms, which the network's few words cannot. One mistaken
 * name would be hidden wherever its words appear, and a project's own terms appear thousands of times.
 */
export function termsAmong(text: string, passages: readonly Span[], found: Finding[]): Set<Finding> {
  const nameOf = ({ start, end }: Span): string => text.slice(start, end);
  const unsure = found.filter((finding) => finding.confidence < SURE && !isFullName(nameOf(finding)));
  if (unsure.length === 0) return new Set();
  const names = unsure.map(nameOf);
  // A fixture's variable is often named after its person: alice = User("Alice").
  const words = names.flatMap(plainWordsOf).filter((word) => !isTopGivenWord(word));
  const strange = new Set(words.filter((word) => !isNameWord(word) || !isRankedName(word)));
  const lone = new Set(names.map((name) => name.toLowerCase()).filter((word) => strange.has(word)));
  const vetoes = new Set([
    ...usedInCode(text, passages, new Set(words)),
    ...usedAsPrefixes(text, strange),
    ...usedAsTerms(text, lone),
  ]);
  const passedOver = outvoted(text, found.map(nameOf), names);
  const isTerm = (finding: Finding, at: number): boolean =>
    passedOver.has(leadOf(names[at])) ||
    isForeignWord(text, names[at]) ||
    plainWordsOf(names[at]).some((word) => vetoes.has(word)) ||
    isInReferenceRecord(text, finding);
  return new Set(unsure.filter(isTerm));
}
