import { allFakers } from "@faker-js/faker";
import type { Row } from "../labelled.ts";
import { chatLines } from "./chinese-text.ts";
import type { Inputs } from "./inputs.ts";
import { naturalText, readLabelled } from "./natural-text.ts";
import type { Random } from "./random.ts";
import { SPACED } from "./recipes.ts";
import type { Sample } from "./sample.ts";
import { expanderOf, readFillers, type Slots, toRow, withBreaks } from "./text/templates.ts";
import { WRITTEN, writerOf } from "./text/writer.ts";
import { fragment, join, swap, times, valuesOf, varyCase } from "./vary.ts";

const LOCALES =
  `af_ZA az cs_CZ da de de_AT de_CH el en_AU en_CA en_GB en_IE en_IN en_US en_ZA es es_MX fi fr fr_BE fr_CA fr_CH
  hr hu id_ID it lv mk nb_NO nl nl_BE pl pt_BR pt_PT ro ru sk sl_SI sr_RS_latin sv tr uk`.split(
    /\s+/,
  ) as (keyof typeof allFakers)[];
const ROWS = 5000;
const PROSE_VARIANTS = 8;
/** Addresses are far rarer in real text than here, so false alarms are pushed this much further down, in log odds. */
const QUIET_MARGIN = 1;

const bare = (text: string): Row => ({ text, spans: [{ start: 0, end: text.length, type: "address" }] });

/** An address and the town and country that follow it are one span. */
function joinParts({ text, spans }: Row): Row {
  const joined: Row["spans"] = [];
  for (const span of spans.toSorted((one, other) => one.start - other.start)) {
    const last = joined.at(-1);
    const follows = last?.type === "address" && /^[ ,.()-]{0,4}$/.test(text.slice(last.end, span.start));
    if (follows && (span.type === "address" || span.type === "location")) last.end = span.end;
    else joined.push({ ...span });
  }
  return { text, spans: joined };
}

function writerFrom(slots: Slots, random: Random): (template: string) => string {
  const expand = expanderOf(readFillers("addresses.txt"), slots, random);
  return (template) => withBreaks(expand(template));
}

/** Each sentence as it is, and those with an address several times more, half of them with another. */
function proseVariants(prose: Row[], anyAddress: () => string, random: Random): Row[] {
  const addressed = prose.filter(({ spans }) => spans.some(({ type }) => type === "address"));
  const other = (value: string, type: string): string =>
    type === "address" && random.chance(0.5) ? anyAddress() : value;
  return [...prose, ...times(PROSE_VARIANTS, () => addressed.map((row) => swap(row, other))).flat()];
}

const synthetic = (inputs: Inputs, countries: RegExp): string[] =>
  inputs
    .rows<Row & { country: string }>("lists/addresses-world-synthetic")
    .flatMap(({ text, country }) => (countries.test(country) ? [text] : []));

