import type { Span } from "../../base/text.ts";
import { CHECKSUMS } from "../identifiers/checksums.ts";
import type { Finding } from "../types.ts";
import { affiliated, claimed } from "./claims.ts";
import { type Cue, visitCues } from "./cues.ts";
import { fold } from "./fold.ts";
import { type CueType, LANGUAGES, PACKS } from "./packs.ts";
import { password } from "./passwords.ts";
import { lazily, otherNumberWord } from "./phrases.ts";
import { findPredicates } from "./predicates.ts";
import { CONFIDENCE, type Setting, settingOf } from "./setting.ts";
import { birthDate, income, nationalId, nextPhone, phone, type Value } from "./values.ts";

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

/** Numbers are the least certain, and the built-in rules for them have less confidence too. */
const NUMBER_CONFIDENCE = 0.5;
const LONGEST_FORM_CHARS = 24;
const LABEL_CHARS = 24;

const ruleOf = (type: string, language: string): string => `${type.replace("_", "-")}-stated-${language}`;

/** The rules that findings of the language packs name. */
export const languageRules = (): { id: string; type: string }[] =>
  Object.entries(LANGUAGES).flatMap(([language, { cues = {}, forms = [] }]) => [
    ...Object.keys(cues)
      .filter((type) => type in READERS)
      .map((type) => ({ id: ruleOf(type, language), type })),
    ...forms,
  ]);

const forms = lazily(() =>
  PACKS.flatMap((pack) => pack.forms ?? []).map((form) => ({ ...form, shape: new RegExp(`^(?:${form.pattern})$`) })),
);

function byForm(text: string, number: Span): Finding | undefined {
  const { end } = number;
  if (end - number.start > LONGEST_FORM_CHARS) return undefined;
  const digits = fold(text.slice(number.start, end));
  const bracket = /^\d+\)/.test(digits) && text[number.start - 1] === "(" ? "(" : "";
  const start = number.start - bracket.length;
  const form = forms().find(({ shape, check }) => shape.test(bracket + digits) && (!check || CHECKSUMS[check](digits)));
  if (!form || /^\w/.test(text.slice(end, end + 1))) return undefined;
  const label = fold(text.slice(Math.max(0, start - LABEL_CHARS), start));
  if (/[\w+#/=-]$|\d[.,]$/.test(label) || otherNumberWord().test(label.replace(/^.*[\d,。、\n]/s, "")))
    return undefined;
  return {
    start,
    end,
    type: form.type,
    rule: form.id,
    confidence: NUMBER_CONFIDENCE,
    ...(form.check && { checksum: form.check }),
  };
}

/** What the language packs find. `people` are the private people that the text names, in order. */
export function findStatements(
  text: string,
  people: readonly Finding[],
  byRules: (text: string) => Finding[],
): Finding[] {
  const subjects: Span[] = [...people];
  const found: Finding[] = [];
  let named = 0;
  const onCue = (cue: Cue): void => {
    while (named < people.length && people[named].end <= cue.start) named++;
    const { type, language } = cue;
    if (type === "subject") {
      subjects.push(cue);
      return;
    }
    const value = READERS[type](settingOf(text, cue, named > 0 ? people[named - 1] : undefined, found.at(-1)));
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
    const finding = byForm(text, number);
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
