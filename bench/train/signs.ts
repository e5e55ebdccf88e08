import { simplify } from "../../shared/detect/tagger/characters.ts";
import { endingKeyOf, type PackedLanguages } from "../../shared/detect/tagger/languages.ts";
import { ACCENT, hashLetters, isHangul, isKana, isUnspaced, letterOf } from "../../shared/detect/tagger/letters.ts";
import { LATIN_WORDS } from "../../shared/detect/tagger/lexicon.ts";
import { capitalOf, frequencyOf, personOf } from "../../shared/detect/tagger/traits.ts";
import { codePieces } from "./code-text.ts";
import type { Inputs } from "./inputs.ts";
import { naturalText } from "./natural-text.ts";
import { packTable } from "./pack.ts";
import type { Random } from "./random.ts";
import { SPACED, UNSPACED } from "./recipes.ts";
import { otherLanguages, writerOf } from "./text/writer.ts";

type Shares = Map<number, number>;

const LEAST_SHARE = 1e-5;
const LEAST_ENDING_SHARE = 1.2e-4;
/** A word is a sign of each language that uses it at least this share as often as the one that uses it most. */
const RIVAL_SHARE = 1 / 12;
const RIVAL_CHARACTER_SHARE = 1 / 40;

function sharesOf(counts: [key: number, count: number][]): Shares {
  const total = counts.reduce((sum, [, count]) => sum + count, 0);
  const shares: Shares = new Map();
  for (const [key, count] of counts) shares.set(key, (shares.get(key) ?? 0) + count / total);
  return shares;
}

function greatest(all: Shares[]): Shares {
  const shares: Shares = new Map();
  for (const [key, share] of all.flatMap((each) => [...each])) shares.set(key, Math.max(share, shares.get(key) ?? 0));
  return shares;
}

function signOf(shares: number[]): number {
  const least = Math.max(...shares) * RIVAL_SHARE;
  return shares.reduce((bits, share, at) => bits | (+(share >= least) << at), 0);
}

const wordShares = (texts: string[]): Shares =>
  sharesOf(texts.flatMap((text) => text.match(/\p{L}+/gu) ?? []).map((word) => [hashLetters(word), 1]));

function wordSigns(inputs: Inputs, random: Random): [number, number][] {
  const listed = (language: string): Shares =>
    sharesOf(inputs.table(`${language}-words-subtitles.tsv`).map(([word, count]) => [hashLetters(word), +count]));
  const textsOf = (name: string): string[] => inputs.rows(name).map(({ text }) => text);
  // Films say little of invoices and parcels.
  const written = (language: string): Shares => {
    const writer = writerOf(language, random);
    const shares = wordShares(Array.from({ length: 3000 }, () => writer.plain().text));
    return new Map([...shares].map(([key, share]) => [key, share / 30]));
  };
  const natural = (language: string): Shares => {
    const { labelled, plain } = naturalText(inputs, language);
    const shares = wordShares([...labelled, ...plain].map(({ text }) => text.replace(/(?<=\S\s+)\p{Lu}\p{L}*/gu, "")));
    return new Map([...shares].map(([key, share]) => [key, share / 3]));
  };
  const english = ["train/btc-train", "train/wikigold"].map((name) => wordShares(textsOf(name)));
  const technical = wordShares(codePieces(inputs, "learn").filter((_, at) => at % 6 === 0));
  const others = [
    ...["tr", "id", "vi", "uk"].map(listed),
    ...["da", "hr", "sk"].map((language) => wordShares(textsOf(`train/uner-${language}-train`))),
    new Map([...wordShares(otherLanguages(random).map(({ text }) => text))].map(([key, share]) => [key, share / 4])),
  ];
  const shares = Object.keys(SPACED).map((language) =>
    greatest(
      language === "en"
        ? [...english, technical]
        : language === "other"
          ? others
          : [listed(language), written(language), natural(language)],
    ),
  );
  return [...greatest(shares)].flatMap(([key, most]): [number, number][] => {
    const traits = LATIN_WORDS.get(key);
    if (most < LEAST_SHARE || (personOf(traits) >= 8 && capitalOf(traits) >= 9 && most < 1e-3)) return [];
    const own = shares.map((each) => each.get(key) ?? 0);
    // The English texts are few, so the lexicon's frequency stands in.
    own[0] = Math.max(own[0], traits === 0 ? 0 : Math.exp(1.75 * frequencyOf(traits) - 20.4));
    return [[key, signOf(own)]];
  });
}

