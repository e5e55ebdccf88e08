import type { Span } from "../../base/text.ts";
import type { Finding } from "../types.ts";
import { affiliated, claimed } from "./claims.ts";
import { nameBefore } from "./contact-lines.ts";
import { type Cue, visitCues } from "./cues.ts";
import { byForm } from "./forms.ts";
import { income } from "./income.ts";
import { statedNames } from "./names.ts";
import { type CueType, LANGUAGES } from "./packs.ts";
import { password } from "./passwords.ts";
import { findPredicates } from "./predicates.ts";
import { CONFIDENCE, NUMBER_CONFIDENCE, type Setting, settingOf } from "./setting.ts";
import { birthDate, isOutOfReach, nationalId, nextPhone, phone, type Value } from "./values.ts";

const READERS: Record<Exclude<CueType, "subject" | "person">, (setting: Setting) => Value | undefined> = {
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

/** No name fits between a cue and a value that are this close. */
const TOUCHING_CHARS = 1;

const CONTACT_LINE = { type: "person", rule: "person-before-number" };

const ruleOf = (type: string, language: string): string => `${type.replace("_", "-")}-stated-${language}`;

/** The rules that findings of the language packs name. */
export const languageRules = (): { id: string; type: string }[] => [
  { id: CONTACT_LINE.rule, type: CONTACT_LINE.type },
  ...Object.entries(LANGUAGES).flatMap(([language, { cues = {}, forms = [] }]) => [
    ...Object.keys(cues)
      .filter((type) => type !== "subject")
      .map((type) => ({ id: ruleOf(type, language), type })),
    ...forms,
  ]),
];

export interface Statements {
  found: Finding[];
  /** Each stretch from a cue to its value, whose other words are no name. */
  explained: Span[];
}

/** What the language packs find. `people` are the private people that the text names, in order. */
export function findStatements(
  text: string,
  people: readonly Finding[],
  byRules: (text: string) => Finding[],
): Statements {
  const explained: Span[] = [];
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
    const setting = settingOf(text, cue, personBefore(cue), previous);
    if (type === "person") {
      const names = statedNames(setting);
      for (const name of names) found.push({ ...name, type, rule: ruleOf(type, language), confidence: CONFIDENCE });
      if (names.length === 2) explained.push({ start: names[0].start, end: names[1].end });
      return;
    }
    const value = READERS[type](setting);
    if (!value || isOutOfReach(setting, value)) return;
    if (Math.max(value.start - cue.end, cue.start - value.end) <= TOUCHING_CHARS)
      explained.push({ start: Math.min(cue.start, value.start), end: Math.max(cue.end, value.end) });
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
    const finding = byForm(text, number);
    if (finding) found.push(finding);
    const name = personBefore(number)?.end === number.start - 1 ? undefined : nameBefore(text, number);
    if (name) found.push({ ...name, ...CONTACT_LINE, confidence: NUMBER_CONFIDENCE });
  });
  if (subjects.length === 0) return { found, explained };
  subjects.sort((a, b) => a.start - b.start);
  return { found: found.concat(findPredicates(text, subjects, byRules)), explained };
}
