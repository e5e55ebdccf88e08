import { byStart, type Span } from "../../base/text.ts";
import type { Finding } from "../types.ts";
import { findContactLines, withoutPhone } from "./contact-lines.ts";
import { isSaintsPlace } from "./saints.ts";
import { findStatements } from "./statements.ts";

/** Leaves out the guesses that lie within a statement, such as the "name" in `steuer id 86095742719`. Both are in order. */
function unexplained(text: string, guesses: Finding[], explained: readonly Span[]): Finding[] {
  let next = 0;
  return guesses.filter(({ start, end }) => {
    while (next < explained.length && explained[next].end < end) next++;
    if (next === explained.length || explained[next].start > start) return true;
    // A cue with a capital may be somebody's name all the same: `Nir`, `Cel`.
    return /^\p{Lu}\p{Ll}+$/u.test(text.slice(start, end));
  });
}

/**
 * The tagger's findings, less those that the packs know better, and then what the packs find with their help.
 * `isPrivate` tells a finding that will be hidden.
 */
export function readWithPacks(
  text: string,
  tagged: readonly Finding[],
  isPrivate: (finding: Finding) => boolean,
  byRules: (text: string) => Finding[],
): Finding[] {
  const guesses = tagged
    .filter((guess) => !isSaintsPlace(text, guess))
    .map((guess) => withoutPhone(text, guess))
    .sort(byStart);
  const people = guesses.filter((guess) => guess.type === "person" && isPrivate(guess));
  const { found, explained } = findStatements(text, people, byRules);
  const kept = explained.length === 0 ? guesses : unexplained(text, guesses, explained.sort(byStart));
  const leads = [...kept.filter(isPrivate), ...found.filter(({ type }) => type === "person")];
  return [...kept, ...found, ...findContactLines(text, leads)];
}
