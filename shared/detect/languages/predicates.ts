import type { Span } from "../../base/text.ts";
import { DATA_TYPES } from "../data-types.ts";
import type { Finding } from "../types.ts";
import { PACKS } from "./packs.ts";
import { lazily } from "./phrases.ts";
import { CONFIDENCE, REACH_CHARS, SENTENCE_END } from "./setting.ts";

const predicates = lazily(() =>
  PACKS.flatMap(({ predicate }) => (predicate ? { ...predicate, start: new RegExp(predicate.start, "g") } : [])),
);

/**
 * What a sentence says of a person, however much stands between the two. The rules know `he has HIV`, so of
 * `Ana Varga, born 1980, has HIV` they are shown each clause that could be about her, with a pronoun before it.
 */
export function findPredicates(text: string, people: readonly Span[], byRules: (text: string) => Finding[]): Finding[] {
  const found: Finding[] = [];
  for (const [index, { end }] of people.entries()) {
    const limit = Math.min(end + REACH_CHARS, people.at(index + 1)?.start ?? text.length);
    const [rest] = text.slice(end, limit).split(SENTENCE_END, 1);
    for (const { pronoun, start } of predicates()) {
      for (const match of rest.matchAll(start)) {
        const from = match.index + match[0].length;
        const shift = end + from - pronoun.length;
        for (const finding of byRules(pronoun + rest.slice(from))) {
          if (DATA_TYPES.get(finding.type)?.kind === "attribute")
            found.push({ ...finding, start: finding.start + shift, end: finding.end + shift, confidence: CONFIDENCE });
        }
      }
    }
  }
  return found;
}
