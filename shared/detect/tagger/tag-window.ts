import type { Span } from "../../base/text.ts";
import type { Finding } from "../types.ts";
import { divideCharacters, divideWords } from "./languages.ts";
import { isUnspaced, WordSet } from "./letters.ts";
import { lexiconOf } from "./lexicon.ts";
import { readModel } from "./model-file.ts";
import { confidenceOf, SCORE_SCALE } from "./network.ts";
import type { Reader } from "./reader.ts";
import { characters, READERS, words } from "./readers.ts";
import { findValues, LOWEST_SCORE, type Model, type Scored } from "./spans.ts";
import { DOT, FULL_STOP, NUMBER, PADDING, type SettingAt, SMALL, SPACE } from "./words.ts";

const TITLES = new WordSet("mr mrs ms mx miss dr prof");

const ORDINARY_DOUBT = 2 * SCORE_SCALE;

const models = new Map<string, Model>();

function modelOf(name: string): Model {
  const model = models.get(name) ?? readModel<Model>(name);
  models.set(name, model);
  return model;
}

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

/**
 * The networks lean towards hiding, since a miss is a leak. But a word that is taken for a name is hidden wherever it
 * appears, so for ordinary words the lean is taken back.
 */
function doubtOrdinary(name: Scored): Scored {
  for (let word = name.first; word <= name.last; word++) if (!READERS.spaced.person.isOrdinary(word)) return name;
  return { ...name, score: name.score - ORDINARY_DOUBT };
}

/** An English title is hidden with the name, since it tells sex, marriage or profession. */
function withTitle(name: Scored, floor: number): Scored {
  const title = name.first - 1;
  const gap = words.gapBefore(name.first);
  const isTitled =
    title > floor && TITLES.has(words.hashes[title]) && (gap === SPACE || gap === FULL_STOP || gap === DOT);
  // "I miss Ana", "20 ms. Ana said"
  const isOtherWord = words.shapes[title] === SMALL && (words.lengthOf(title) > 3 || words.shapes[title - 1] >= NUMBER);
  return isTitled && !isOtherWord ? { ...name, first: title } : name;
}

const isLetterOrDigit = (character: string): boolean =>
  isUnspaced(character.charCodeAt(0)) || /[\p{L}\p{N}〒]/u.test(character);

/** Leaves out marks at the ends and a stray small letter at the start, but closes a bracket that the value opens. */
function tidy(text: string, { start, end }: Span): Span {
  while (start < end && !isLetterOrDigit(text[start])) start++;
  while (start < end && !isLetterOrDigit(text[end - 1])) end--;
  if (end - start > 2 && /^[a-z] /.test(text.slice(start, start + 2))) start += 2;
  const closes = (text[end] === ")" || text[end] === "）") && /[(（][^)）]*$/.test(text.slice(start, end));
  return { start, end: closes ? end + 1 : end };
}

function add(findings: Finding[], type: string, reader: Reader, values: Scored[]): void {
  for (const { first, last, score } of values) {
    // An address that is too weak to count would still displace the name in it.
    if (score < (type === "address" ? 0 : LOWEST_SCORE)) continue;
    const { start, end } = tidy(words.text, { start: reader.startOf(first), end: reader.endOf(last) });
    // One character with no sentence around it is an entry in a table of characters.
    if (end - start === 1 && !isLetterOrDigit(words.text.charAt(start - 1)) && !isLetterOrDigit(words.text.charAt(end)))
      continue;
    if (end > start && start >= (findings.at(-1)?.end ?? 0))
      findings.push({ start, end, type, rule: "tagger", confidence: confidenceOf(score) });
  }
}

function tagWords(): { names: Finding[]; addresses: Finding[] } {
  const { person, address } = READERS.spaced;
  const found = { names: [], addresses: [] };
  if (words.end === PADDING) return found;
  const stretches = divideWords(words);
  words.use(stretches);
  add(found.addresses, "address", address, findValues(address, modelOf("addresses"), PADDING, words.end));
  let floor = PADDING;
  for (const { language, from, to } of stretches) {
    // A foreign name may be where another language seems to begin, so it can cross the edge.
    const names = findValues(person, modelOf(`${language}-names`), Math.max(from, floor), to, floor, words.end);
    add(
      found.names,
      "person",
      person,
      names.map((name, at) => withTitle(doubtOrdinary(name), names[at - 1]?.last ?? floor - 1)),
    );
    floor = (names.at(-1)?.last ?? floor - 1) + 1;
  }
  return found;
}

function tagCharacters(): { names: Finding[]; addresses: Finding[] } {
  const { person, address } = READERS.unspaced;
  const found = { names: [], addresses: [] };
  for (const { language, from, to } of divideCharacters(characters)) {
    characters.use(lexiconOf(language), from, to);
    add(found.addresses, "address", address, findValues(address, modelOf(`${language}-addresses`), from, to));
    add(found.names, "person", person, findValues(person, modelOf(`${language}-names`), from, to));
  }
  return found;
}

/** The names and addresses in a text of at most one window, in order and never overlapping. */
export function tagWindow(text: string, settingAt?: SettingAt): Finding[] {
  words.read(text, settingAt);
  let { names, addresses } = tagWords();
  if (words.hasUnspaced) {
    characters.read(text);
    const unspaced = tagCharacters();
    addresses = merge(unspaced.addresses, addresses);
    names = merge(unspaced.names, names);
  }
  // A slice would keep the caller's whole text alive.
  words.read("");
  characters.read("");
  return merge(addresses, names);
}
