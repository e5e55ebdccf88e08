import { detach, type Span } from "../../base/text.ts";
import { unescaped } from "../json-escapes.ts";

/** A word, a number or a plain email address means the same everywhere. */
export const PLAIN = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.-]*(?:@[\w-]+(?:\.[\w-]+)+)?$/u;

/** So much of a line is compared on either side of a value. JSON takes more characters for it. */
const SIDE_CHARS = 64;
const SOURCE_SIDE_CHARS = 160;
/** The request is let go while the model writes, and this much of it stays. */
const MAX_KEPT_CHARS = 200_000;
/** A longer edit has removed a file or a field. */
const MAX_VALUE_CHARS = 8000;
/** Each value is searched for once, and then compared with each of its lines. */
const MAX_VALUES = 2000;
const MAX_LINES_PER_VALUE = 200;

const STRING_END = /\\.|"/gs;
/** In a text that may or may not be JSON. */
const LIKELY_STRING_END = /\\.|(?<=": ?|[[,] ?)"|"(?=[,}\]])/gs;
/** What a tool or a message puts before a line: its number, a diff's sign, a prompt, or "Run:". */
const MARGIN = /(?:^\s*[+>$-]?|\d\s?[→\t|:]|: |`)\s*$/;
const LINE_NUMBER = /^(?:\S*:)?\d+\s?[→\t|:]\s*/;
const CLOSES_LINE = /^(?:`|$)/;

/** What stands on a value's line. */
export interface Sides {
  before: string;
  after: string;
}

/**
 * `copied`: the request holds the value's line. `unsure`: it holds one like it, or Weir has not seen all that the model
 * has. `moved`: the model has put the value somewhere new.
 */
export type Provenance = "copied" | "unsure" | "moved";

/** Decodes a stretch of JSON, with each string on lines of its own. */
const asLines = (json: string, ends = STRING_END): string =>
  unescaped(json.replace(ends, (sign) => (sign === '"' ? "\n" : sign)));

export function sidesOf(text: string, { start, end }: Span, isJson = false): Sides {
  const [before, after] = [
    text.slice(Math.max(0, start - SOURCE_SIDE_CHARS), start),
    text.slice(end, end + SOURCE_SIDE_CHARS),
  ].map((side) => (isJson ? asLines(side) : side));
  const lineBefore = before.slice(before.lastIndexOf("\n") + 1);
  return {
    before: lineBefore.slice(-SIDE_CHARS).trimStart(),
    after: after.split("\n", 1)[0].slice(0, SIDE_CHARS).trimEnd(),
  };
}

const isFirstWord = (before: string): boolean => !/\s\S/.test(before.replace(LINE_NUMBER, ""));
const nextSign = (after: string): string => after.slice(0, 1).replace(/[\s'"`]/, "");

function isCopy(written: Sides, shown: Sides): boolean {
  if (!shown.before.endsWith(written.before) || !shown.after.startsWith(written.after)) return false;
  if (written.before + written.after === "" || !CLOSES_LINE.test(shown.after.slice(written.after.length))) return false;
  // "My password: …" is no line of YAML, but a command of several words may well stand in a sentence.
  return (
    !isFirstWord(written.before) || MARGIN.test(shown.before.slice(0, shown.before.length - written.before.length))
  );
}

/** `lead` is the word and the signs before the written value. A line of `.env` is not like the same after `export`. */
const isAlike = (written: Sides, lead: string, shown: Sides): boolean =>
  shown.before.endsWith(lead) &&
  nextSign(shown.after) === nextSign(written.after) &&
  isFirstWord(shown.before) === isFirstWord(written.before);

/**
 * The lines of a request in which a value with punctuation was hidden. A finding may swallow syntax, as in
 * `-p[SECRET_…]` for `-pTide4471x|gzip`. Escaping that would break a line that the model has only copied.
 */
export class ShownLines {
  readonly #excerpts: string;
  readonly #isWhole: boolean;
  readonly #sides = new Map<string, Sides[]>();
  #decoded: string | undefined;

  /** `hidden` are the request's edits, in order. `isWhole` says that the model reads nothing but this JSON. */
  constructor(source: string, hidden: readonly Span[], isWhole: boolean) {
    const excerpts: string[] = [];
    let [from, room] = [Number.POSITIVE_INFINITY, MAX_KEPT_CHARS];
    // From the end, since the latest messages are the likeliest to be copied.
    for (let at = hidden.length - 1; at >= 0 && room > 0; at--) {
      const { start, end } = hidden[at];
      if (start === end || end - start > MAX_VALUE_CHARS || PLAIN.test(source.slice(start, end))) continue;
      const to = Math.min(from, end + SOURCE_SIDE_CHARS);
      if (to < from) excerpts.push("\n");
      from = Math.max(0, start - SOURCE_SIDE_CHARS);
      excerpts.push(source.slice(from, to));
      room -= to - from;
    }
    this.#excerpts = detach(excerpts.reverse().join(""));
    this.#isWhole = isWhole && room > 0;
  }

  /** For a reply that comes in another call than its request. */
  static unknown(): ShownLines {
    return new ShownLines("", [], false);
  }

  /** About how much memory it keeps alive while the model writes. */
  get bytes(): number {
    return 2 * this.#excerpts.length;
  }

  provenanceOf(value: string, sides: Sides): Provenance {
    const lines = this.#linesWith(value);
    if (!lines) return "unsure";
    // A patch adds a line with a `+`.
    const written = { ...sides, before: sides.before.replace(/^\+\s*/, "") };
    if (lines.some((shown) => isCopy(written, shown))) return "copied";
    if (!this.#isWhole || lines.length >= MAX_LINES_PER_VALUE) return "unsure";
    const lead = /[\w-]*\W*$/.exec(written.before)?.[0] ?? "";
    return lines.some((shown) => isAlike(written, lead, shown)) ? "unsure" : "moved";
  }

  #linesWith(value: string): Sides[] | undefined {
    if (this.#sides.has(value) || this.#sides.size >= MAX_VALUES) return this.#sides.get(value);
    if (this.#decoded === undefined) {
      // A call's arguments, and many results, are JSON inside the request's JSON.
      const once = asLines(this.#excerpts);
      this.#decoded = `${once}\n${asLines(once, LIKELY_STRING_END)}`;
    }
    const lines: Sides[] = [];
    let start = this.#decoded.indexOf(value);
    while (start >= 0 && lines.length < MAX_LINES_PER_VALUE) {
      const end = start + value.length;
      lines.push(sidesOf(this.#decoded, { start, end }));
      start = this.#decoded.indexOf(value, end);
    }
    this.#sides.set(value, lines);
    return lines;
  }
}
