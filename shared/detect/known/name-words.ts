import { matchesOf, type Span } from "../../base/text.ts";
import { hashLetters } from "../tagger/letters.ts";
import { LATIN_WORDS, lexiconOf } from "../tagger/lexicon.ts";
import { ranksOf } from "../tagger/traits.ts";

export type NameRole = "first_name" | "middle_name" | "surname";

export interface NameWord extends Span {
  role?: NameRole;
}

/** A word goes on over a hyphen and over encoded letters, and ends at `%20` or `&nbsp;`. */
const WORD =
  /%[2-7][\dA-Fa-f]|&(?:nbsp|apos|amp|quot|#0?39|#x27|#160);|((?:[\p{L}\p{M}\p{N}]|&(?!nbsp|apos|amp|quot|#0?39;|#x27;|#160;)#?\w{2,8};|%[89A-Fa-f][\dA-Fa-f]|-(?=\p{L}))+)/gu;
const TITLE = /^(?:Mrs?|Ms|Mx|Dr|Prof)$/;
const PARTICLE = /^(?:van|von|der|den|de|del|della|la|le|da|di|dos|das|bin|ibn|al|el|mac|st|du|do|ter|ten|te|zu|y)$/i;
const SUFFIX = /^(?:jr|sr|ii|iii|iv)$/i;
const APOSTROPHE = /^(?:[\\'’]+|&(?:apos|#0?39|#x27);)$/;
const SAYS_LAST =
  /(?:last|family|sur|maiden)[ _-]?name|(?<!ful)lname|nachname|apellido|cognome|nom de famille|sobrenome|achternaam|nazwisko|фамилия|(?:\b(?:Mrs?|Ms|Mx|Dr|Prof|Herrn?|Frau|Mme|Madame|Monsieur|Sra?|Señora?|Sig|Signora?|heer|mevrouw)|г-н|г-жа)\.? $/i;
const SAYS_FIRST = /(?:first|given|fore)[ _-]?name|fname|vorname|pr[eé]nom|voornaam|\bimię/i;
const PATRONYMIC = /(?:[ое]вич|ьич)(?:а|у|ем|е)?$|(?:[ое]вн|ичн)(?:а|ы|е|у|ой)$/i;
const RUSSIAN_SURNAME = /(?:[оеё]в|[иы]н)(?:а|у|е|ым|ой)?$|[сц]к(?:ий|ая|ого|ой|ому)$|нко$/i;
const FAMILY_FIRST_SCRIPT = /^(?:[\u4e00-\u9fff々]{1,4}|[가-힣])[ \u3000]/;

function roleOfLoneWord(word: string): NameRole | undefined {
  const isRussian = /^[а-яё]/i.test(word);
  const ranks = ranksOf((isRussian ? lexiconOf("ru").words : LATIN_WORDS).get(hashLetters(word)));
  if (ranks === 0) return isRussian && RUSSIAN_SURNAME.test(word) ? "surname" : undefined;
  return (ranks & 3) >= ranks >> 2 ? "first_name" : "surname";
}

/** The roles of a name whose surname is not simply its last word: 山田 太郎, Петров Иван Сергеевич, Ana García López. */
function unusualRoles(name: string, words: string[]): NameRole[] | undefined {
  if (words.length === 2 && FAMILY_FIRST_SCRIPT.test(name)) return ["surname", "first_name"];
  if (words.length === 2 && /^[а-яё]/i.test(name)) {
    const [first, second] = words.map(roleOfLoneWord);
    if (first === "surname") return second === "surname" ? undefined : ["surname", "first_name"];
    return PATRONYMIC.test(words[1]) ? ["first_name", "middle_name"] : undefined;
  }
  if (words.length !== 3 || name.includes(",")) return undefined;
  if (PATRONYMIC.test(words[2]) && !PATRONYMIC.test(words[1])) return ["surname", "first_name", "middle_name"];
  const hasTwoSurnames =
    words[1].length > 3 &&
    !PARTICLE.test(words[1]) &&
    !PATRONYMIC.test(words[1]) &&
    roleOfLoneWord(words[1]) === "surname";
  return hasTwoSurnames ? ["first_name", "surname", "surname"] : undefined;
}

/** The words of a name, each with the place that it seems to have. `cue` is the label or title that stood before it. */
export function wordsOfName(name: string, cue: string): NameWord[] {
  const words: NameWord[] = [];
  for (const { 1: word, index } of matchesOf(WORD, name))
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

  const unusual = unusualRoles(
    name,
    words.map((_, index) => textOf(index)),
  );
  const roleAt = (index: number): NameRole | undefined => {
    if (stated) return stated;
    if (unusual) return unusual[index];
    if (words.length === 1 && !hasTitle) return roleOfLoneWord(name);
    if (comma >= 0) return words[index].start < comma ? "surname" : "first_name";
    return index >= surname ? "surname" : index === 0 ? "first_name" : "middle_name";
  };
  return words.map(({ start, end }, index) => ({ start, end, role: roleAt(index) }));
}
