import { readdirSync } from "node:fs";
import { Prose } from "../../shared/detect/code/prose.ts";

import { isTopGivenWord } from "../../shared/detect/tagger/listed-names.ts";

import { isTrueValue } from "../code/labels.ts";
import type { Labelled } from "../labelled.ts";
import type { Inputs } from "./inputs.ts";
import { languagesOf, type Sample } from "./sample.ts";
import { doubtAssistants, fullNamesIn } from "./silver.ts";

const PARTS = ["learn", "round-1", "round-2", "round-3", "round-4", "round-5", "round-6"];
/** A false name in code is hidden wherever its word appears, so it costs more than one in prose. */
const MARGIN = 0.75;
const CAPITALISED_RUN = /\p{Lu}[\p{L}.'-]*(?: (?:van |von |de |der )*\p{Lu}[\p{L}.'-]*)*(?<![.'-])/gu;
/** Lines that are likely to credit someone, or to hold an address. */
const CREDIT =
  /^.*(?:copyright|\(c\)|©|authors?\b|thanks|\b(?:written|contributed|reported|maintained|created|patch|suggested|off|modified|provided|translated|submitted)[ -]by|maintainer|translator|contributor|\w@\w|et al\b|, [A-Z]{2} +\d{5}|\d \w+ (?:Street|Place|Ave)).*$/gim;

function labelsOf(text: string): Labelled[] {
  const { spans } = doubtAssistants({ text, spans: fullNamesIn({ text, spans: [] }, "en") });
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

/** The comments, strings and documents of the code corpus: all but those of the last part, if that is held out. */
export const codeSamples = (inputs: Inputs): Sample[] =>
  PARTS.slice(0, inputs.holdsOut ? -1 : undefined)
    .flatMap((part) => codePieces(inputs, part))
    .map((piece) => {
      const { text, settingAt } = new Prose(piece);
      return { text, settingAt, spans: labelsOf(text), languages: languagesOf(text), margin: MARGIN };
    });
