import { readdirSync } from "node:fs";
import { Prose } from "../../shared/detect/code/prose.ts";
import { divideWords } from "../../shared/detect/tagger/languages.ts";
import { isTopGivenWord } from "../../shared/detect/tagger/listed-names.ts";
import { words } from "../../shared/detect/tagger/readers.ts";
import { WINDOW_UNITS } from "../../shared/detect/tagger/words.ts";
import { isTrueValue } from "../code/labels.ts";
import type { Labelled } from "../labelled.ts";
import type { Inputs } from "./inputs.ts";
import type { Sample } from "./sample.ts";
import { fullNamesIn } from "./silver.ts";

const PARTS = ["learn", "round-1", "round-2", "round-3", "round-4", "round-5"];
/** A false name in code is hidden wherever its word appears, so it costs more than one in prose. */
const MARGIN = 0.75;
const CAPITALISED_RUN = /\p{Lu}[\p{L}.'-]*(?: (?:van |von |de |der )*\p{Lu}[\p{L}.'-]*)*(?<![.'-])/gu;
/** Lines that are likely to credit someone, or to hold an address. */
const CREDIT =
  /^.*(?:copyright|\(c\)|©|authors?\b|thanks|\b(?:written|contributed|reported|maintained|created|patch|suggested|off|modified|provided|translated|submitted)[ -]by|maintainer|translator|contributor|\w@\w|et al\b|, [A-Z]{2} +\d{5}|\d \w+ (?:Street|Place|Ave)).*$/gim;

function labelsOf(text: string): Labelled[] {
  const spans = fullNamesIn({ text, spans: [] }, "en");
  for (const { 0: line, index } of text.matchAll(CREDIT)) {
    for (const run of line.slice(0, 300).matchAll(/\p{Lu}[\p{L}.'-]*|\b\d+\b/gu))
      spans.push({ start: index + run.index, end: index + run.index + run[0].length, type: "unsure" });
  }
  for (const { 0: run, index } of text.matchAll(CAPITALISED_RUN)) {
    const [first, ...rest] = run.split(" ");
    const isPossible =
      (isTopGivenWord(first) && /^.\p{Ll}/u.test(first)) || (/^\p{Lu}\.$/u.test(first) && rest.length > 0);
    const isTrue = rest.length > 0 && rest.length < 4 && isTrueValue("name", run);
    if (isTrue || isPossible) spans.push({ start: index, end: index + run.length, type: isTrue ? "person" : "unsure" });
  }
  return spans;
}

export function codePieces(inputs: Inputs, part: string): string[] {
  const folder = inputs.pathOf(`code/${part}`);
  const files = readdirSync(folder).sort();
  return inputs
    .lines(
      `code/${part}`,
      files.map((file) => `${folder}/${file}`),
    )
    .map((line) => JSON.parse(line).text);
}

/** The comments, strings and documents of the code corpus: all but those of one part, if that is held out. */
export const codeSamples = (inputs: Inputs, heldOut?: string): Sample[] =>
  PARTS.flatMap((part) => (part === heldOut ? [] : codePieces(inputs, part))).map((piece) => {
    const { text, settingAt } = new Prose(piece);
    words.read(text.slice(0, WINDOW_UNITS));
    const languages = new Set(divideWords(words).map(({ language }) => language));
    return { text, settingAt, spans: labelsOf(text), languages, margin: MARGIN };
  });
