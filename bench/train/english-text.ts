import { hashLetters } from "../../shared/detect/tagger/letters.ts";
import { LATIN_WORDS } from "../../shared/detect/tagger/lexicon.ts";
import { capitalOf, frequencyOf, personOf } from "../../shared/detect/tagger/traits.ts";
import type { Row } from "../labelled.ts";
import { Grammar, person, readFillers, readText, type Slots } from "./grammar.ts";
import type { Inputs } from "./inputs.ts";
import type { Random } from "./random.ts";
import type { Sample } from "./sample.ts";
import { capitalise, join, times, valuesOf, varyCase } from "./vary.ts";

const WRITTEN_ROWS = 36_000;
const SYLLABLES =
  `ka ri mo ta len vor shi an el dra bu ne zo qui lo ma tes gar fin ol ya ru sen di bel kov ix tra py lib
  ny ash wen jo ha ku ze pra mi tho ber ul io ex gen ver son na`.split(/\s+/);

const traitOf = (word: string, trait: (traits: number) => number): number => trait(LATIN_WORDS.get(hashLetters(word)));

function slotsFrom(inputs: Inputs, labelled: Row[], fillers: Record<string, string[]>, random: Random): Slots {
  const column = (file: string, at: number, separator = "\t"): string[] =>
    inputs
      .table(file, separator)
      .slice(1)
      .map((cells) => cells.at(at) ?? "")
      .filter(Boolean);
  const values = (type: string): string[] =>
    valuesOf(labelled, type).filter((value) => /^[A-Z][\w .&'-]{2,30}$/.test(value));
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
  const technical = inputs
    .rows("train/ncbi-disease-train")
    .flatMap(({ text }) => text.match(/(?<= )[a-z]{4,}(?= )/g) ?? []);
  const vocabulary = [...new Set([...unlabelled, ...technical])].filter((word) => traitOf(word, personOf) < 9);
  const word = (): string => random.pick(vocabulary);
  const derived = (): string =>
    random.chance(0.5)
      ? word() + random.pick(["s", "er", "able", "izer", "ed", "ify"])
      : random.pick(["un", "sub", "re", "pre", word()]) + word();
  const figures = readFillers("figures.txt").famous.filter((name) => /^[A-Z]/.test(name));

  const listed = inputs.table("world-names-faker.tsv").filter(([name]) => /^[A-Z]/.test(name));
  const [foreignGiven, foreignFamily] = ["given", "surname"].map((part) =>
    listed.flatMap(([name, kind]) => (kind === part ? [name] : [])),
  );
  const commonGiven = usGiven
    .slice(0, 3000)
    .filter((name) => traitOf(name, personOf) >= 8 && traitOf(name, capitalOf) >= 9);
  const lookalikes = [...usGiven.slice(0, 6000), ...usFamily.slice(0, 3000)]
    .filter((name) => traitOf(name, capitalOf) <= 8 && traitOf(name, frequencyOf) >= 3)
    .map((name) => name.toLowerCase());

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
  const middle = (): string =>
    random.pick([`${forename()} `, `${forename()[0]}. `, `${forename()[0]} `, `${surname()}-`, `${surname()} `]);
  const suffix = (): string => random.pick([" Jr", " Jr", " Sr", " II", " III", ` ${forename()[0]}`]);
  const fullName = (): string =>
    `${forename()} ${random.chance(0.18) ? middle() : ""}${surname()}${random.chance(0.04) ? suffix() : ""}`;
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
    hashtag: () =>
      person(random.pick([`Team${forename()}`, forename() + surname(), random.pick(figures).replace(/\W/g, "")])),
    foreign: () => person(`${random.pick(foreignGiven)} ${random.pick(foreignFamily)}`),
    foreigner: () => person(random.pick(foreignGiven)),
    common: () => person(random.pickCommon(commonGiven, 150)),
    lookalike: () => random.pick(lookalikes),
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

/** English from the templates of chat, email, tickets, tool results and code, and the names that they draw on. */
export function englishText(inputs: Inputs, labelled: Row[], random: Random): { samples: Sample[]; names: string[] } {
  const fillers = readFillers("fillers-en.txt");
  const grammar = new Grammar(fillers, slotsFrom(inputs, labelled, fillers, random), random);
  const [templates, inCode] = [readText("sentences-en.txt"), readText("sentences-code.txt")];
  const written = times(WRITTEN_ROWS, (): Sample => {
    const sentences = times(random.chance(0.3) ? 2 : 1, () => random.pick(templates));
    const separator = /[.?]\}?$/.test(sentences[0]) ? " " : "\n";
    const setting = +random.chance(0.15);
    const row = varyCase(grammar.write(sentences.join(separator)), 0.15, random);
    return { ...row, settingAt: () => setting, margin: 0 };
  });
  const planted = times(WRITTEN_ROWS / 2, (): Sample => {
    const row = grammar.write(
      `{|{word} {word} {word};\\n|"{word}";\\n}${random.pick(inCode)}{|;\\n{term} {word} {word}|;\\n"{word}"}`,
    );
    const setting = 1 + +random.chance(0.8);
    return { ...row, settingAt: () => setting };
  });
  const short = labelled.filter(({ text }) => text.length < 150);
  const tagged = times(3000, () => {
    const hashtag = varyCase(
      grammar.write("#{hashtag|{term}{term}|{term}{location|term}{term|}|{coined}{term}}"),
      0.3,
      random,
    );
    return join(random.shuffle([random.pick(short), hashtag]), " ");
  });
  const technical = inputs.rows("train/ncbi-disease-train").slice(0, 150);
  const names = times(12_000, () => grammar.write("{full|full|figure|first|first|last}").text);
  return { samples: [...written, ...planted, ...tagged, ...technical], names };
}