/** Addresses of many countries in the sentences of every spaced language, and other text with numbers. */
export function spacedAddressSamples(inputs: Inputs, random: Random): Sample[] {
  for (const locale of LOCALES) allFakers[locale].seed(1);
  let faker = allFakers.en;
  const american = inputs.table("us-addresses-rrad.tsv");
  const natural = Object.keys(SPACED).map((language) => naturalText(inputs, language));
  const labelled = natural
    .flatMap((text) => text.labelled)
    .map(({ text, spans }) => ({ text, spans: spans.filter(({ type }) => type !== "unsure") }));
  const proper = (type: string): string[] =>
    valuesOf(labelled, type).filter((value) => /^[A-Z][\p{Script=Latin} -]{2,24}$/u.test(value));
  const [places, orgs, works] = [proper("location"), proper("org"), proper("other")];
  const vocabulary = ["de", "fr", "es", "it", "nl", "pl", "pt", "tr"].flatMap((language) =>
    inputs.table(`${language}-words-subtitles.tsv`).slice(500, 6000),
  );
  const write = writerFrom(
    {
      street: () => faker.location.street(),
      house: () => faker.location.streetAddress(),
      city: () => (random.chance(0.7) ? faker.location.city() : random.pick(places)),
      zip: () => faker.location.zipCode(),
      surname: () => faker.person.lastName(),
      forename: () => faker.person.firstName(),
      place: () => random.pick(places),
      org: () => random.pick(orgs),
      work: () => random.pick(works),
      product: () => allFakers.en.commerce.productName(),
      word: () => random.pick(vocabulary)[0].replace(/^./, (letter) => letter.toUpperCase()),
      usstreet: () => random.pick(american)[0].replace(/^\S+ /, ""),
      ustown: () => random.pick(american)[2] || "Springfield",
    },
    random,
  );
  const real = [...valuesOf(readLabelled(inputs, "usaddress-train"), "address"), ...synthetic(inputs, /^(?!JP|KR|CN)/)];
  const anyAddress = (): string => {
    const locale = random.pick(LOCALES);
    faker = allFakers[locale];
    if (random.chance(0.15)) return random.pick(real);
    if (random.chance(0.12)) return write("{streetline}");
    const isLatin = !/^(?:el|mk|ru|uk)/.test(locale);
    return write(isLatin && random.chance(0.65) ? "{world}" : locale.startsWith("en") ? "{townfirst}" : "{codefirst}");
  };
  const written = WRITTEN.filter((language) => language in SPACED).flatMap((language) => {
    const writer = writerOf(language, random, { towns: language === "ru" ? [] : places });
    const abroad = language === "en" ? 0.7 : 0.25;
    const addressed = (): Row =>
      swap(writer.addressed(), (value, type) => (type === "address" && random.chance(abroad) ? anyAddress() : value));
    const message = (): Row =>
      join(
        random.shuffle([addressed(), ...(random.chance(0.4) ? [random.pick([writer.plain, writer.named])()] : [])]),
        random.pick([" ", "\n"]),
      );
    return [
      ...times(language === "en" ? 2 * ROWS : ROWS * 0.7, message),
      ...times(ROWS / 8, writer.address),
      ...times(ROWS / 3, writer.plain),
      ...times(ROWS / 6, writer.named),
    ];
  });
  const plain = natural.flatMap((text) => text.plain).map(({ text }) => ({ text, spans: [] }));
  const framed = (): Row => swap(toRow(write("{frame}")), (value, type) => (type === "address" ? anyAddress() : value));
  // Any sentence may run into an address, or on from one.
  const adrift = (): Row => {
    const [before, after] = times(2, () => ({
      text: random
        .pick(labelled)
        .text.replace(/\d/g, "")
        .split(" ")
        .slice(0, 2 + random.below(6))
        .join(" "),
      spans: [],
    }));
    return join(
      [
        { ...before, text: before.text.toLowerCase() },
        join([bare(anyAddress()), after], random.pick([". ", "\n\n", ".\n", "? "])),
      ],
      random.pick([" ", ": "]),
    );
  };
  // Chat has no full stop to show where the town ends.
  const runOn = (): Row => {
    const after = random
      .pick(plain)
      .text.split(" ")
      .slice(1 + random.below(3), 6)
      .join(" ")
      .toLowerCase();
    return varyCase(join([bare(anyAddress()), { text: after, spans: [] }], " "), 0.6, random);
  };
  // Any word may be followed by a price or a quantity.
  const counted = (): Row => {
    const before = fragment(random.pick(plain), " ", random).text.toLowerCase();
    return {
      text: `${before} ${write("{amount}")} ${fragment(random.pick(plain), " ", random).text.toLowerCase()}`,
      spans: [],
    };
  };
  const quoted = (): Row =>
    swap(toRow(write("{quoted}")), () => (random.chance(0.6) ? write("{streetline}") : anyAddress()));
  const numbers = times(5 * ROWS, () => toRow(write("{numbers}{| {numbers}|\\n{numbers}}")));
  const made = [
    ...times(2 * ROWS, () => bare(anyAddress())),
    ...times(2 * ROWS, framed),
    ...times(ROWS, adrift),
    ...times(ROWS, runOn),
    ...numbers,
    ...times(ROWS, counted),
  ];
  const samples: Sample[] = [
    ...labelled.filter(({ text }) => /\d/.test(text) && !/\brue\b|boulevard|avenue/i.test(text)).map(joinParts),
    ...plain.filter(({ text }) => /\d/.test(text)),
    ...times(3, () => readLabelled(inputs, "usaddress-train").map((row) => varyCase(row, 0.1, random))).flat(),
    ...written,
    ...natural.flatMap(({ prose }) =>
      proseVariants(prose, anyAddress, random).map((row) => varyCase(row, 0.1, random)),
    ),
    ...made.map((row) => ({ ...varyCase(row, 0.1, random), forgets: 0.1 })),
    ...[...times(ROWS / 2, framed), ...times(ROWS, quoted)].map((row) => ({
      ...row,
      settingAt: () => 1 + (row.text.length & 1),
    })),
  ];
  return samples.map((sample) => ({ ...sample, margin: QUIET_MARGIN }));
}

