import type { Span } from "../../base/text.ts";
import { countAlone, usedAsPrefixes, usedAsTerms, usedInCode } from "../code/vocabulary.ts";
import type { Finding } from "../types.ts";
import { type Certainty, isNameWord, isTopGivenWord } from "./names-in-code.ts";

/** The words of a name as identifiers would hold them. */
const plainWordsOf = (name: string): string[] => name.toLowerCase().match(/(?<!\p{L})[a-z]{3,}(?!\p{L})/gu) ?? [];

const MANY_NAMES = 8;
const LEAST_SURE_SHARE = 0.15;

/** Among many people, some have names that the lists know. Among fonts, scripts or months, hardly any word does. */
function listsThings(names: string[], certainties: Certainty[]): boolean {
  const count = new Set(names).size;
  const sure = new Set(names.filter((_, at) => certainties[at] === "name"));
  return count >= MANY_NAMES && sure.size < count * LEAST_SURE_SHARE;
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
 * The findings that stand once the whole text is heard. One mistaken name would be hidden wherever its words appear,
 * and a project's own terms appear thousands of times.
 */
export function withoutTerms(
  text: string,
  passages: readonly Span[],
  found: Finding[],
  certainties: Certainty[],
): Finding[] {
  if (certainties.every((certainty) => certainty === "name")) return found;
  const names = found.map(({ start, end }) => text.slice(start, end));
  const thatAre = (certainty: Certainty): string[] => names.filter((_, at) => certainties[at] === certainty);
  // "The Okafor account" does not make a thing of Okafor.
  const terms = new Set(thatAre("term").filter((name) => !isNameWord(name)));
  const doubtful = thatAre("doubtful").flatMap(plainWordsOf);
  const prefixes = usedAsPrefixes(text, new Set(doubtful.filter((word) => !isNameWord(word))));
  const vetoes = {
    doubtful: new Set([...usedInCode(text, passages, new Set(doubtful)), ...prefixes]),
    weak: usedAsTerms(text, new Set(thatAre("weak").flatMap(plainWordsOf))),
  };
  const passedOver = outvoted(text, names, [...thatAre("doubtful"), ...thatAre("weak")]);
  const isCatalogue = listsThings(names, certainties);
  return found.filter((_, at) => {
    const certainty = certainties[at];
    if (certainty !== "doubtful" && certainty !== "weak") return certainty === "name";
    if (isCatalogue && !names[at].includes(" ") && !isTopGivenWord(names[at])) return false;
    if (passedOver.has(leadOf(names[at]))) return false;
    return !terms.has(names[at]) && !plainWordsOf(names[at]).some((word) => vetoes[certainty].has(word));
  });
}
