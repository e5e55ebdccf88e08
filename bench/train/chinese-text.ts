import { simplify } from "../../shared/detect/tagger/characters.ts";
import { hashLetters } from "../../shared/detect/tagger/letters.ts";
import { lexiconOf } from "../../shared/detect/tagger/lexicon.ts";
import { personOf, placeOf } from "../../shared/detect/tagger/traits.ts";
import type { Row } from "../labelled.ts";
import type { Inputs } from "./inputs.ts";
import type { Random } from "./random.ts";
import type { Sample } from "./sample.ts";
import { expanderOf, person, readFillers, readText, type Slots, toRow } from "./text/templates.ts";
import { writerOf } from "./text/writer.ts";
import { times, valuesOf } from "./vary.ts";

const WRITTEN_ROWS = 45_000;
/** The first of the `named` are the names of every example, such as 张三. */
const STOCK_NAMES = 7;
const ODD_ENDINGS = "生密盛汀雷文孙明";
const PRONOUN = /(?<![其自])(?:[他她我你您]们?|用户)/;

const traitsOf = (word: string): number => lexiconOf("zh").words.get(hashLetters(simplify(word)));

const isOrdinary = (word: string): boolean => traitsOf(word) !== 0 && personOf(traitsOf(word)) < 6;

export const chatLines = (inputs: Inputs): string[] =>
  inputs
    .rows<{ messages: { content?: string }[] }>("traffic/glaive-zh")
    .flatMap(({ messages }) => messages.flatMap(({ content }) => content?.match(/.+/g) ?? []));

/** Clauses of real chat. They have no labels, so any that may hold a name is left out. */
function readClauses(inputs: Inputs): string[] {
  const { foreign, named } = readFillers("fillers-zh.txt");
  const { famous, shared } = readFillers("figures.txt");
  const mayHoldName = new RegExp(
    [...foreign, ...named, ...famous, ...shared, "·", "先生", "女士"].filter((name) => !/^[A-Z]/.test(name)).join("|"),
  );
  const texts = [...chatLines(inputs), ...inputs.rows("train/crosswoz-val").map(({ text }) => text)];
  const clauses = texts.flatMap((text) => text.match(/[\u4e00-\u9fff][\u4e00-\u9fff、“”《》：0-9·]{3,40}/g) ?? []);
  return [...new Set(clauses)].filter((clause) => !mayHoldName.test(clause));
}

