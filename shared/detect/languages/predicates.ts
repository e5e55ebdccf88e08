import { matchesOf, type Span } from "../../base/text.ts";
import { DATA_TYPES } from "../data-types.ts";
import type { Finding } from "../types.ts";
import { PACKS } from "./packs.ts";
import { lazily } from "./phrases.ts";
import { CONFIDENCE, REACH_CHARS, SENTENCE_END } from "./setting.ts";

const predicates = lazily(() =>
  PACKS.flatMap(({ predicates = [] }) => predicates.map((each) => ({ ...each, start: new RegExp(each.start, "g") }))),
);

/**
 * What a sentence says of a person, however much stands between the two. The rules know `he has HIV`, so of
 * `Ana Varga, born 1980, has HIV` they are shown each clause that could be about her, with a pronoun before it.
 * Such a clause may also lead up to the name: `Diagnosed with HIV, Ana Varga left`.
 */
export function findPredicates(text: string, people: readonly Span[], byRules: (text: string) => Finding[]): Finding[] {
  const found: Finding[] = [];
  for (const [index, person] of people.entries()) {
    const { end } = person;
    const earliest = Math.max(person.start - REACH_CHARS, index > 0 ? people[index - 1].end : 0);
    const lead = (text.slice(earliest, person.start).split(SENTENCE_END).at(-1) as string).trimStart();
    const limit = Math.min(end + REACH_CHARS, people.at(index + 1)?.start ?? text.length);
    const [rest] = text.slice(end, limit).split(SENTENCE_END, 1);
    for (const { pronoun, start, before } of predicates()) {
      const [clauses, offset] = before ? [lead, person.start - lead.length] : [rest, end];
      for (const match of matchesOf(start, clauses)) {
        const from = match.index + match[0].length;
        const shift = offset + from - pronoun.length;
        for (const finding of byRules(pronoun + clauses.slice(from))) {
          if (DATA_TYPES.get(finding.type)?.kind === "attribute")
            found.push({ ...finding, start: finding.start + shift, end: finding.end + shift, confidence: CONFIDENCE });
        }
      }
    }
  }
  return found;
}
