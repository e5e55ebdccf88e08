import type { Row } from "../labelled.ts";
import { chineseText } from "./chinese-text.ts";
import { englishText } from "./english-text.ts";
import type { Inputs } from "./inputs.ts";
import { everydayText, isHeldOut, naturalText, QUIET_MARGIN, readLabelled } from "./natural-text.ts";
import type { Random } from "./random.ts";
import { RECIPES, REQUESTS, SPACED, UNSPACED } from "./recipes.ts";
import { languagesOf, type Sample } from "./sample.ts";
import { withCapitals } from "./silver.ts";
import { otherLanguages, WRITTEN, writerOf } from "./text/writer.ts";
import {
  asMessage,
  fragment,
  join,
  namePronoun,
  openWithCapital,
  startLater,
  swap,
  times,
  valuesOf,
  varyCase,
  withSmallParts,
} from "./vary.ts";

const WRITTEN_ROWS = 14_000;
const BORROWED_ROWS = 2500;
const STRAY_PIECES = 1500;
const FORGETS = 0.05;

function listedNames(inputs: Inputs, language: string, labelled: Row[]): { given: string[]; family: string[] } {
  const rows = inputs.table("world-names-faker.tsv");
  const isOwn = (locale: string): boolean =>
    language === "other" ? /^(?:tr|id|vi|uk)/.test(locale) : locale.startsWith(language);
  const listed = (part: string): string[] =>
    rows.flatMap(([name, kind, locale]) => (kind === part && isOwn(locale) ? [name] : []));
  const [given, family] = [listed("given"), listed("surname")];
  if (!(language in UNSPACED)) return { given, family };
  // The lists are short here, so the labelled names that begin with a listed family name add their rest.
  const known = family.filter((name) => /^[^A-Za-z]+$/.test(name));
  const names = valuesOf(labelled, "person").filter(
    (name) => name.length === (language === "ja" ? 4 : 3) && !/[^一-鿿가-힣]/.test(name),
  );
  const cut = language === "ja" ? 2 : 1;
  const native = names.filter((name) => language === "ja" || known.includes(name[0]));
  return {
    given: [...given.filter((name) => /^[^A-Za-z]+$/.test(name)), ...native.map((name) => name.slice(cut))],
    family: [...known, ...native.map((name) => name.slice(0, cut))],
  };
}

const takenFor = (language: string, rows: Row[]): Sample[] =>
  rows
    .map((row) => ({ ...row, languages: languagesOf(row.text), margin: QUIET_MARGIN }))
    .filter(({ languages }) => languages.has(language));

/** Other languages' text that is taken for this one, as short texts often are. */
function strays(inputs: Inputs, language: string, random: Random): Sample[] {
  return Object.keys(SPACED).flatMap((other) => {
    if (other === language) return [];
    const { labelled, plain } = naturalText(inputs, other);
    const rows = [...labelled, ...plain].filter(({ text }) => text.length < 200);
    const nameless = rows.filter(({ spans }) => spans.length === 0);
    const pieces = times(STRAY_PIECES, () => fragment(random.pick(nameless), " ", random));
    return takenFor(language, [...rows, ...pieces.map((row) => (random.chance(0.6) ? openWithCapital(row) : row))]);
  });
}

/** Requests to an assistant, which come in many languages without saying which. */
const requestsIn = (inputs: Inputs, language: string): Sample[] =>
  takenFor(
    language,
    everydayText(inputs, REQUESTS).filter((row, at) => !isHeldOut(row, at)),
  );