/** Addresses in Chinese, Japanese or Korean, and that language's other text. */
export function unspacedAddressSamples(inputs: Inputs, language: string, random: Random): Sample[] {
  const { labelled, plain, prose } = naturalText(inputs, language);
  const divisions = inputs.table("zh-divisions.tsv");
  const division = (level: string): (() => string) => {
    const names = divisions.flatMap(([kind, , name]) => (kind === level ? [name] : []));
    return () => random.pick(names);
  };
  const stems =
    language === "zh"
      ? inputs
          .table("zh-words-jieba.tsv")
          .flatMap(([word, , tag]) => (word.length === 2 && /^n[szr]/.test(tag) ? [word] : []))
      : valuesOf(labelled, "location").flatMap(
          (name) => /^(?:[一-鿿]{2,3}?|[가-힣]{2,3}?)(?=[市区町村県郡駅시구동군도]?$)/.exec(name) ?? [],
        );
  const japanese = valuesOf(inputs.rows("train/stockmark-ja-train"), "location").filter((name) =>
    /^[一-鿿]{2}$/.test(name),
  );
  const write = writerFrom(
    {
      stem: () => random.pick(stems),
      kanji: () => random.pick(japanese),
      province: division("provinces"),
      prefecture: division("cities"),
      county: division("areas"),
      township: division("streets"),
    },
    random,
  );
  const dialogue = language === "zh" ? readLabelled(inputs, "crosswoz-val") : [];
  const real = [
    ...valuesOf(dialogue, "address"),
    ...synthetic(inputs, { zh: /CN/, ja: /JP/, ko: /KR/ }[language] ?? /$^/),
  ];
  const anyAddress = (): string => (random.chance(0.25) ? random.pick(real) : write(`{${language}}`));
  const other = (value: string, type: string): string =>
    type === "address" && random.chance(0.65) ? anyAddress() : value;
  const writer = writerOf(language, random);
  const clauses =
    language === "zh"
      ? chatLines(inputs)
          .filter((text) => !/[路街道巷] ?\d+ ?号|地址/.test(text))
          .map((text) => ({ text, spans: [] }))
      : [];
  // A place with a house number may be an address, whatever its label says.
  const unaddressed = [...labelled, ...plain]
    .filter(({ text, spans }) => !/丁目|番地|번지/.test(text) && !spans.some(({ type }) => type === "address"))
    .map(({ text }) => ({ text, spans: [] }));
  const everyday: Row[] = [
    ...unaddressed,
    ...clauses,
    ...times(ROWS, writer.plain),
    ...times(ROWS, writer.named),
    ...times(2 * ROWS, () => toRow(write(`{${language}numbers}`))),
  ];
  const message = (): Row => {
    const row = swap(random.chance(0.7) ? writer.addressed() : toRow(write(`{${language}frame}`)), other);
    return random.chance(0.6)
      ? row
      : join(
          random.shuffle([row, random.pick(everyday)]),
          random.pick(language === "zh" ? ["，", "。", "\n"] : [" ", "\n"]),
        );
  };
  const quiet = everyday.map((row) => ({ ...row, margin: QUIET_MARGIN }));
  return [
    ...quiet,
    ...times(3 * ROWS, message),
    ...proseVariants(prose, anyAddress, random),
    ...times(ROWS / 2, () => bare(anyAddress())),
    ...times(5, () => dialogue).flat(),
    ...times(3, () => dialogue.map((row) => swap(row, other))).flat(),
  ];
}
