import { hashLetters } from "../../shared/detect/tagger/letters.ts";
import { LATIN_WORDS } from "../../shared/detect/tagger/lexicon.ts";
import { capitalOf, frequencyOf, personOf } from "../../shared/detect/tagger/traits.ts";
import type { Row } from "../labelled.ts";
import type { Inputs } from "./inputs.ts";
import { plantIn } from "./planted-text.ts";
import type { Random } from "./random.ts";
import type { Sample } from "./sample.ts";
import { doubtAssistants } from "./silver.ts";
import { expanderOf, person, readFillers, readText, type Slots, toRow } from "./text/templates.ts";
import { capitalise, join, times, valuesOf, varyCase } from "./vary.ts";

const WRITTEN_ROWS = 24_000;
/** Things stand where names do, so that the word is learned and not its place. */
const WHOLE_STRINGS = [
  '"{{first}|{common}|{foreigner}|{foreigner}}"',
  '"{{full}|{foreign}}"',
  '"{{common}|{first}}";\\n"{common}"{|;\\n"{{common}|{first}}"}',
  '"{{term}|{tech}|{ui}|{city}}"',
  '"{{company}|{coined}|{term}}"',
  '"{{company}|{tech}|{city}}";\\n"{{company}|{coined}|{term}}"',
];
/** The word after an article and perhaps an adjective, where a word like `colon` or `hunter` is no name. */
const NOUN = /(?<=\b(?:[Tt]he|a|this|your|each) (?:[a-z]+(?:ing|ed|al|ive) )?)[a-z]{4,}(?<!ing|ed|al|ive)\b/;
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
  const { famous, brand } = readFillers("figures.txt");
  const figures = famous.filter((name) => /^[A-Z]/.test(name));
  const brandlike = brand.filter((name) => /^[A-Z][a-z]+ [A-Z][a-z]+$/.test(name));

  const listed = inputs.table("world-names-faker.tsv").filter(([name]) => /^[A-Z]/.test(name));
  const [foreignGiven, foreignFamily] = ["given", "surname"].map((part) =>
    listed.flatMap(([name, kind]) => (kind === part ? [name] : [])),
  );
  const commonGiven = usGiven
    .slice(0, 3000)
    .filter((name) => traitOf(name, personOf) >= 8 && traitOf(name, capitalOf) >= 9);
  const plainFamily = usFamily
    .slice(0, 6000)
    .filter((name) => traitOf(name, personOf) >= 11 && traitOf(name, capitalOf) >= 11);
  const lookalikes = [...usGiven.slice(0, 6000), ...usFamily.slice(0, 8000)]
    .filter((name) => traitOf(name, capitalOf) <= 8 && traitOf(name, frequencyOf) >= 2)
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
    plainlast: () => person(random.pick(plainFamily)),
    brandlike: () => person(random.pick(brandlike)),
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
export function englishText(
  inputs: Inputs,
  labelled: Row[],
  code: Sample[],
  random: Random,
): { samples: Sample[]; names: string[] } {
  const fillers = readFillers("fillers-en.txt");
  const expand = expanderOf(fillers, slotsFrom(inputs, labelled, fillers, random), random);
  const write = (template: string): Row => doubtAssistants(toRow(expand(template)));
  const [templates, inCode] = [readText("sentences-en.txt"), readText("sentences-code.txt")];
  const written = times(WRITTEN_ROWS, (): Sample => {
    const sentences = times(random.chance(0.3) ? 2 : 1, () => random.pick(templates));
    const separator = /[.?]\}?$/.test(sentences[0]) ? " " : "\n";
    const setting = +random.chance(0.15);
    const row = varyCase(write(sentences.join(separator)), 0.15, random);
    return { ...row, settingAt: () => setting, margin: 0 };
  });
  const planted = times(WRITTEN_ROWS / 2, (): Sample => {
    const row = write(
      `{|{word} {word} {word};\\n|"{word}";\\n}${random.pick(inCode)}{|;\\n{term} {word} {word}|;\\n"{word}"}`,
    );
    const setting = 1 + +random.chance(0.8);
    return { ...row, settingAt: () => setting };
  });
  const amidCode = times(WRITTEN_ROWS / 3, () => {
    const isString = random.chance(0.6);
    const row = write(isString ? random.pick(WHOLE_STRINGS) : random.pick(inCode));
    return plantIn(random.pick(code), row, isString ? 2 : 1 + +random.chance(0.8), random);
  });
  const short = labelled.filter(({ text }) => text.length < 150);
  const tagged = times(3000, () => {
    const hashtag = varyCase(
      write("#{{hashtag}|{term}{term}|{term}{{location}|{term}}{{term}|}|{coined}{term}}"),
      0.3,
      random,
    );
    return join(random.shuffle([random.pick(short), hashtag]), " ");
  });
  const technical = inputs.rows("train/ncbi-disease-train").slice(0, 150);
  const nameless = labelled.filter(({ text, spans }) => spans.length === 0 && text.length < 300 && NOUN.test(text));
  const withLookalikes = times(WRITTEN_ROWS / 4, () => ({
    text: random.pick(nameless).text.replace(NOUN, expand("{{lookalike}|{lookalike}|{jargon}|{camel}}")),
    spans: [],
    margin: 0,
  }));
  const names = times(12_000, () => write("{{full}|{full}|{figure}|{first}|{first}|{last}}").text);
  return { samples: [...written, ...planted, ...amidCode.flat(), ...tagged, ...technical, ...withLookalikes], names };
}
