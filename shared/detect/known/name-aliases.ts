import { inflectionsOf } from "../languages/inflections.ts";
import { wordSet } from "../secrets/words.ts";
import { type Alias, aliasOf, NAME_HANDLE, NAME_PART } from "./alias.ts";
import { isCommonGivenName, isEverydayWord, isNobodysName } from "./everyday.ts";
import { partsOfHanName } from "./han-name-parts.ts";

const TITLES_AND_PARTICLES =
  wordSet(`mr mrs ms mx miss dr prof professor doctor sir dame lord lady rev jr sr van von der
  den del della dos das bin ibn the and de la le da di`);

const MIN_FIRST_NAME_LENGTH = 3;
const MIN_CASELESS_LENGTH = 5;
const MIN_HANDLE_LENGTH = 5;
const MAX_WORDS = 6;
const KOREAN_FULL_NAME = /^[가-힣]{3}$/;
export const HAN = /^\p{Script=Han}+$/u;

function wordAliases(word: string, rule: string, isFirst: boolean): Alias[] {
  if (word.length < 2) return [];
  if (rule === NAME_PART && isNobodysName(word)) return [aliasOf(word, "person", rule, "exact", "restored")];
  const everyday = isEverydayWord(word);
  // A word that came without the rest of a name is the likeliest to be a false alarm, or to be a keyword too.
  const isCertain = isFirst && rule === NAME_PART;
  if (
    !everyday &&
    word.length >= (isCertain || (isFirst && isCommonGivenName(word)) ? MIN_FIRST_NAME_LENGTH : MIN_CASELESS_LENGTH)
  ) {
    return [aliasOf(word, "person", rule, "letters", isCertain ? "anywhere" : "word", isFirst)];
  }
  const isCapitals = word === word.toUpperCase();
  const capitalised = word[0].toUpperCase() + (isCapitals ? word.slice(1).toLowerCase() : word.slice(1));
  const aliases = [aliasOf(capitalised, "person", rule, "exact", everyday ? "name" : "word", isFirst)];
  if (isFirst) aliases.push(aliasOf(word, "person", rule, "letters", "handle", true));
  if (word === capitalised) return aliases;
  return [...aliases, aliasOf(word, "person", rule, "exact", everyday && !isCapitals ? "restored" : "word", isFirst)];
}

/** Only as they are capitalised, since `Вера` and `Lis` decline as the words that they also are. */
const inflectedAliases = (words: string[]): Alias[] =>
  inflectionsOf(words.filter((word) => /^\p{Lu}/u.test(word))).map((form) =>
    aliasOf(form, "person", NAME_PART, "exact", "word"),
  );

/** A name, each of its words, and the handles that are built from them. */
export function nameAliases(name: string, rule: string): Alias[] {
  const itself = aliasOf(name, "person", rule, "letters");
  const parts = (partsOfHanName(name) ?? []).map(({ start, end }) =>
    aliasOf(name.slice(start, end), "person", NAME_PART, "letters", "restored"),
  );
  if (HAN.test(name)) {
    const given =
      name.length === 3 || name.length === 4 ? [aliasOf(name.slice(-2), "person", NAME_PART, "letters")] : [];
    return [itself, ...given, ...parts];
  }
  if (KOREAN_FULL_NAME.test(name)) return [itself, aliasOf(name.slice(1), "person", NAME_PART, "letters"), ...parts];
  if (parts.length > 0) return [itself, ...parts];
  const all = name.match(/\p{L}[\p{L}\p{M}'’-]*/gu) ?? [];
  if (all.length === 1 && all[0] === name)
    return [...wordAliases(name, rule, rule !== NAME_PART), ...(rule === NAME_PART ? [] : inflectedAliases(all))];
  const words = all.filter((word) => word.length > 1 && !TITLES_AND_PARTICLES.has(word.toLowerCase()));
  if (words.length === 0 || words.length > MAX_WORDS) return [itself];

  const aliases = [itself, ...inflectedAliases(words)];
  for (const [index, word] of words.entries()) aliases.push(...wordAliases(word, NAME_PART, index === 0));
  const first = words[0];
  const last = words[words.length - 1];
  if (words.length === 1 || first.length + last.length < MIN_HANDLE_LENGTH) return aliases;
  // Written without its space, each of these is a handle.
  for (const text of [`${first} ${last}`, `${last}, ${first}`]) {
    aliases.push(aliasOf(text, "person", rule, "letters", "anywhere", true));
  }
  const short = first[0] + last;
  if (short.length >= MIN_HANDLE_LENGTH && !isEverydayWord(short)) {
    aliases.push(aliasOf(short, "username", NAME_HANDLE, "caseless", "anywhere", true));
  }
  return aliases;
}
