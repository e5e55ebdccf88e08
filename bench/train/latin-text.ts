import { hashLetters } from "../../shared/detect/tagger/letters.ts";
import { LATIN_WORDS } from "../../shared/detect/tagger/lexicon.ts";
import { personOf } from "../../shared/detect/tagger/traits.ts";
import { type Row, readJsonLines, readLines } from "../labelled.ts";
import { Grammar, person, readFillers, readText, type Slots } from "./grammar.ts";
import type { Random } from "./random.ts";

const WRITTEN_ROWS = 36_000;
const VARIANTS = 3;
const PRONOUN_VARIANTS = 4;
const SYLLABLES =
  `ka ri mo ta len vor shi an el dra bu ne zo qui lo ma tes gar fin ol ya ru sen di bel kov ix tra py lib
  ny ash wen jo ha ku ze pra mi tho ber ul io ex gen ver son na`.split(/\s+/);
const PRONOUN = /(?<=^| )(?:he|she|him|his|them|they|someone|me|I(?= (?:was|had|will|can|just|said)))(?=[ .,!?]|$)/gi;
const HONORIFIC = /^(?:(?:mrs?|ms|miss|dr|prof)\.? )+/i;

const capitalise = (word: string): string => word[0].toUpperCase() + word.slice(1).toLowerCase();

/** Labelled text, with honorifics left out of names. Handles and hashtags are marked `unsure` and teach nothing. */
export function readLabelled(data: string, name: string): Row[] {
  return readJsonLines(`${data}/train/${name}.jsonl`).map(({ text, spans }) => ({
    text,
    spans: spans.map(({ start, end, type }) => {
      const value = text.slice(start, end);
      if (/^@/.test(value) || text[start - 1] === "@") return { start, end, type: "unsure" };
      return { start: type === "person" ? start + (HONORIFIC.exec(value)?.[0].length ?? 0) : start, end, type };
    }),
  }));
}

