import { foldPattern } from "./fold.ts";
import { LANGUAGES, PACKS, type Phrase } from "./packs.ts";

/** The edge of a word in folded text. Scripts without spaces have one everywhere. */
export const EDGE = "(?:(?<![a-zа-яß])|(?![a-zа-яß]))";
const NOTHING = "(?!)";

/** Compiles when it is first called, so that a language costs nothing until it is met. */
export function lazily<T>(make: () => T): () => T {
  let made: T | undefined;
  return () => (made ??= make());
}

/** Folded text has few letters besides these, and a class of all would take far longer to compile. */
export const compile = (source: string): RegExp => new RegExp(foldPattern(source).replaceAll("\\p{L}", "[a-zа-яß]"));

function phraseOf(language: string, name: Phrase): string {
  const phrase = LANGUAGES[language].phrases?.[name] ?? NOTHING;
  return `(?:${phrase.replaceAll("{relative}", () => phraseOf(language, "relative"))})`;
}

/** A regular expression over folded text, which each language fills with its own phrases when it first needs it. */
export function perLanguage(source: (phrase: (name: Phrase) => string) => string): (language: string) => RegExp {
  const compiled: Record<string, RegExp> = {};
  return (language) => (compiled[language] ??= compile(source((name) => phraseOf(language, name))));
}

export const wholeWords = (source: string): RegExp => compile(`${EDGE}(?:${source})${EDGE}`);

export const phraseOfAny = (name: Phrase): string =>
  `(?:${PACKS.flatMap(({ phrases }) => phrases?.[name] ?? []).join("|")})`;

export const inAnyLanguage = (name: Phrase): (() => RegExp) => lazily(() => wholeWords(phraseOfAny(name)));

/** Says that a number is an order's, an invoice's or the like. */
export const otherNumberWord: () => RegExp = inAnyLanguage("otherNumber");
export const streetWord: () => RegExp = inAnyLanguage("street");