/** The endings of each language's less common words, counted once a word. */
function endingSigns(inputs: Inputs): [number, number][] {
  const endings = (words: string[]): Shares =>
    sharesOf([...new Set(words)].map((word) => [endingKeyOf(word, 0, word.length), 1]));
  const listed = (language: string): Shares =>
    endings(inputs.table(`${language}-words-subtitles.tsv`).map(([word]) => word));
  const written = (texts: string[]): Shares =>
    endings(texts.flatMap((text) => text.match(/(?<= )\p{Ll}+(?= )/gu) ?? []));
  const textsOf = (name: string): string[] => inputs.rows(`train/${name}`).map(({ text }) => text);
  const english = [["btc-train", "wikigold", "ncbi-disease-train"].flatMap(textsOf), codePieces(inputs, "learn")];
  const others = [
    ...["tr", "id", "vi", "uk"].map(listed),
    ...["da", "hr", "sk"].map((each) => written(textsOf(`uner-${each}-train`))),
  ];
  const shares = Object.keys(SPACED).map((language) =>
    language === "en" ? greatest(english.map(written)) : language === "other" ? greatest(others) : listed(language),
  );
  return [...greatest(shares)].flatMap(([key, most]): [number, number][] =>
    key === 0 || most < LEAST_ENDING_SHARE ? [] : [[key, signOf(shares.map((each) => each.get(key) ?? 0))]],
  );
}

function characterSigns(inputs: Inputs): [number, number][] {
  const bit = (languages: object, language: string): number => 1 << Object.keys(languages).indexOf(language);
  const unitShares = (rows: string[][]): Shares =>
    sharesOf(rows.flatMap(([word, count]) => [...word].map((each): [number, number] => [each.charCodeAt(0), +count])));
  const chinese = unitShares(inputs.table("zh-words-jieba.tsv"));
  const japanese = unitShares(
    inputs.rows("train/stockmark-ja-train").map(({ text }) => [text.replace(/[^一-鿿]/g, ""), "1"]),
  );
  const signs: [number, number][] = [];
  const alphabets = Object.keys(SPACED).map((language) =>
    language === "en" || language === "other" ? undefined : unitShares(inputs.table(`${language}-words-subtitles.tsv`)),
  );
  for (let unit = 0xc0; unit < 0x1f00; unit++) {
    const small = String.fromCharCode(unit).toLowerCase().charCodeAt(0);
    const sign = alphabets.reduce((bits, shares, at) => bits | (+((shares?.get(small) ?? 0) > 1e-4) << at), 0);
    if (letterOf(unit) > ACCENT) signs.push([unit, sign || bit(SPACED, "other")]);
  }
  for (let unit = 0x3005; unit <= 0xd7a3; unit++) {
    if (isHangul(unit) || isKana(unit)) signs.push([unit, bit(UNSPACED, isKana(unit) ? "ja" : "ko")]);
    else if (isUnspaced(unit)) {
      const [zh, ja] = [chinese.get(simplify(String.fromCharCode(unit)).charCodeAt(0)) ?? 0, japanese.get(unit) ?? 0];
      const sign =
        (zh > ja * RIVAL_CHARACTER_SHARE ? bit(UNSPACED, "zh") : 0) |
        (ja > zh * RIVAL_CHARACTER_SHARE ? bit(UNSPACED, "ja") : 0);
      if (zh + ja > 1e-6) signs.push([unit, sign]);
    }
  }
  return signs;
}

/** The words and characters by which each language is known. */
export const packLanguages = (inputs: Inputs, random: Random): PackedLanguages => ({
  spaced: Object.keys(SPACED),
  unspaced: Object.keys(UNSPACED),
  signs: packTable([...wordSigns(inputs, random), ...endingSigns(inputs), ...characterSigns(inputs)]),
});
