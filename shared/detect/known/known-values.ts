import { Refusal } from "../../base/refusal.ts";
import type { Finding } from "../types.ts";
import { type Alias, aliasesOf } from "./aliases.ts";
import { fold, Trie } from "./trie.ts";

const OTHER = 0;
const LOWER = 1;
const UPPER = 2;
const DIGIT = 3;
const BACKSLASH = 0x5c;
const FILTER_SIZE = 1024;
/** A value this long is itself, whatever letters follow it. */
const UNMISTAKABLE_LENGTH = 12;
/** Shorter names make other words with an s: Doe, Thi. */
const MIN_INFLECTED_LENGTH = 4;
/** Ordinary text needs a few comparisons a character. Only long values that repeat themselves need more. */
const STEPS_PER_CHAR = 64;
const SPARE_STEPS = 20_000_000;
const SHORT_NUMBER = /^\d{3,4}$/;
const LONE_NUMBERS = /(?<!\w|\d[.,:/-])\d{3,4}(?!\w|[.,:/-]\d)/g;
const HANDLE_TAIL = /(?:[._-]?[A-Za-z]{1,20}){0,1}[._-]?\d{2,8}(?![A-Za-z\d])/y;

/** Scripts without spaces, from U+0E00 on, count as boundaries throughout. */
function classOf(code: number): number {
  if (code >= 0x61 && code <= 0x7a) return LOWER;
  if (code >= 0x41 && code <= 0x5a) return UPPER;
  if (code >= 0x30 && code <= 0x39) return DIGIT;
  return (code >= 0xc0 && code < 0x0e00) || (code >= 0x1e00 && code < 0x2000) ? LOWER : OTHER;
}

const ASCII_CLASSES = Uint8Array.from({ length: 0x80 }, (_, code) => classOf(code));

/** Between words, between letters and digits, and at a camelCase hump. */
const isBoundary = (before: number, after: number): boolean =>
  before === OTHER || (before !== after && !(before === UPPER && after === LOWER));

const filterIndex = (text: string, at: number): number =>
  (fold(text.charCodeAt(at)) * 67 + fold(text.charCodeAt(at + 1))) % FILTER_SIZE;

const filterBit = (text: string, at: number): number =>
  at + 2 < text.length ? 1 << fold(text.charCodeAt(at + 2)) : -1;

/** Finds values that were seen before, where no detector would know them. A draft stands on its `parent`. */
export class KnownValues {
  readonly #parent: KnownValues | undefined;
  readonly #trie = new Trie<Alias>();
  readonly #added = new Set<string>();
  /** For each pair of characters, a bit for each third that a value starts with. Few words get past this to the trie. */
  #starts: Int32Array | undefined;
  #stepsLeft = SPARE_STEPS;
  readonly #shortNumbers = new Map<string, Pick<Finding, "type" | "rule">>();

  constructor(parent?: KnownValues) {
    this.#parent = parent;
  }

  add(value: string, type: string, rule: string): void {
    if (SHORT_NUMBER.test(value)) this.#shortNumbers.set(value, { type, rule });
    for (const alias of aliasesOf(value, type, rule)) {
      const identity = `${+alias.exactCase}${+alias.startsHandle}${alias.exactCase ? alias.text : alias.text.toLowerCase()}`;
      if (this.#added.has(identity)) continue;
      this.#added.add(identity);
      this.#trie.add(alias.text, alias);
      this.#starts ??= this.#inheritedStarts()?.slice() ?? new Int32Array(FILTER_SIZE);
      this.#starts[filterIndex(alias.text, 0)] |= alias.text.length > 2 ? filterBit(alias.text, 0) : -1;
    }
  }

  #inheritedStarts(): Int32Array | undefined {
    return this.#parent ? this.#parent.#starts : undefined;
  }

