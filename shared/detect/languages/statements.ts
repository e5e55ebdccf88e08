import type { Span } from "../../base/text.ts";
import type { Finding } from "../types.ts";
import { affiliated, claimed } from "./claims.ts";
import { type Cue, visitCues } from "./cues.ts";
import { byForm } from "./forms.ts";
import { income } from "./income.ts";
import { type CueType, LANGUAGES } from "./packs.ts";
import { password } from "./passwords.ts";
import { findPredicates } from "./predicates.ts";
import { CONFIDENCE, NUMBER_CONFIDENCE, type Setting, settingOf } from "./setting.ts";
import { birthDate, nationalId, nextPhone, phone, type Value } from "./values.ts";

const READERS: Record<Exclude<CueType, "subject">, (setting: Setting) => Value | undefined> = {
  birth_date: birthDate,
  phone,
  national_id: nationalId,
  secret: password,
  income,
  health: claimed,
  religion: claimed,
  sexuality: claimed,
  politics: affiliated,
};

const ruleOf = (type: string, language: string): string => `${type.replace("_", "-")}-stated-${language}`;

/** The rules that findings of the language packs name. */
export const languageRules = (): { id: string; type: string }[] =>
  Object.entries(LANGUAGES).flatMap(([language, { cues = {}, forms = [] }]) => [
    ...Object.keys(cues)
      .filter((type) => type in READERS)
      .map((type) => ({ id: ruleOf(type, language), type })),
    ...forms,
  ]);

/** What the language packs find. `people` are the private people that the text names, in order. */
export function findStatements(
  text: string,
  people: readonly Finding[],
  byRules: (text: string) => Finding[],
): Finding[] {
  const subjects: Span[] = [...people];
  const found: Finding[] = [];
  let named = 0;
  const personBefore = ({ start }: Span): Finding | undefined => {
    while (named < people.length && people[named].end <= start) named++;
    return named > 0 ? people[named - 1] : undefined;
  };
  const onCue = (cue: Cue): void => {
    const { type, language } = cue;
    if (type === "subject") {
      subjects.push(cue);
      return;
    }
    const previous = found.at(-1);
    // A longer cue has been read here already.
    if (previous?.type === type && previous.start <= cue.start && cue.start < previous.end) return;
    const value = READERS[type](settingOf(text, cue, personBefore(cue), previous));
    if (!value) return;
    const finding: Finding = {
      start: value.start,
      end: value.end,
      type,
      rule: ruleOf(type, language),
      confidence: type === "phone" ? NUMBER_CONFIDENCE : CONFIDENCE,
    };
    if (value.checksum) finding.checksum = value.checksum;
    if (type === "secret") finding.generic = true;
    found.push(finding);
    const next = type === "phone" && value.start >= cue.end && nextPhone(settingOf(text, { ...cue, end: value.end }));
    if (next) found.push({ ...finding, start: next.start, end: next.end });
  };
  visitCues(text, onCue, (number) => {
    const finding = byForm(text, number, personBefore(number));
    if (finding) found.push(finding);
  });
  if (subjects.length === 0) return found;
  return found.concat(
    findPredicates(
      text,
      subjects.sort((a, b) => a.start - b.start),
      byRules,
    ),
  );
}
