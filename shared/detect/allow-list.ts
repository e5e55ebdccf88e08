import { range } from "../patterns/char-set.ts";
import { Meter } from "../patterns/meter.ts";
import { compileOwn, type OwnOptions } from "../patterns/own-patterns.ts";
import type { Pattern } from "../patterns/parse.ts";
import type { PatternSource } from "../patterns/validate.ts";
import type { AllowEntry } from "./rule-schema.ts";
import { wordBefore } from "./score-match.ts";
import type { Finding, Place } from "./types.ts";

/** A finding earns as many steps as this many characters do. */
const CHARS_PER_FINDING = 16;
const ENTRY_BYTES = 700;
/** A place in a set or map, and a copy of the word in lower case. */
const wordBytes = (word: string): number => 160 + 2 * word.length;

/** What it costs to look for some words before a value. */
export const contextSteps = (words: readonly string[] | undefined): number => (words ? 80 + 4 * words.length : 0);

const textEdge = (behind: boolean): Pattern => ({ kind: "look", set: range(0, 0xffff), behind, negate: true });

export const ALLOW_PATTERNS: OwnOptions = {
  subject: "allow entries",
  adapt: (pattern) => ({ kind: "sequence", items: [textEdge(true), pattern, textEdge(false)] }),
};

export const patternsOf = (entries: readonly AllowEntry[]): PatternSource[] =>
  entries.flatMap(({ pattern }) => (pattern === undefined ? [] : { pattern }));

/** An entry's conditions, but for its values. */
interface Entry {
  types: ReadonlySet<string> | undefined;
  fields: ReadonlySet<string> | undefined;
  after: readonly string[] | undefined;
  /** The index of its pattern. */
  pattern: number | undefined;
}

/** What a tenant lets pass. Entries are looked up by value or by pattern, so a thousand cost little more than one. */
export class AllowList {
  readonly bytes: number = 0;
  readonly #byValue = new Map<string, Entry[]>();
  /** Of those without values. */
  readonly #byPattern: (Entry | undefined)[] = [];
  readonly #others: Entry[] = [];
  readonly #matching: ((value: string) => number[]) | undefined;
  readonly #meter = new Meter("allow entries", 'merge those that differ only in "after", "fields" or "types"');

  constructor(entries: readonly AllowEntry[]) {
    for (const { types, values, fields, after, pattern } of entries) {
      const entry: Entry = {
        types: types && new Set(types),
        fields: fields && new Set(fields.map((field) => field.toLowerCase())),
        after,
        pattern: pattern === undefined ? undefined : this.#byPattern.length,
      };
      if (pattern !== undefined) this.#byPattern.push(values ? undefined : entry);
      else if (!values && (types || fields || after)) this.#others.push(entry);
      const alone = [entry];
      for (const value of new Set(values?.map((each) => each.toLowerCase()))) {
        this.#byValue.set(value, this.#byValue.get(value)?.concat(entry) ?? alone);
      }
      const words = [types, values, fields, after].flatMap((list) => list ?? []);
      this.bytes += words.reduce((sum, word) => sum + wordBytes(word), ENTRY_BYTES);
    }
    if (this.#byPattern.length === 0) return;
    const { set, bytes } = compileOwn(patternsOf(entries), ALLOW_PATTERNS);
    const all = set.select(() => true);
    this.#matching = (value) => set.find(value, all).map(({ index }) => index);
    this.bytes += bytes;
  }

  /** A tenant's own exact secrets never pass, and an entry that states nothing allows nothing. */
  allows(finding: Finding, text: string, place?: Place): boolean {
    if (this.bytes === 0 || finding.rule === "credential") return false;
    const value = text.slice(finding.start, finding.end);
    const field = place?.field?.toLowerCase();
    const matched = new Set(this.#matching?.(value));
    const holds = (entry: Entry | undefined): boolean => {
      this.#meter.spend(1);
      if (!entry || entry.types?.has(finding.type) === false) return false;
      if (entry.fields && (field === undefined || !entry.fields.has(field))) return false;
      if (entry.pattern !== undefined && !matched.has(entry.pattern)) return false;
      this.#meter.spend(contextSteps(entry.after));
      return !entry.after || wordBefore(entry.after, text, finding.start) !== undefined;
    };
    this.#meter.earn(CHARS_PER_FINDING);
    return (
      this.#others.some(holds) ||
      (this.#byValue.get(value.toLowerCase())?.some(holds) ?? false) ||
      [...matched].some((index) => holds(this.#byPattern[index]))
    );
  }
}
