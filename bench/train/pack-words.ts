// Packs the teachers' output. Usage: tsx bench/train/pack-words.ts LATIN.tsv HAN_WORDS.tsv HAN_CHARACTERS.tsv
import { hashLetters } from "../../shared/detect/tagger/letters.ts";
import { CHARACTER_BITS, WORD_BITS } from "../../shared/detect/tagger/traits.ts";
import { readLines } from "../labelled.ts";
import { pack, packTable, writeModel } from "./pack.ts";

function readTraits(path: string, bits: Record<string, number>): [key: number, traits: number][] {
  const [[, ...names], ...rows] = readLines(path).map((line) => line.split("\t"));
  return rows.map(([word, ...values]) => [
    hashLetters(word),
    values.reduce((traits, value, at) => traits | (Number(value) << bits[names[at]]), 0),
  ]);
}

const [latin, hanWords, hanCharacters] = process.argv.slice(2);
writeModel("latin-words", packTable(readTraits(latin, WORD_BITS)));
writeModel("han-words", {
  words: packTable(readTraits(hanWords, WORD_BITS)),
  characters: pack(Int32Array.from(readTraits(hanCharacters, CHARACTER_BITS), ([, traits]) => traits)),
});