  /** The longest value at each place, in order. */
  find(text: string): Finding[] {
    const findings: Finding[] = [];
    const starts = this.#starts ?? this.#inheritedStarts();
    if (!starts) return findings;
    this.#stepsLeft += STEPS_PER_CHAR * text.length;
    let before = OTHER;
    let afterEscape = -1;
    for (let at = 0; at < text.length - 1; at++) {
      const code = text.charCodeAt(at);
      const current = code < 0x80 ? ASCII_CLASSES[code] : classOf(code);
      const opens = isBoundary(before, current) || at === afterEscape;
      before = current;
      // The n of a written-out \n does not belong to the word after it.
      if (code === BACKSLASH) afterEscape = at + 2;
      if (!opens || (starts[filterIndex(text, at)] & filterBit(text, at)) === 0) continue;
      const finding = this.#longestAt(text, at);
      if (!finding) continue;
      findings.push(finding);
      at = finding.end - 1;
      before = OTHER;
    }
    return findings;
  }

  /** Numbers that are too short to look for everywhere, like a card's code, for a text that they were restored into. */
  findShortNumbers(text: string): Finding[] {
    const inherited = this.#parent ? this.#parent.#shortNumbers : undefined;
    if (this.#shortNumbers.size === 0 && !inherited?.size) return [];
    return [...text.matchAll(LONE_NUMBERS)].flatMap(({ 0: digits, index: start }) => {
      const kind = inherited?.get(digits) ?? this.#shortNumbers.get(digits);
      return kind ? [{ start, end: start + digits.length, ...kind, confidence: 1 }] : [];
    });
  }

  #longestAt(text: string, start: number): Finding | undefined {
    const candidates: Alias[] = [];
    if (this.#parent) this.#collect(this.#parent.#trie, text, start, candidates);
    this.#collect(this.#trie, text, start, candidates);
    let longest: Finding | undefined;
    for (const alias of candidates) {
      this.#spend(alias.text.length);
      const finding = match(alias, text, start);
      if (finding && finding.end > (longest?.end ?? 0)) longest = finding;
    }
    return longest;
  }

  #collect(trie: Trie<Alias>, text: string, start: number, candidates: Alias[]): void {
    const { steps } = trie;
    trie.collect(text, start, candidates);
    this.#spend(trie.steps - steps);
  }

  #spend(steps: number): void {
    this.#stepsLeft -= steps;
    if (this.#stepsLeft >= 0) return;
    throw new Refusal(
      "too_large",
      "The call repeats parts of a long hidden value too often to be checked. Shorten it.",
    );
  }
}

const isInIdentifier = (text: string, start: number, end: number): boolean =>
  /^[A-Za-z]/.test(text[start]) &&
  (/(?<!\\)[A-Za-z]$|[A-Z]_$/.test(text.slice(Math.max(0, start - 2), start)) || /[A-Za-z]/.test(text[end] ?? ""));

const isInflected = (text: string, start: number, end: number): boolean =>
  end - start >= MIN_INFLECTED_LENGTH &&
  text[end] === "s" &&
  !/\w/.test(text[end + 1] ?? "") &&
  !isInIdentifier(text.slice(0, end), start, end);

function match(alias: Alias, text: string, start: number): Finding | undefined {
  const end = start + alias.text.length;
  const exact = text.startsWith(alias.text, start);
  if (!exact && text.slice(start, end).toLowerCase() !== alias.text.toLowerCase()) return undefined;
  const spelledRight = exact || !alias.exactCase;
  const last = classOf(text.charCodeAt(end - 1));
  const closes = isBoundary(last, classOf(text.charCodeAt(end)));

  HANDLE_TAIL.lastIndex = end;
  if (alias.startsHandle && closes && (spelledRight || text[end] === "_") && HANDLE_TAIL.test(text)) {
    return { start, end: HANDLE_TAIL.lastIndex, type: "username", rule: "name-handle", confidence: 1 };
  }
  // A model writes a genitive or a plural straight after a placeholder, and the restored name returns in that form.
  if (exact && alias.type === "person" && isInflected(text, start, end)) {
    return { start, end, type: alias.type, rule: alias.rule, confidence: 1 };
  }
  // A name that may be an ordinary word is not one inside an identifier: Arrow in ArrowArray.
  if (alias.exactCase && alias.type === "person" && isInIdentifier(text, start, end)) return undefined;
  if (!spelledRight || !(closes || (last !== DIGIT && alias.text.length >= UNMISTAKABLE_LENGTH))) return undefined;
  return { start, end, type: alias.type, rule: alias.rule, confidence: 1 };
}
