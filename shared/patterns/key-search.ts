import { has } from "./char-set.ts";
import { KeyTable } from "./key-table.ts";
import type { Keys } from "./keys.ts";
import type { Pattern } from "./parse.ts";
import { isSelected } from "./pattern-search.ts";
import { Screen } from "./screen.ts";
import type { Match } from "./search.ts";
import type { Verifier } from "./verifier.ts";

/** A screen takes time to build and to learn, so a pattern gets one when its verifier has read this much in vain. */
const CHARS_BEFORE_SCREEN = 1500;
/** The most that all screens take. Past it, the oldest go. */
export const SCREENS_BYTES = 2_000_000;

interface Keyed extends Omit<Keys, "keys"> {
  pattern: Pattern;
  screen: Screen | undefined;
  charsInVain: number;
  /** How far it has read, and in which search. */
  position: number;
  search: number;
}

/** Searches a whole text for the keys of its patterns, and has a pattern read only what stands around one of its own. */
export class KeySearch {
  readonly #table = new KeyTable();
  readonly #keyed: (Keyed | undefined)[];
  readonly #verifier: (index: number) => Verifier;
  readonly #screened: Keyed[] = [];
  #screenBytes = 0;
  #searches = 0;

  constructor(
    patterns: readonly Pattern[],
    keys: readonly (Keys | undefined)[],
    verifier: (index: number) => Verifier,
  ) {
    this.#verifier = verifier;
    this.#keyed = patterns.map((pattern, index) => {
      const found = keys[index];
      if (!found || !this.#table.add(found.keys, index)) return undefined;
      const { before, reach, longest } = found;
      return { before, reach, longest, pattern, screen: undefined, charsInVain: 0, position: 0, search: 0 };
    });
    this.#table.seal();
  }

  /** Whether the pattern has keys. The others are left to a prefilter. */
  covers(index: number): boolean {
    return this.#keyed[index] !== undefined;
  }

  find(text: string, selection: Int32Array, matches: Match[]): void {
    const table = this.#table;
    this.#searches++;
    for (let end = table.next(text, 0); end >= 0; end = table.next(text, end)) {
      for (const index of table.patternsFound) {
        const keyed = this.#keyed[index];
        if (keyed && isSelected(selection, index)) this.#readAround(keyed, index, text, end, matches);
      }
    }
  }

  #readAround(keyed: Keyed, index: number, text: string, end: number, matches: Match[]): void {
    const position = keyed.search === this.#searches ? keyed.position : 0;
    if (position >= end) return;
    keyed.search = this.#searches;
    // Go back over all that any match which has not yet shown its key can have read.
    let start = Math.max(position, end - keyed.longest);
    const floor = Math.max(position, start - keyed.reach);
    while (start > floor && has(keyed.before, text.charCodeAt(start - 1))) start--;
    const { screen } = keyed;
    keyed.position = screen ? this.#screen(screen, text, start, end) : start;
    const stop = Math.max(end, screen?.stop ?? 0);
    if (keyed.position >= stop) return;
    const verifier = this.#verifier(index);
    const count = matches.length;
    verifier.position = keyed.position;
    verifier.run({ text, base: 0, last: true, streaming: false }, stop - 1, matches);
    keyed.position = verifier.position;
    if (screen || matches.length > count) return;
    keyed.charsInVain += keyed.position - start;
    if (keyed.charsInVain >= CHARS_BEFORE_SCREEN) this.#addScreen(keyed);
  }

  #screen(screen: Screen, text: string, start: number, end: number): number {
    const { bytes } = screen;
    const cleared = screen.read(text, start, end);
    if (screen.bytes !== bytes) this.#count(screen.bytes - bytes);
    return cleared;
  }

  #addScreen(keyed: Keyed): void {
    keyed.screen = new Screen(keyed.pattern);
    keyed.charsInVain = 0;
    this.#screened.push(keyed);
    this.#count(keyed.screen.bytes);
  }

  #count(bytes: number): void {
    this.#screenBytes += bytes;
    while (this.#screenBytes > SCREENS_BYTES) {
      const [oldest] = this.#screened.splice(0, 1);
      this.#screenBytes -= oldest.screen?.bytes ?? 0;
      oldest.screen = undefined;
    }
  }
}
