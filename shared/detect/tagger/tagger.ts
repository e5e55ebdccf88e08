import hanNetwork from "../../../rules/model/han-network.json";
import latinNetwork from "../../../rules/model/latin-network.json";
import type { Span } from "../../base/text.ts";
import { mayHoldCode, type TextBefore } from "../code/passages.ts";
import { Prose } from "../code/prose.ts";
import { weighNames } from "../notable/weigh.ts";
import type { Finding, Place } from "../types.ts";
import { Characters } from "./characters.ts";
import { findHanAddresses } from "./han-addresses.ts";
import { findHanNames } from "./han-names.ts";
import { findLatinNames, type Name } from "./latin-names.ts";
import { certaintyOf } from "./names-in-code.ts";
import { confidenceOf, Network } from "./network.ts";
import { suitsPlace } from "./places.ts";
import { withoutTerms } from "./terms.ts";
import { findWesternAddresses } from "./western-addresses.ts";
import { WINDOW_UNITS, Words } from "./words.ts";

/** Windows overlap by this much on each side, which is more than any finding and its context. */
const OVERLAP_UNITS = 384;
const ADDRESS_CONFIDENCE = 0.9;

const LATIN_NETWORK = new Network(latinNetwork);
const HAN_NETWORK = new Network(hanNetwork);
const words = new Words();
const characters = new Characters();

const asAddress = ({ start, end }: Span): Finding => ({
  start,
  end,
  type: "address",
  rule: "tagger",
  confidence: ADDRESS_CONFIDENCE,
});
const asPerson = ({ start, end, score }: Name): Finding => ({
  start,
  end,
  type: "person",
  rule: "tagger",
  confidence: confidenceOf(score),
});

/** Two ordered lists as one, less whatever in the second overlaps something in the first. */
function merge(stronger: Finding[], weaker: Finding[]): Finding[] {
  if (weaker.length === 0) return stronger;
  if (stronger.length === 0) return weaker;
  const merged: Finding[] = [];
  let next = 0;
  for (const finding of weaker) {
    while (next < stronger.length && stronger[next].end <= finding.start) merged.push(stronger[next++]);
    if (next === stronger.length || finding.end <= stronger[next].start) merged.push(finding);
  }
  return merged.concat(stronger.slice(next));
}

function tagWindow(text: string): Finding[] {
  words.read(text);
  let addresses = findWesternAddresses(words).map(asAddress);
  let names = findLatinNames(words, LATIN_NETWORK).map(asPerson);
  if (words.hasHan) {
    characters.read(text);
    addresses = merge(findHanAddresses(characters, text).map(asAddress), addresses);
    names = merge(names, findHanNames(characters, HAN_NETWORK).map(asPerson));
  }
  // A slice would keep the caller's whole text alive.
  words.text = "";
  return merge(addresses, names);
}

function tagWindows(text: string): Finding[] {
  const findings: Finding[] = [];
  const step = WINDOW_UNITS - 2 * OVERLAP_UNITS;
  for (let from = 0; from < text.length; from += step) {
    const offset = Math.max(0, from - OVERLAP_UNITS);
    for (const finding of tagWindow(text.slice(offset, offset + WINDOW_UNITS))) {
      finding.start += offset;
      finding.end += offset;
      if (finding.start >= Math.max(from, findings.at(-1)?.end ?? 0) && finding.start < from + step)
        findings.push(finding);
    }
  }
  return findings;
}

const tagText = (text: string): Finding[] => (text.length <= WINDOW_UNITS ? tagWindow(text) : tagWindows(text));

/** The tagger is given no code, and its findings are moved back to where they stand in the source. */
function tagProse(text: string, around?: TextBefore): Finding[] {
  if (!mayHoldCode(text, around)) return tagText(text);
  const prose = new Prose(text, around);
  const found = tagText(prose.text);
  if (found.length === 0) return found;
  const certainties = found.map((finding) => {
    const { start, end, setting } = prose.locate(finding);
    return certaintyOf(text, Object.assign(finding, { start, end }), setting);
  });
  return withoutTerms(text, prose.passages, found, certainties);
}

/** Finds people's names and street addresses, in order of position and never overlapping. */
export function tag(text: string, place?: Place, around?: TextBefore): Finding[] {
  const found = tagProse(text, around);
  if (found.length === 0) return found;
  const findings = place ? found.filter((finding) => suitsPlace(text, finding, place)) : found;
  return weighNames(text, findings, place);
}
