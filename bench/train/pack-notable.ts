// Packs the names of notable people, characters, drugs and products.
// Usage: npx tsx bench/train/pack-notable.ts DATA_DIR WORDNET_DICT_DIR DRUG_NAMES_FILE
import type { Notability } from "../../shared/detect/notable/lists.ts";
import { hashLetters } from "../../shared/detect/tagger/letters.ts";
import { readLines } from "../labelled.ts";
import { writeModel } from "./pack.ts";
import { readFillers } from "./text/templates.ts";

const [data, wordnet, drugs] = process.argv.slice(2);
if (drugs === undefined) throw new Error("Usage: pack-notable.ts DATA_DIR WORDNET_DICT_DIR DRUG_NAMES_FILE");

/** The census lists surnames by frequency. Past this rank, fewer than 1 American in 100,000 has one. */
const COMMON_SURNAMES = 12_000;
const WORDNET_PERSON = "18";
/** An athlete's or an actor's surname alone is seldom a subject of study. */
const STUDIED =
  /WRITER|PHILOSOPHER|COMPOSER|PAINTER|ARCHITECT|IST$|MATHEMATICIAN|ASTRONOMER|HISTORIAN|INVENTOR|PHYSICIAN/;

const rowsOf = (list: string): string[][] => readLines(`${data}/lists/${list}`).map((line) => line.split("\t"));
const hashesOf = (rows: string[][]): number[] => rows.map(([name]) => hashLetters(name));

const census = hashesOf(rowsOf("en-surnames-census1990.tsv"));
const common = new Set([
  ...census.slice(0, COMMON_SURNAMES),
  ...hashesOf(rowsOf("en-first-ssa-1940-2020.tsv")),
  ...hashesOf(rowsOf("world-names-faker.tsv")),
]);
const borne = new Set([
  ...common,
  ...census,
  ...hashesOf(rowsOf("world-forenames-libpostal.txt")),
  ...hashesOf(rowsOf("world-surnames-libpostal.txt")),
]);

const lists: Record<Notability, Set<number>> = {
  famous: new Set(),
  notable: new Set(),
  namesake: new Set(),
  character: new Set(),
  cast: new Set(),
  thing: new Set(),
  "named-thing": new Set(),
};
const lastWord = (name: string): string => name.slice(name.lastIndexOf(" ") + 1);

function addPerson(name: string, isFamous: boolean): void {
  if (!/^\p{Lu}[\p{L} .'’-]{3,}$/u.test(name)) return;
  const last = hashLetters(lastWord(name));
  if (!name.includes(" ")) lists[common.has(last) ? "namesake" : "notable"].add(last);
  // "Du Bois" is written with the same letters as a common surname.
  else if (common.has(hashLetters(name))) lists.namesake.add(hashLetters(name));
  else lists[isFamous && !borne.has(last) ? "famous" : "notable"].add(hashLetters(name));
}

function addThing(name: string): void {
  const hash = hashLetters(name);
  lists[borne.has(hash) ? "named-thing" : "thing"].add(hash);
}

for (const [name, , , , , , occupation] of rowsOf("notable-people-pantheon.tsv").slice(1)) {
  addPerson(name, true);
  if (STUDIED.test(occupation)) addPerson(lastWord(name), false);
}

const synsets = readLines(`${wordnet}/data.noun`)
  .filter((line) => !line.startsWith(" "))
  .map((line) => {
    const [, file, , count, ...rest] = line.split(" ");
    const lemmas = Array.from({ length: Number.parseInt(count, 16) }, (_, at) => rest[2 * at].replaceAll("_", " "));
    return { lemmas, isPerson: file === WORDNET_PERSON && rest.includes("@i") };
  });
const people = synsets.flatMap(({ lemmas, isPerson }) => (isPerson ? lemmas : []));
for (const name of people) addPerson(name, false);
const surnames = new Set(people.map(lastWord));
for (const lemma of synsets.flatMap(({ lemmas, isPerson }) => (isPerson ? [] : lemmas))) {
  // "Fourier series", "Crohn's disease", and the "Crohn's" that people shorten it to.
  const [, name, possessive, noun] = /^([A-Z][A-Za-z-]+)('s?)? ([a-z]{3,})$/.exec(lemma) ?? [];
  if (name === undefined || !(possessive || surnames.has(name) || name.includes("-"))) continue;
  lists.thing.add(hashLetters(lemma));
  if (/^[A-Z]\w+-[A-Z]/.test(name)) addThing(name);
  if (possessive && /disease|syndrome|palsy|lymphoma/.test(noun)) lists["named-thing"].add(hashLetters(name));
}

for (const name of readLines(drugs)) if (/^[a-z]{5,14}$/.test(name)) addThing(name);
const { character, cast, hero, scholar, product, eponym } = readFillers("namesakes.txt");
for (const name of [...character, ...scholar]) addPerson(name, false);
for (const name of character)
  if (!name.includes(" ") && !borne.has(hashLetters(name))) lists.famous.add(hashLetters(name));
// Real people have these names too, but far fewer than write about the characters.
for (const name of hero) lists.famous.add(hashLetters(name));
for (const name of [...character, ...hero]) lists.character.add(hashLetters(name));
for (const names of cast.map((work) => work.split(",")))
  for (const name of names) for (const other of names) if (other !== name) lists.cast.add(hashLetters(name + other));
for (const name of product) addThing(name);
for (const phrase of eponym) lists.thing.add(hashLetters(phrase));

const sorted = Object.entries(lists).map(([kind, hashes]) => [kind, Int32Array.from(hashes).sort()]);
writeModel("notable", Object.fromEntries(sorted));
for (const [kind, hashes] of Object.entries(lists)) console.log(kind, hashes.size);
