// Packs a teacher's output. Usage: tsx bench/train/pack-words.ts LANGUAGE WORDS.tsv [CHARACTERS.tsv]
import { hashLetters } from "../../shared/detect/tagger/letters.ts";
import type { PackedLexicon } from "../../shared/detect/tagger/lexicon.ts";
import { pairOf, rareCheckOf } from "../../shared/detect/tagger/rare-words.ts";
import { CHARACTER_BITS, toBrief, WORD_BITS } from "../../shared/detect/tagger/traits.ts";
import { readLines } from "../labelled.ts";
import { fitSpelling } from "./fit-spelling.ts";
import { packTable, writeModel } from "./pack.ts";

/** How many words keep all their traits. The teacher of English chooses its own. */
const COMMON_WORDS: Record<string, number> = { en: Infinity, zh: 84_000, pl: 40_000, ja: 49_000, other: 12_000 };
const USUAL_COMMON_WORDS = 32_000;
/** How many pairs of rarer words keep a few. Russian words have the most forms, and its vectors tell them all apart. */
const RARE_PAIRS: Record<string, number> = { ru: 170_001 };
const USUAL_RARE_PAIRS = 70_001;

function readTraits(path: string, bits: Record<string, number>): [word: string, traits: number][] {
  const [[, ...names], ...rows] = readLines(path).map((line) => line.split("\t"));
  return rows.map(([word, ...values]) => [
    word,
    values.reduce((traits, value, at) => traits | (Number(value) << bits[names[at]]), 0),
  ]);
}

/** A hash leaves accents out, but the stroke of `ł` is none, and people leave that out too. */
function withPlainSpellings(words: [word: string, traits: number][]): [word: string, traits: number][] {
  const known = new Set(words.map(([word]) => word));
  return words.flatMap(([word, traits], at): [string, number][] => {
    const plain = word.replaceAll("ł", "l");
    return at < USUAL_COMMON_WORDS && !known.has(plain)
      ? [
          [word, traits],
          [plain, traits],
        ]
      : [[word, traits]];
  });
}

function packRare(words: [key: number, traits: number][], mostPairs: number): Int32Array {
  const pairs = Math.min(mostPairs, (words.length >> 1) | 1);
  const halves = new Uint16Array(2 * pairs);
  for (const [key, traits] of words) {
    const first = 2 * pairOf(key, pairs);
    halves[halves[first] === 0 ? first : first + 1] ||= rareCheckOf(key) | toBrief(traits);
  }
  return new Int32Array(halves.buffer);
}

const [language, wordsFile, charactersFile] = process.argv.slice(2);
const spelled = withPlainSpellings(readTraits(wordsFile, WORD_BITS));
const words = spelled.map(([word, traits]): [number, number] => [hashLetters(word), traits]);
const count = COMMON_WORDS[language] ?? USUAL_COMMON_WORDS;
const characters = charactersFile === undefined ? undefined : readTraits(charactersFile, CHARACTER_BITS);
const lexicon: PackedLexicon = {
  common: packTable(words.slice(0, count)),
  rare: words.length > count ? packRare(words.slice(count), RARE_PAIRS[language] ?? USUAL_RARE_PAIRS) : undefined,
  spelling: characters ? undefined : fitSpelling(spelled),
  characters: characters && {
    units: Uint16Array.from(characters, ([character]) => character.charCodeAt(0)),
    traits: Int32Array.from(characters, ([, traits]) => traits),
  },
};
writeModel(`${language}-words`, lexicon);
