import { range } from "../patterns/char-set.ts";
import { type Pattern, parsePattern } from "../patterns/parse.ts";
import { FEW_PATTERNS, PatternSet } from "../patterns/pattern-set.ts";
import type { AllowEntry } from "./rule-schema.ts";
import { wordBefore } from "./score-match.ts";
import type { Finding, Place } from "./types.ts";

type Test = (finding: Finding, text: string, place?: Place) => boolean;

const textEdge = (behind: boolean): Pattern => ({ kind: "look", set: range(0, 0xffff), behind, negate: true });
const wholeText = (source: string): Pattern => ({
  kind: "sequence",
  items: [textEdge(true), parsePattern(source), textEdge(false)],
});
const lowerCased = (words: readonly string[]): Set<string> => new Set(words.map((word) => word.toLowerCase()));

/** Whether a tenant lets a finding pass. Its own exact secrets never do, and an entry that states nothing allows nothing. */
export function allowList(entries: readonly AllowEntry[]): Test {
  const sources = entries.flatMap(({ pattern }) => pattern ?? []);
  const patterns = sources.length > 0 ? new PatternSet(sources.map(wholeText), FEW_PATTERNS) : undefined;

  function conditions({ types, values, fields, after, pattern }: AllowEntry): Test[] {
    const tests: Test[] = [];
    if (types) tests.push((finding) => types.includes(finding.type));
    if (fields) {
      const names = lowerCased(fields);
      tests.push((_finding, _text, place) => place?.field !== undefined && names.has(place.field.toLowerCase()));
    }
    if (values) {
      const allowed = lowerCased(values);
      tests.push(({ start, end }, text) => allowed.has(text.slice(start, end).toLowerCase()));
    }
    if (after) tests.push(({ start }, text) => wordBefore(after, text, start) !== undefined);
    if (patterns && pattern !== undefined) {
      const selection = patterns.select((index) => sources[index] === pattern);
      tests.push(({ start, end }, text) => patterns.find(text.slice(start, end), selection).length > 0);
    }
    return tests;
  }

  const compiled = entries.map(conditions).filter((tests) => tests.length > 0);
  return (finding, text, place) =>
    finding.rule !== "credential" && compiled.some((tests) => tests.every((test) => test(finding, text, place)));
}
