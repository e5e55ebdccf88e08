import type { Span } from "../../base/text.ts";
import { hashLetters } from "../tagger/letters.ts";
import { LATIN_WORDS } from "../tagger/lexicon.ts";
import { ranksOf } from "../tagger/traits.ts";

export type NameRole = "first_name" | "middle_name" | "surname";

export interface NameWord extends Span {
  role?: NameRole;
}

/** A word goes on over a hyphen and over encoded letters, and ends at `%20` or `&nbsp;`. */
const WORD =
  /%[2-7][\dA-Fa-f]|&(?:nbsp|apos|amp|quot|#0?39|#x27|#160);|((?:[\p{L}\p{M}\p{N}]|&(?!nbsp|apos|amp|quot|#0?39;|#x27;|#160;)#?\w{2,8};|%[89A-Fa-f][\dA-Fa-f]|-(?=\p{L}))+)/gu;
const TITLE = /^(?:Mrs?|Ms|Mx|Dr|Prof)$/;
const PARTICLE = /^(?:van|von|der|den|de|del|della|la|le|da|di|dos|das|bin|ibn|al|el|mac|st)$/i;
const SUFFIX = /^(?:jr|sr|ii|iii|iv)$/i;
const APOSTROPHE = /^(?:[\\'’]+|&(?:apos|#0?39|#x27);)$/;
const SAYS_LAST =
  /(?:last|family|sur|maiden)[ _-]?name|lname|nachname|apellido|cognome|\b(?:Mrs?|Ms|Mx|Dr|Prof|Herr|Frau)\.? $/i;
const SAYS_FIRST = /(?:first|given|fore)[ _-]?name|fname|vorname|pr[eé]nom/i;

function roleOfLoneWord(word: string): NameRole | undefined {
  const ranks = ranksOf(LATIN_WORDS.get(hashLetters(word)));
  if (ranks === 0) return undefined;
  return (ranks & 3) >= ranks >> 2 ? "first_name" : "surname";
}

/** The words of a name, each with the place that it seems to have. `cue` is the label or title that stood before it. */
export function wordsOfName(name: string, cue: string): NameWord[] {
  const words: NameWord[] = [];
  for (const { 1: word, index } of name.matchAll(WORD))
    if (word) words.push({ start: index, end: index + word.length });
  const textOf = (index: number): string => name.slice(words[index].start, words[index].end);
  const hasTitle = words.length > 1 && TITLE.test(textOf(0));
  if (hasTitle) words.shift();
  if (words.length === 0) return words;

  const joinsPrevious = (index: number): boolean =>
    APOSTROPHE.test(name.slice(words[index - 1].end, words[index].start)) ||
    SUFFIX.test(textOf(index)) ||
    (index > 1 && PARTICLE.test(textOf(index - 1)));
  let surname = words.length - 1;
  while (surname > 0 && joinsPrevious(surname)) surname--;
  const comma = surname === 0 ? -1 : name.lastIndexOf(",", words[surname].start);
  const saysLast = SAYS_LAST.test(cue) && (surname === 0 || !cue.endsWith(" "));
  const stated = SAYS_FIRST.test(cue) ? "first_name" : saysLast ? "surname" : undefined;

  const roleAt = (index: number): NameRole | undefined => {
    if (stated) return stated;
    if (words.length === 1 && !hasTitle) return roleOfLoneWord(name);
    if (comma >= 0) return words[index].start < comma ? "surname" : "first_name";
    return index >= surname ? "surname" : index === 0 ? "first_name" : "middle_name";
  };
  return words.map(({ start, end }, index) => ({ start, end, role: roleAt(index) }));
}
