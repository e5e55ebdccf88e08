import type { Span } from "../../base/text.ts";
import type { Phrase } from "./packs.ts";
import { EDGE, perLanguage } from "./phrases.ts";
import { cueWord, SENTENCE_END, type Setting } from "./setting.ts";

const MOST_FILLERS = 5;

const fillers = (filler: string): string => `(?:[ ,、]{0,2}${EDGE}${filler}${EDGE}){0,${MOST_FILLERS}}[ ,、:(-]{0,3}$`;
const leadingUp = (name: Phrase): ((language: string) => RegExp) =>
  perLanguage((phrase) => `${EDGE}(?<!${EDGE}${phrase("denial")} )${phrase(name)}${EDGE}${fillers(phrase("filler"))}`);
const CLAIM = leadingUp("claim");
const CLAIM_OF_NAMED = perLanguage(
  (phrase) => `(?:^|[,)]) ${phrase("claimOfNamed")}${EDGE}${fillers(phrase("filler"))}`,
);
const CLAIM_AFTER = perLanguage((phrase) => `^(?:(?:[と과와、,]|이?랑) ?[^\\s。.]{2,8}?)?${phrase("claimAfter")}`);
const FRAGMENT = perLanguage((phrase) => `^${phrase("fragment")}`);
const DETAIL = perLanguage((phrase) => `${EDGE}${phrase("detail")} ?$`);
const DETAIL_AFTER = perLanguage((phrase) => `^ ?${phrase("detailAfter")}${EDGE}`);
const OTHER_SENSE = perLanguage((phrase) => `^${phrase("otherSense")}`);
const AFFILIATION = leadingUp("affiliation");
const AFFILIATION_AFTER = perLanguage((phrase) => `^${phrase("affiliationAfter")}`);
const ONLY_FILLERS = perLanguage((phrase) => `^${fillers(phrase("filler"))}`);
const UNLESS = perLanguage((phrase) => `${EDGE}${phrase("unless")}${EDGE}`);

export const sentenceBefore = ({ before }: Setting): string => (before.split(SENTENCE_END).at(-1) ?? "").trimStart();
export const isInDoubt = (sentence: string, language: string): boolean =>
  UNLESS(language).test(sentence.slice(sentence.lastIndexOf(",") + 1));

/** What stands between an earlier finding and the cue, if one sentence holds both. */
export function gapBetween(earlier: Span | undefined, { cue }: Setting, sentence: string): string | undefined {
  const distance = earlier ? cue.start - earlier.end : -1;
  return distance >= 0 && distance <= sentence.length ? sentence.slice(sentence.length - distance) : undefined;
}

/** Widens the cue by the words that would give it away, as `Typ 2` does for `Diabetes`. */
function withDetails(setting: Setting): Setting {
  const { cue, before, after } = setting;
  const lead = DETAIL(cue.language).exec(before)?.[0].length ?? 0;
  const tail = DETAIL_AFTER(cue.language).exec(after)?.[0].length ?? 0;
  return {
    ...setting,
    cue: { ...cue, start: cue.start - lead, end: cue.end + tail },
    before: before.slice(0, before.length - lead),
    after: after.slice(tail),
  };
}

/** Chat leaves out the writer: `schwanger im 5. Monat`. Such a fragment opens its clause, perhaps with a count of weeks. */
function isFragment(setting: Setting, sentence: string): boolean {
  const lead = /(?:^|[,，、] ?)(\d\d? \S+ )?$/.exec(sentence);
  return lead !== null && FRAGMENT(setting.cue.language).test((lead[1] ?? "") + cueWord(setting) + setting.after);
}

/** The cue itself, where the sentence says it of somebody: `ich habe Asthma`, but not `was ist Asthma?`. */
export function claimed(bare: Setting): Span | undefined {
  if (OTHER_SENSE(bare.cue.language).test(bare.after)) return undefined;
  const setting = withDetails(bare);
  const { cue, previous } = setting;
  const sentence = sentenceBefore(setting);
  const follows = (earlier: Span | undefined, pattern: (language: string) => RegExp): boolean => {
    const between = gapBetween(earlier, setting, sentence);
    return between !== undefined && pattern(cue.language).test(between);
  };
  const isClaimed =
    CLAIM(cue.language).test(sentence) ||
    CLAIM_AFTER(cue.language).test(setting.after) ||
    isFragment(setting, sentence) ||
    follows(setting.person, CLAIM_OF_NAMED) ||
    (previous?.type === cue.type && follows(previous, ONLY_FILLERS));
  return isClaimed && !isInDoubt(sentence, cue.language) ? cue : undefined;
}

/** The same for a party, which one belongs to or votes for, and does not have. */
export function affiliated(setting: Setting): Span | undefined {
  const { cue } = setting;
  const sentence = sentenceBefore(setting);
  const isSaid = AFFILIATION(cue.language).test(sentence) || AFFILIATION_AFTER(cue.language).test(setting.after);
  return isSaid && !isInDoubt(sentence, cue.language) ? cue : undefined;
}
