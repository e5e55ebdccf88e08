import { MARGIN } from "../../shared/detect/tagger/characters.ts";
import { divideWords } from "../../shared/detect/tagger/languages.ts";
import { lexiconOf } from "../../shared/detect/tagger/lexicon.ts";
import type { Reader } from "../../shared/detect/tagger/reader.ts";
import { characters, READERS, words } from "../../shared/detect/tagger/readers.ts";
import { WORD_BITS } from "../../shared/detect/tagger/traits.ts";
import { PADDING, type SettingAt, SMALL, WINDOW_UNITS } from "../../shared/detect/tagger/words.ts";
import type { Row } from "../labelled.ts";
import { Random } from "./random.ts";
import { RECIPES } from "./recipes.ts";

/** Text to learn from. A span of the type `unsure` teaches nothing. */
export interface Sample extends Row {
  settingAt?: SettingAt;
  /** Read with another language's lexicon than the network's own. */
  borrowedFrom?: string;
  /** The languages that it is taken to be in, if that is not known. Only the words in the network's own count. */
  languages?: Set<string>;
  /** The share of its possible names that the lexicon is made to forget, as if they were rarer. */
  forgets?: number;
  /** How much further down its false alarms are pushed, in log odds. Without it, the labels are taken as they are. */
  margin?: number;
  /** Its labels leave names out, so a false alarm may be none. */
  isPartial?: boolean;
}

/** What one network is for. The network for addresses in spaced text has no language. */
export interface Task {
  type: "person" | "address";
  language?: string;
}

export const [OUTSIDE, IN_VALUE, UNSURE, SKIPPED] = [0, 1, 2, 3];

export const isUnspaced = ({ language }: Task): boolean => language !== undefined && !!lexiconOf(language).characters;
export const readerOf = (task: Task): Reader => READERS[isUnspaced(task) ? "unspaced" : "spaced"][task.type];

const ADDRESS_LEAN = 1;

export const leanOf = ({ type, language = "" }: Task): number =>
  type === "person" ? RECIPES[language].lean : ADDRESS_LEAN;

/** Log odds added to a false alarm while learning. A margin grows with the lean, which works against it. */
export const marginOf = ({ margin, isPartial, settingAt }: Sample, task: Task): number =>
  isPartial ? -1 : margin === undefined ? 0 : margin + (settingAt ? 0.75 : 0.5) * leanOf(task);

const labels = new Uint8Array(WINDOW_UNITS + 2 * MARGIN);

export function languagesOf(text: string): Set<string> {
  words.read(text.slice(0, WINDOW_UNITS));
  return new Set(divideWords(words).map(({ language }) => language));
}

function readWords(sample: Sample, { language }: Task): void {
  words.read(sample.text.slice(0, WINDOW_UNITS), sample.settingAt);
  const whole = { language: sample.borrowedFrom ?? language ?? "", from: PADDING, to: words.end };
  const stretches = language === undefined || sample.languages ? divideWords(words) : [whole];
  words.use(stretches);
  labels.fill(OUTSIDE, 0, words.end + 1);
  for (const { language: own, from, to } of stretches)
    if (sample.languages && language !== undefined && own !== language) labels.fill(SKIPPED, from, to);
  const random = new Random(sample.text.length + words.hashes[PADDING]);
  for (let word = PADDING; word < words.end && (sample.forgets || sample.borrowedFrom); word++) {
    // Clusters are each language's own.
    if (sample.borrowedFrom) words.traits[word] &= (1 << WORD_BITS.cluster) - 1;
    const isInSpan = sample.spans.some(({ start, end }) => start <= words.starts[word] && words.starts[word] < end);
    const mayBeName = words.lengthOf(word) > 3 && (isInSpan || (words.shapes[word] > SMALL && word > PADDING));
    // A plain word is unknown too when it is misspelled.
    const chance = mayBeName ? 1 : words.lengthOf(word) > 4 ? 0.4 : 0;
    if (random.chance(chance * (sample.forgets ?? 0))) words.traits[word] = words.english[word] = 0;
  }
}

/** Puts a sample before the task's reader, and labels its tokens. Both last until the next one is read. */
export function read(sample: Sample, task: Task): { from: number; to: number; labels: Uint8Array } {
  const reader = readerOf(task);
  const unspaced = isUnspaced(task);
  if (unspaced) {
    characters.read(sample.text.slice(0, WINDOW_UNITS));
    characters.use(lexiconOf(task.language ?? ""), MARGIN, characters.end);
    labels.fill(OUTSIDE, 0, characters.end + 1);
  } else readWords(sample, task);
  const [from, to] = unspaced ? [MARGIN, characters.end] : [PADDING, words.end];
  for (const { start, end, type } of sample.spans) {
    // A name in Latin letters is the other reader's to find.
    const isOthers = unspaced && !/[\u3005-\ud7a3]/.test(sample.text.slice(start, end));
    if (isOthers || (type !== task.type && type !== "unsure")) continue;
    let token = from;
    for (let step = 4096; step > 0; step >>= 1)
      while (token + step < to && reader.endOf(token + step) <= start) token += step;
    for (; token < to && reader.startOf(token) < end; token++) {
      if (reader.endOf(token) <= start || labels[token] === SKIPPED || labels[token] === IN_VALUE) continue;
      labels[token] = type === "unsure" ? UNSURE : IN_VALUE;
    }
  }
  return { from, to, labels };
}