function slotsFrom(data: string, labelled: Row[], fillers: Record<string, string[]>, random: Random): Slots {
  const column = (file: string, at: number, separator = "\t"): string[] =>
    readLines(`${data}/lists/${file}`)
      .slice(1)
      .map((line) => line.split(separator).at(at) ?? "")
      .filter(Boolean);
  const values = (type: string): string[] =>
    [
      ...new Set(
        labelled.flatMap(({ text, spans }) =>
          spans.filter((span) => span.type === type).map(({ start, end }) => text.slice(start, end)),
        ),
      ),
    ].filter((value) => /^[A-Z][\w .&'-]{2,30}$/.test(value));
  const [usGiven, worldGiven] = [column("en-first-ssa-1940-2020.tsv", 0), column("world-forenames.csv", -1, ",")];
  const [usFamily, worldFamily] = [
    column("en-surnames-census1990.tsv", 0).map(capitalise),
    column("world-surnames.csv", 5, ","),
  ];
  const [orgs, locations, works, towns] = [
    values("org"),
    values("location"),
    values("other"),
    column("us-addresses-rrad.tsv", 2),
  ];
  const unlabelled = labelled.flatMap(({ text, spans }) =>
    spans.length === 0 ? (text.match(/(?<= )[a-z]{4,}(?= )/g) ?? []) : [],
  );
  const technical = readJsonLines(`${data}/train/ncbi-disease-train.jsonl`).flatMap(
    ({ text }) => text.match(/(?<= )[a-z]{4,}(?= )/g) ?? [],
  );
  const vocabulary = [...new Set([...unlabelled, ...technical])].filter(
    (word) => personOf(LATIN_WORDS.get(hashLetters(word))) < 9,
  );
  const word = (): string => random.pick(vocabulary);
  const derived = (): string =>
    random.chance(0.5)
      ? word() + random.pick(["s", "er", "able", "izer", "ed", "ify"])
      : random.pick(["un", "sub", "re", "pre", word()]) + word();
  const figures = readFillers("figures.txt").famous.filter((name) => /^[A-Z]/.test(name));

  const coined = (): string =>
    capitalise(Array.from({ length: 2 + random.below(2) }, () => random.pick(SYLLABLES)).join(""));
  const nameFrom = (own: string[], world: string[], american: string[]) => (): string => {
    const draw = random.next();
    return draw < 0.27
      ? random.pick(own)
      : draw < 0.45
        ? random.pick(world)
        : draw < 0.94
          ? random.pickCommon(american)
          : coined();
  };
  const forename = nameFrom(fillers.given, worldGiven, usGiven);
  const surname = nameFrom(fillers.family, worldFamily, usFamily);
  const middle = (): string => random.pick([`${forename()} `, `${forename()[0]}. `, `${surname()}-`, `${surname()} `]);
  const fullName = (): string => `${forename()} ${random.chance(0.12) ? middle() : ""}${surname()}`;
  return {
    coined,
    word,
    term: () => capitalise(random.chance(0.15) ? derived() : word()),
    derived,
    camel: () => random.pick([word(), capitalise(word())]) + capitalise(word()),
    acronym: () => (random.chance(0.5) ? coined() : forename()).slice(0, 3).toUpperCase(),
    forename,
    surname,
    first: () => person(forename()),
    last: () => person(surname()),
    full: () => person(random.chance(0.02) ? fullName().toUpperCase() : fullName()),
    figure: () => person(random.pick(figures)),
    everyday: () => person(random.pick(fillers.wordname)),
    slavic: () => person(random.pick(fillers.russian)),
    org: () => random.pick(orgs),
    location: () => random.pick(locations),
    work: () => random.pick(works),
    town: () => random.pick(towns),
    jargon: () =>
      (random.chance(0.5)
        ? coined()
        : random.pick(fillers.tech) + random.pick(["", "", ...fillers.noun])
      ).toLowerCase(),
  };
}

/** Changes case only where that keeps every offset. */
function recase(row: Row, change: (text: string) => string): Row {
  const text = change(row.text);
  return text.length === row.text.length ? { ...row, text } : row;
}

/** The same sentence about other people and places, so that the sentence is learned and not the names. */
function swapNames({ text, spans }: Row, grammar: Grammar, random: Random): Row {
  const swapped: Row = { text: "", spans: [] };
  let at = 0;
  for (const { start, end, type } of spans) {
    const value = text.slice(start, end);
    const template = {
      person: value.includes(" ") ? "{full|full|figure}" : "{first|last}",
      location: "{city}",
      org: "{company}",
    }[type];
    let other = template && random.chance(type === "person" ? 0.8 : 0.3) ? grammar.write(template).text : value;
    if (value === value.toLowerCase()) other = other.toLowerCase();
    swapped.text += text.slice(at, start);
    swapped.spans.push({ start: swapped.text.length, end: swapped.text.length + other.length, type });
    swapped.text += other;
    at = end;
  }
  swapped.text += text.slice(at);
  return swapped;
}

/** The sentence with a name in place of one pronoun, which gives names many more natural surroundings. */
function namePronoun({ text, spans }: Row, grammar: Grammar, random: Random): Row[] {
  const pronouns = [...text.matchAll(PRONOUN)].filter(
    ({ index }) => !spans.some(({ start, end }) => start <= index && index < end),
  );
  if (pronouns.length === 0) return [];
  const { 0: pronoun, index } = random.pick(pronouns);
  const written = grammar.write("{first|first|last|full|figure}").text;
  const name = random.chance(0.2) ? written.toLowerCase() : written;
  const replacement = /^his$/i.test(pronoun) ? `${name}'s` : name;
  const move = (at: number): number => (at > index ? at + replacement.length - pronoun.length : at);
  const moved = spans.map(({ start, end, type }) => ({ start: move(start), end: move(end), type }));
  return [
    {
      text: text.slice(0, index) + replacement + text.slice(index + pronoun.length),
      spans: [...moved, { start: index, end: index + name.length, type: "person" }],
    },
  ];
}

/** Labelled text, variants of it, and text written from the templates. */
export function latinText(data: string, labelled: Row[], random: Random): { natural: Row[]; written: Row[] } {
  const fillers = readFillers("fillers-en.txt");
  const grammar = new Grammar(fillers, slotsFrom(data, labelled, fillers, random), random);
  const templates = readText("sentences-en.txt");
  const vary = (row: Row, lowerChance: number): Row => {
    if (random.chance(lowerChance)) return recase(row, (text) => text.toLowerCase());
    if (random.chance(0.03)) return recase(row, (text) => text.replace(/(?<= )[a-z]{4,}/g, capitalise));
    return random.chance(0.015) ? recase(row, (text) => text.toUpperCase()) : row;
  };
  const variants = Array.from({ length: VARIANTS }, () =>
    labelled.map((row) => vary(swapNames(row, grammar, random), 0.12)),
  );
  const written = Array.from({ length: WRITTEN_ROWS }, () => {
    const sentences = Array.from({ length: random.chance(0.3) ? 2 : 1 }, () => random.pick(templates));
    const separator = /[.?]\}?$/.test(sentences[0]) ? " " : "\n";
    return vary(grammar.write(sentences.join(separator)), 0.15);
  });
  const named = Array.from({ length: PRONOUN_VARIANTS }, () =>
    labelled.flatMap((row) => namePronoun(row, grammar, random)),
  );
  return { natural: [...labelled, ...labelled, ...named.flat(), ...variants.flat()], written };
}
