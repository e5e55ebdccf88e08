// Labels for text that lacks some of its own. What the lexicon takes for a name teaches nothing, unless it is plainly a
// full name; everything else is taken to be no name.
import { characterTraits, simplify } from "../../shared/detect/tagger/characters.ts";
import { hashLetters } from "../../shared/detect/tagger/letters.ts";
import { FIGURES, LATIN_WORDS, lexiconOf } from "../../shared/detect/tagger/lexicon.ts";
import { ASSISTANT, capitalOf, personOf, placeOf, ranksOf, soundOf } from "../../shared/detect/tagger/traits.ts";
import type { Labelled, Row } from "../labelled.ts";
import { capitalise, recase } from "./vary.ts";

const FULL_NAME =
  /(?<![\p{L}-] ?(?<=\p{Lu}\p{L}+ |\S))\p{Lu}\p{Ll}+ (?:\p{Lu}\. |\p{Lu}\p{Ll}+ )?\p{Lu}\p{Ll}+(?![\p{L}-]| \p{Lu})/gu;

const traitsIn = (language: string, word: string): number =>
  lexiconOf(language).words.get(hashLetters(word)) || LATIN_WORDS.get(hashLetters(word));

const isFree = ({ spans }: Row, start: number, end: number): boolean =>
  !spans.some((span) => span.type !== "other" && span.start < end && start < span.end);

export function fullNamesIn(row: Row, language: string): Labelled[] {
  return [...row.text.matchAll(FULL_NAME)].flatMap(({ 0: name, index }) => {
    const [given, ...rest] = name.split(" ").map((word) => (word.endsWith(".") ? 0 : traitsIn(language, word)));
    const isName =
      personOf(given) >= 11 && (ranksOf(given) & 3) > 0 && rest.every((each) => each === 0 || personOf(each) >= 8);
    return isName && isFree(row, index, index + name.length)
      ? [{ start: index, end: index + name.length, type: "person" }]
      : [];
  });
}

function doubtfulWords(row: Row, language: string): Labelled[] {
  const isCased = row.text !== row.text.toLowerCase();
  return [...row.text.matchAll(/\p{L}+/gu)].flatMap(({ 0: word, index }) => {
    const traits = traitsIn(language, word);
    const isCapitalised = word !== word.toLowerCase();
    const mayBeName = traits === 0 ? isCapitalised : personOf(traits) >= 10 && capitalOf(traits) >= 8;
    const end = index + word.length;
    return mayBeName && (isCapitalised || !isCased) && isFree(row, index, end)
      ? [{ start: index, end, type: "unsure" }]
      : [];
  });
}

function doubtfulCharacters(row: Row, language: string): Labelled[] {
  const text = language === "zh" ? simplify(row.text) : row.text;
  const spans: Labelled[] = [];
  for (let start = 0; start < text.length; start++) {
    for (let end = start + 2; end <= Math.min(text.length, start + 6); end++) {
      const traits = lexiconOf(language).words.get(hashLetters(text, start, end));
      const mayBeName = personOf(traits) >= (end - start > 2 ? 9 : 12) && placeOf(traits) < 4;
      if (mayBeName && isFree(row, start, end)) spans.push({ start, end, type: "unsure" });
    }
  }
  // Foreign names are mostly in no lexicon.
  const table = characterTraits(lexiconOf(language));
  const sounds = Array.from({ length: text.length }, (_, at) => +(soundOf(table[text.charCodeAt(at)]) >= 4)).join("");
  for (const { 0: run, index: start } of language === "ja" ? [] : sounds.matchAll(/1{2,}(?:0?1)+/g))
    if (isFree(row, start, start + run.length)) spans.push({ start, end: start + run.length, type: "unsure" });
  return spans;
}

export function withSilverLabels(row: Row, language: string): Row {
  if (lexiconOf(language).characters) return { ...row, spans: [...row.spans, ...doubtfulCharacters(row, language)] };
  const named = { ...row, spans: [...row.spans, ...fullNamesIn(row, language)] };
  return { ...row, spans: [...named.spans, ...doubtfulWords(named, language)] };
}

/** Gives capitals back to text that was put in lower case. */
export const withCapitals = (row: Row, language: string): Row =>
  recase(row, (text) =>
    text.replace(/\p{L}+/gu, (word, at: number) => {
      const capital = capitalOf(traitsIn(language, word));
      const isInSpan = row.spans.some(({ start, end, type }) => type !== "other" && start <= at && at < end);
      return at === 0 || capital >= 11 || (isInSpan && ((word.length !== 2 && word.length !== 3) || capital >= 7))
        ? capitalise(word)
        : word;
    }),
  );

/** A crowd marks `judge` and `Prime Minister` as people too. */
export const isCommonNoun = (value: string): boolean =>
  value.split(" ").every((word) => {
    const traits = traitsIn("en", word);
    return traits !== 0 && personOf(traits) < 7 && capitalOf(traits) < 10 && (ranksOf(traits) & 3) < 2;
  });

/** Whether `Claude` or `Alexa` is a person is decided after the tagger, which must therefore not learn to pass it over. */
export function doubtAssistants(row: Row): Row {
  const doubted = [...row.text.matchAll(/[A-Z][a-z]+/g)]
    .filter(
      ({ 0: word, index }) =>
        (FIGURES.get(hashLetters(word)) === ASSISTANT || word === "Alexa") && isFree(row, index, index + word.length),
    )
    .map(({ 0: word, index }) => ({ start: index, end: index + word.length, type: "unsure" }));
  return { ...row, spans: [...row.spans, ...doubted] };
}