function slotsFrom(inputs: Inputs, clauses: string[], fillers: Record<string, string[]>, random: Random): Slots {
  const dictionary = inputs.table("zh-words-jieba.tsv").sort((one, other) => Number(other[1]) - Number(one[1]));
  const tagged = (tags: RegExp): string[] => dictionary.filter(([, , tag]) => tags.test(tag)).map(([word]) => word);
  const surnames = inputs
    .table("zh-surnames-wainshine.tsv")
    .map(([name]) => name)
    .filter((name) => name.length === 1);
  const ancient = inputs
    .table("zh-fullnames-ancient.txt")
    .map(([name]) => simplify(name))
    .filter((name) => name.length <= 3 && surnames.includes(name[0]));
  const givenCharacters = [...fillers.given.join("")];
  const isSpelled = (word: string): boolean => word.length > 1 && !surnames.slice(0, 200).includes(word[0]);
  const foreigners = tagged(/^nrt?$/).filter(
    (word) => isSpelled(word) && personOf(traitsOf(word)) >= 10 && /[斯尔克特德拉里尼夫卡洛利亚姆伊布格]/.test(word),
  );
  const sounds = [...fillers.foreign, ...foreigners];
  const plain = dictionary
    .filter(([word, , tag]) => !tag.startsWith("nr") || (word.length === 2 && personOf(traitsOf(word)) < 4))
    .map(([word]) => word);
  const actions = tagged(/^(?:v|d|p|c)$/);
  const lookalikes = dictionary
    .map(([word]) => word)
    .filter((word) => word.length > 1 && isOrdinary(word) && [..."小老阿", ...surnames].includes(word[0]));
  const sites = tagged(/^ns$/).filter((word) => word.length > 1 && placeOf(traitsOf(word)) >= 4);
  const divisions = inputs.table("zh-divisions.tsv").map(([, , name]) => name);
  const figures = readFillers("figures.txt").famous.filter((name) => !/^[A-ZÉ]/.test(name));

  const surname = (): string => (random.chance(0.02) ? random.pick(fillers.compound) : random.pickCommon(surnames, 4));
  const given = (): string => {
    const draw = random.next();
    return draw < 0.45
      ? random.pick(fillers.given)
      : draw < 0.75
        ? random.pick(givenCharacters) + random.pick(givenCharacters)
        : random.pick(ancient).slice(1);
  };
  const longGiven = (): string => random.pick(fillers.given.filter((name) => name.length === 2));
  const spliced = (): string =>
    random.pick(sounds).slice(0, 1 + random.below(3)) + random.pick(sounds).slice(-1 - random.below(3));
  const spelled = (): string =>
    random.pick([() => random.pick(fillers.foreign), () => random.pick(foreigners), spliced])();
  // 安静 and 余数 could be names, but hardly ever are.
  const unlikeAWord = (make: () => string): string => {
    const name = make();
    return isOrdinary(name) && random.chance(0.9) ? unlikeAWord(make) : person(name);
  };
  const salad = (): string => Array.from({ length: 2 + random.below(6) }, () => random.pickCommon(plain, 8)).join("");
  return {
    native: () => unlikeAWord(() => surname() + given()),
    stock: () => person(random.pick(fillers.named.slice(0, STOCK_NAMES))),
    last: () => person(surname()),
    first: () => unlikeAWord(longGiven),
    nick: () =>
      unlikeAWord(() =>
        random.pick([
          `小${surname()[0]}`,
          `老${surname()[0]}`,
          `小${random.pick(givenCharacters)}`,
          `阿${random.pick(givenCharacters)}`,
        ]),
      ),
    western: () =>
      person(random.chance(0.4) ? `${spelled()}·${random.chance(0.1) ? `${spelled()}·` : ""}${spelled()}` : spelled()),
    figure: () => person(random.pick(figures)),
    unusual: () => person(random.pick(surnames) + given()[0] + random.pick(["", random.pick(plain)[0]])),
    dotted: () => person(`${spelled()}·${spelled()}${random.pick(["", "", ...ODD_ENDINGS])}`),
    exotic: spliced,
    word: () => random.pick(lookalikes),
    action: () => random.pickCommon(actions, 8),
    site: () => random.pick(sites),
    division: () => random.pickCommon(divisions, 100),
    clause: () => (random.chance(0.35) ? random.pick(clauses) : salad()),
  };
}

/** Chinese from the templates, the clauses of real chat as they are, and the names that the templates draw on. */
export function chineseText(inputs: Inputs, random: Random): { samples: Sample[]; names: string[] } {
  const [fillers, templates, clauses] = [
    readFillers("fillers-zh.txt"),
    readText("sentences-zh.txt"),
    readClauses(inputs),
  ];
  // A Japanese name with no kana around it is read as Chinese.
  const japanese = valuesOf(times(3000, writerOf("ja", random).named), "person").filter((name) =>
    /^[一-鿿]{4}$/.test(name),
  );
  const slots = { ...slotsFrom(inputs, clauses, fillers, random), japanese: () => person(random.pick(japanese)) };
  const expand = expanderOf(fillers, slots, random);
  const write = (template: string): Row => toRow(expand(template));
  const written = times(WRITTEN_ROWS, () => write(`{||{clause}，|{clause}。}${random.pick(templates)}`));
  const filler = times(WRITTEN_ROWS, () => write("{clause}{，|。|、|}{clause}"));
  const personal = clauses.filter((clause) => PRONOUN.test(clause));
  const named = times(WRITTEN_ROWS / 5, () =>
    write(random.pick(personal).replace(PRONOUN, "{{native}|{native}|{western}}")),
  );
  const adrift = times(WRITTEN_ROWS / 5, () =>
    write("{{clause}|{clause}，|}{{native}|{western}|{western}|{dotted}|{japanese}}{{action}|的|，}{clause}"),
  );
  return {
    samples: [
      ...written,
      ...named,
      ...adrift,
      ...[...filler, ...clauses.map((text) => ({ text, spans: [] }))].map((row) => ({ ...row, margin: 0.5 })),
    ],
    names: times(6000, () => write("{{native}|{western}}").text),
  };
}
