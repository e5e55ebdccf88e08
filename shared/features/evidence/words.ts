import { FNV_START, fnvStep } from "../../base/fnv.ts";
import { findMarkers, type Marker } from "../../decide/placeholders/markers.ts";
import { mayHoldPlaceholder } from "../../decide/placeholders/placeholder.ts";
import type { Segment } from "../../read/types.ts";
import { escapeAt, fold, IGNORED, isDigit, isHan, mayOpenEscape, SEPARATOR, standsAlone } from "./letters.ts";

/**
 * `weight` says how telling a word is: an ordinary one has 3. For a word behind a placeholder, the span is the
 * placeholder's, and `behind` is how many words that stands for.
 */
type WordVisitor = (hash: number, weight: number, start: number, end: number, behind?: number) => void;

/** The hash of each telling word of a passage. That of a word in a key is inverted, and so negative. */
export type Hashes = Int32Array;

export type HashedWord = [hash: number, weight: number];

export const plainHash = (word: number): number => (word < 0 ? ~word : word);

/** The session's placeholders, so that a text reads the same with them as with their values. */
export interface VaultLookup {
  labels: ReadonlySet<string>;
  valueBehind(placeholder: string): string | undefined;
  /** All that is left of a value that was erased. */
  erasedWordsBehind?(placeholder: string): HashedWord[] | undefined;
}

/** Words that say nothing by themselves, and those that the reader of JSON passes over. */
const FILLER = `an the and or but if so as at by for from in into of on to with about is are was were be been being am has
  have had do does did will would can could should may it its this that these those there he she his her him they them
  their we our you your me my who which what when how not no also very please true false null name id type text value
  content description title www com org http https 的 了 是 在 我 你 您 他 她 它 们 和 与 有 个 这 那 吗 呢 吧 请 为 也 都 就`;

/** Thirty bits, which the engine keeps as a small integer. */
const finish = (hash: number): number => (hash ^ (hash >>> 15)) & 0x3fffffff;

const fillers = new Set(
  FILLER.split(/\s+/).map((word) =>
    finish([...word].reduce((hash, letter) => fnvStep(hash, letter.charCodeAt(0)), FNV_START)),
  ),
);

/** Rules most words out faster than the set does. */
const fillerEnds = new Uint8Array(0x1000);
for (const word of fillers) fillerEnds[word & 0xfff] = 1;

const isFiller = (word: number): boolean => fillerEnds[word & 0xfff] === 1 && fillers.has(word);

const THOUSANDS = /,\d{3}(?!\d)/y;

function groupsThousands(text: string, at: number): boolean {
  THOUSANDS.lastIndex = at;
  return THOUSANDS.test(text);
}

function weightOf(length: number, digits: number, first: number): number {
  if (digits === 0) return length === 1 ? 0 : length < 9 ? 3 : 4;
  if (digits < length) return length < 8 ? 3 : 9;
  const couldBeYear = length === 4 && first <= 0x32;
  return length <= 2 || couldBeYear ? 1 : 3 * Math.min(length - 2, 3);
}

function readStretch(text: string, from: number, to: number, visit: WordVisitor): void {
  let hash = FNV_START;
  let length = 0;
  let digits = 0;
  let first = 0;
  let start = 0;
  for (let at = from, next = from; at <= to; at = next) {
    let raw = at < to ? text.charCodeAt(at) : 0x20;
    next = at + 1;
    // Most characters go on with a word in plain lower case.
    if (length > 0 && raw >= 0x61 && raw <= 0x7a) {
      hash = fnvStep(hash, raw);
      length++;
      continue;
    }
    const escaped = mayOpenEscape(raw) ? escapeAt(text, at) : undefined;
    if (escaped && escaped.end <= to) [raw, next] = [escaped.code, escaped.end];
    const code = raw === 0x20 ? SEPARATOR : fold(raw);
    if (code === IGNORED || (raw === 0x2c && length > 0 && digits === length && groupsThousands(text, at))) continue;

    const alone = standsAlone(code);
    if (length > 0 && (code === SEPARATOR || alone)) {
      const word = finish(hash);
      const weight = weightOf(length, digits, first);
      if (weight > 0 && !isFiller(word)) visit(word, weight, start, at);
      length = 0;
    }
    if (alone) {
      const word = finish(fnvStep(FNV_START, code));
      if (!isFiller(word)) visit(word, isHan(code) ? 2 : 1, at, next);
    } else if (code !== SEPARATOR) {
      if (length++ === 0) {
        hash = FNV_START;
        digits = 0;
        first = code;
        start = at;
      }
      hash = fnvStep(hash, code);
      if (isDigit(code)) digits++;
    }
  }
}

export function hashedWordsOf(text: string): HashedWord[] {
  const words: HashedWord[] = [];
  readStretch(text, 0, text.length, (hash, weight) => words.push([hash, weight]));
  return words;
}

export const placeholdersIn = (text: string, { labels }: Pick<VaultLookup, "labels">): Marker[] =>
  mayHoldPlaceholder(text) ? findMarkers(text, labels).markers : [];

/** Visits the telling words of a text, whatever their case, punctuation and escaping. A placeholder gives those of its value. */
export function readWords(text: string, vault: VaultLookup | undefined, visit: WordVisitor): void {
  let from = 0;
  for (const { canonical, start, end } of vault ? placeholdersIn(text, vault) : []) {
    const value = vault?.valueBehind(canonical);
    const words = value === undefined ? vault?.erasedWordsBehind?.(canonical) : hashedWordsOf(value);
    if (!words) continue;
    readStretch(text, from, start, visit);
    for (const [hash, weight] of words) visit(hash, weight, start, end, words.length);
    from = end;
  }
  readStretch(text, from, text.length, visit);
}

export function hashesOf(segments: readonly Segment[], vault: VaultLookup): Hashes {
  let hashes = new Int32Array(segments.reduce((sum, { text }) => sum + text.length, 64) >> 2);
  let count = 0;
  let inversion = 0;
  const add = (hash: number): void => {
    if (count === hashes.length) {
      const full = hashes;
      hashes = new Int32Array(2 * count);
      hashes.set(full);
    }
    hashes[count++] = hash ^ inversion;
  };
  for (const { text, isKey } of segments) {
    inversion = isKey ? -1 : 0;
    readWords(text, vault, add);
  }
  return hashes.slice(0, count);
}
