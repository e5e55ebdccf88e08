import type { Span } from "../../base/text.ts";
import { fold } from "./fold.ts";
import { EDGE, perLanguage } from "./phrases.ts";
import { SENTENCE_END, type Setting } from "./setting.ts";

const MOST_FILLERS = 5;

const fillers = (filler: string): string => `(?:[ ,、]{0,2}${EDGE}${filler}${EDGE}){0,${MOST_FILLERS}}[ ,、-]{0,2}$`;
const CLAIM = perLanguage((phrase) => `${EDGE}${phrase("claim")}${EDGE}${fillers(phrase("filler"))}`);
const CLAIM_OF_NAMED = perLanguage(
  (phrase) => `(?:^|[,)]) ${phrase("claimOfNamed")}${EDGE}${fillers(phrase("filler"))}`,
);
const CLAIM_AFTER = perLanguage((phrase) => `^(?:[と과와、,] ?[^\\s。.]{2,8}?)?${phrase("claimAfter")}`);
const AFFILIATION = perLanguage((phrase) => `${EDGE}${phrase("affiliation")}${EDGE}${fillers(phrase("filler"))}`);
const AFFILIATION_AFTER = perLanguage((phrase) => `^${phrase("affiliationAfter")}`);
const ONLY_FILLERS = perLanguage((phrase) => `^${fillers(phrase("filler"))}`);
const UNLESS = perLanguage((phrase) => `${EDGE}${phrase("unless")}${EDGE}`);
const SOMEONE = perLanguage((phrase) => `${EDGE}${phrase("someone")}${EDGE}`);

const VAGUE_INCOME = perLanguage((phrase) => `^${phrase("vagueIncome")}$`);
const PERIOD = perLanguage((phrase) => `^(?:[^.!?\\n]|\\.\\d){0,40}?${EDGE}${phrase("period")}${EDGE}`);

const sentenceBefore = ({ before }: Setting): string => (before.split(SENTENCE_END).at(-1) ?? "").trimStart();
const isInDoubt = (sentence: string, language: string): boolean =>
  UNLESS(language).test(sentence.slice(sentence.lastIndexOf(",") + 1));

/** What stands between an earlier finding and the cue, if one sentence holds both. */
function since(earlier: Span | undefined, { cue }: Setting, sentence: string): string | undefined {
  const distance = earlier ? cue.start - earlier.end : -1;
  return distance >= 0 && distance <= sentence.length ? sentence.slice(sentence.length - distance) : undefined;
}

/** The cue itself, where the sentence says it of somebody: `ich habe Asthma`, but not `was ist Asthma?`. */
export function claimed(setting: Setting): Span | undefined {
  const { cue, previous } = setting;
  const sentence = sentenceBefore(setting);
  const follows = (earlier: Span | undefined, pattern: (language: string) => RegExp): boolean => {
    const between = since(earlier, setting, sentence);
    return between !== undefined && pattern(cue.language).test(between);
  };
  const isClaimed =
    CLAIM(cue.language).test(sentence) ||
    CLAIM_AFTER(cue.language).test(setting.after) ||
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

/** Whether the cue is about the pay of somebody in particular. `cobro 40 €` may be a charge, unless `al mes` follows. */
export function isSomeonesPay(setting: Setting): boolean {
  const { text, cue, after } = setting;
  const sentence = sentenceBefore(setting);
  const word = fold(text.slice(cue.start, cue.end));
  if (VAGUE_INCOME(cue.language).test(word) && !PERIOD(cue.language).test(after)) return false;
  const words = sentence + word + after.split(" ", 2).join(" ");
  const isPersonal = SOMEONE(cue.language).test(words) || since(setting.person, setting, sentence) !== undefined;
  return isPersonal && !isInDoubt(words, cue.language);
}
