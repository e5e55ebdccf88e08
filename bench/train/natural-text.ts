// Text that people or a model wrote sentence by sentence, as against what the templates make.
import type { Row } from "../labelled.ts";
import type { Inputs } from "./inputs.ts";
import { RECIPES } from "./recipes.ts";
import type { Sample } from "./sample.ts";
import { doubtAssistants, isCommonNoun, withSilverLabels } from "./silver.ts";
import { readText, toRow } from "./text/templates.ts";
import { textOf } from "./vary.ts";
import { withVerdicts } from "./verdicts.ts";

const TITLES =
  /^(?:(?:mrs?|ms|miss|dr|prof|mme|mlle|sra?|dra|herr|frau|mevrouw|mijnheer|heer|president|prime minister|minister|senator|governor|mayor)\.? )+/i;
/** Elsewhere `M.` is an initial. */
const FRENCH_TITLES = /^(?:(?:mm?|mme|mlle|dr|prof)\.? )+/i;
/** Everyday text is most of what Weir sees, so its false alarms are pushed this much further down, in log odds. */
export const QUIET_MARGIN = 1;

/** Every tenth row is for measuring: of everyday text always, and of labelled text when asked. */
export const isHeldOut = (_: unknown, at: number): boolean => at % 10 === 4;

/** A set in `train/`, or in text/prose. Titles are left out of names. Handles teach nothing. */
export function readLabelled(inputs: Inputs, name: string): Row[] {
  const rows = name.startsWith("prose/")
    ? readText(`${name}.txt`).map(toRow).map(doubtAssistants)
    : inputs.rows(`train/${name}`);
  return rows.map((row) => ({
    text: row.text,
    spans: row.spans.map((span) => {
      const { start, end, type } = span;
      const isHandle = row.text[start] === "@" || row.text[start - 1] === "@";
      if (isHandle || (type === "person" && name.startsWith("btc") && isCommonNoun(textOf(row, span))))
        return { start, end, type: "unsure" };
      const title =
        type === "person" ? (name.includes("-fr-") ? FRENCH_TITLES : TITLES).exec(textOf(row, span))?.[0] : undefined;
      return { start: start + (title?.length ?? 0), end, type };
    }),
  }));
}

export const everydayText = (inputs: Inputs, name: string): Row[] => withVerdicts(name, inputs.rows(`traffic/${name}`));

export interface NaturalText {
  labelled: Sample[];
  /** Everyday sentences, most with no name. */
  plain: Row[];
  /** Those of the labelled rows that mark addresses too. */
  prose: Row[];
}

function readNatural(inputs: Inputs, language: string): NaturalText {
  const { labelled, partial = [], requests = [], everyday = [] } = RECIPES[language];
  const shown = (name: string): Row[] =>
    readLabelled(inputs, name).filter((row, at) => !(inputs.holdsOut && isHeldOut(row, at)));
  const completed = partial.flatMap(shown).map((row) => ({ ...withSilverLabels(row, language), isPartial: true }));
  const prose = shown(`prose/${language}`);
  return {
    labelled: [
      ...labelled.flatMap(shown),
      ...prose,
      ...requests.flatMap(shown).map((row) => ({ ...row, margin: QUIET_MARGIN })),
      ...completed,
    ],
    plain: everyday.flatMap((name) => everydayText(inputs, name).filter((row, at) => !isHeldOut(row, at))),
    prose,
  };
}

const read = new Map<string, NaturalText>();

export function naturalText(inputs: Inputs, language: string): NaturalText {
  const text = read.get(language) ?? readNatural(inputs, language);
  read.set(language, text);
  return text;
}