/** What a language's network for names learns from, besides `code` itself. English plants names in that. */
export function nameSamples(inputs: Inputs, language: string, code: Sample[], random: Random): Sample[] {
  const { kin = [], pronouns } = RECIPES[language];
  const isSpaced = !(language in UNSPACED);
  const { labelled, plain } = naturalText(inputs, language);
  const lists = listedNames(inputs, language, labelled);
  const writer = WRITTEN.includes(language) ? writerOf(language, random, lists) : undefined;
  const special =
    language === "en"
      ? englishText(inputs, labelled, code, random)
      : language === "zh"
        ? chineseText(inputs, random)
        : undefined;

  const cased = (row: Row): Row =>
    isSpaced && row.text === row.text.toLowerCase() ? withCapitals(row, language) : row;
  const written = writer ? times(WRITTEN_ROWS, writer.named) : [];
  const listed = writer
    ? []
    : times(4000, () => `${random.pick(lists.given)}${random.chance(0.6) ? ` ${random.pick(lists.family)}` : ""}`);
  const pools = [
    valuesOf(labelled.map(cased), "person"),
    [...valuesOf(written, "person"), ...listed],
    special?.names ?? [],
  ]
    .map((names) => names.filter((name) => name.length > 1 && (!isSpaced || name !== name.toLowerCase())))
    .filter((names) => names.length > 50);
  const anyName = (): string => {
    const name = random.pick(random.pick(pools));
    return isSpaced && random.chance(0.08) ? withSmallParts(name, random) : name;
  };
  const nameLike = (value: string): string =>
    times(4, anyName).find((name) => name.includes(" ") === value.includes(" ")) ?? value;
  const things: Record<string, string[]> = { location: valuesOf(labelled, "location"), org: valuesOf(labelled, "org") };
  const other = (value: string, type: string): string =>
    type === "person" && random.chance(0.8)
      ? nameLike(value)
      : things[type] && random.chance(0.4)
        ? random.pick(things[type])
        : value;
  const varied = (row: Row): Sample => ({ ...varyCase(row, isSpaced ? 0.2 : 0, random), forgets: FORGETS });

  const withValues = [...labelled, ...plain].filter(
    ({ spans, text }) => spans.some(({ type }) => type !== "unsure") && text.length < 1500,
  );
  const variants = times(withValues.length > 12_000 ? 1 : 3, () =>
    withValues.map((row) => varied({ ...row, ...swap(random.chance(0.7) ? cased(row) : row, other) })),
  );
  const named = times(language === "en" ? 4 : 2, () =>
    [...labelled, ...plain].flatMap((row) => (pronouns ? namePronoun(row, pronouns, anyName, random) : [])),
  );
  const quiet = writer
    ? [...times(WRITTEN_ROWS / 2, writer.plain), ...times(WRITTEN_ROWS / 5, writer.addressed)]
    : times(40, () => otherLanguages(random)).flat();
  const everyday = [...plain, ...quiet];
  // Real messages run on, and often with nothing between their sentences.
  const messages = written.map((row) => {
    const parts = random.chance(0.5) ? [row] : random.shuffle([row, random.pick(everyday)]);
    return {
      ...join(parts, random.pick(isSpaced || language === "ko" ? [" ", " ", "\n"] : ["", "", "\n"])),
      forgets: FORGETS,
    };
  });
  const borrowed = kin.flatMap((borrowedFrom) =>
    random
      .shuffle(RECIPES[borrowedFrom].labelled.flatMap((name) => readLabelled(inputs, name)))
      .filter(({ spans, text }) => spans.length > 0 && text.length < 1500)
      .slice(0, BORROWED_ROWS)
      .map((row) => ({ ...varied(row), borrowedFrom })),
  );
  const nameless = [...labelled, ...everyday].filter(({ spans }) => spans.length === 0);
  const nearCode = (row: Row, setting: number): Sample => ({ ...row, settingAt: () => setting, forgets: FORGETS });
  return [
    ...labelled,
    ...labelled.filter(({ isPartial }) => !isPartial),
    ...variants.flat(),
    ...named.flat().map(varied),
    ...messages,
    ...[...everyday, ...plain, ...(isSpaced ? plain.map((row) => varyCase(row, 0.8, random)) : [])].map((row) => ({
      ...row,
      forgets: FORGETS,
      margin: 2 * QUIET_MARGIN,
    })),
    ...(isSpaced ? requestsIn(inputs, language) : []),
    ...borrowed,
    ...(isSpaced ? strays(inputs, language, random) : []),
    ...times(WRITTEN_ROWS, () => {
      const piece = fragment(random.pick(nameless), isSpaced ? " " : "", random);
      return { ...(random.chance(0.3) ? openWithCapital(piece) : piece), margin: QUIET_MARGIN };
    }),
    ...(isSpaced ? labelled.filter(({ spans }) => spans.length === 0).map(varied) : []),
    ...(isSpaced
      ? [...labelled, ...plain].flatMap((row) =>
          row.text.length < 400 && random.chance(0.6) ? startLater(row, random) : [],
        )
      : []),
    ...(special?.samples ?? []),
    ...(isSpaced
      ? times(4000, () =>
          nearCode(random.pick(random.chance(0.5) && writer ? messages : withValues), 1 + +random.chance(0.35)),
        )
      : []),
    ...times(isSpaced && language !== "en" ? 6000 : 0, () => ({
      ...nearCode(asMessage(random.pick(nameless), random), 1 + +random.chance(0.8)),
      margin: QUIET_MARGIN,
    })),
  ];
}
