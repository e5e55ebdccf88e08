import { unitAt } from "../../base/text.ts";
import { type CharSet, has } from "../char-set.ts";
import type { Matchers } from "../matchers.ts";
import { isSelected } from "../pattern-search.ts";
import type { Match } from "../search.ts";
import type { Unpacker } from "./packed.ts";
import { Screen } from "./screen.ts";
import { Sweep } from "./sweep.ts";
import type { Tables } from "./tables.ts";

/** What is kept of a pattern from its first hit on. */
interface Reader {
  screen: Screen;
  before: CharSet;
  /** The same for ASCII, as a table. */
  asciiBefore: Uint8Array;
  /** How far it has read, and in which search. */
  position: number;
  search: number;
}

/** Searches a whole text for hits, by keys and by the gate, and has a pattern read only what stands around its own. */
export class TableSearch {
  readonly #tables: Omit<Tables, "names">;
  readonly #indexes: Int32Array;
  readonly #unpacker: Unpacker;
  readonly #matchers: Matchers;
  readonly #sweep: Sweep;
  readonly #readers: (Reader | undefined)[];
  #searches = 0;

  /** `indexes` gives, for each place in the tables, the index that matches report, or -1 if that pattern is gone. */
  constructor(tables: Omit<Tables, "names">, indexes: Int32Array, unpacker: Unpacker, matchers: Matchers) {
    this.#tables = tables;
    this.#indexes = indexes;
    this.#unpacker = unpacker;
    this.#matchers = matchers;
    this.#readers = new Array(indexes.length).fill(undefined);
    this.#sweep = new Sweep(tables);
  }

  find(text: string, selection: Int32Array, matches: Match[]): void {
    const onHit = (place: number, end: number): void => {
      const index = this.#indexes[place];
      if (index >= 0 && isSelected(selection, index)) this.#readAround(place, text, end, matches);
    };
    this.#searches++;
    this.#sweep.search(text, onHit);
  }

  #readAround(place: number, text: string, end: number, matches: Match[]): void {
    const reader = this.#readers[place] ?? this.#reader(place);
    const position = reader.search === this.#searches ? reader.position : 0;
    if (position >= end) return;
    reader.search = this.#searches;
    // Go back over all that any match which has not yet had a hit can have read.
    let start = Math.max(position, end - this.#tables.longest[place]);
    const floor = Math.max(position, start - this.#tables.reach[place]);
    for (const { before, asciiBefore } = reader; start > floor; start--) {
      const unit = unitAt(text, start - 1);
      if (unit < 128 ? asciiBefore[unit] === 0 : !has(before, unit)) break;
    }
    reader.position = reader.screen.read(text, start, end);
    const stop = Math.max(end, reader.screen.stop);
    if (reader.position >= stop) return;
    const verifier = this.#matchers.verifier(this.#indexes[place]);
    verifier.position = reader.position;
    verifier.run({ text, base: 0, last: true, streaming: false }, stop - 1, matches);
    reader.position = verifier.position;
  }

  #reader(place: number): Reader {
    const { screens, screenStarts } = this.#tables;
    const screen = new Screen(screens.subarray(screenStarts[place], screenStarts[place + 1]));
    const before = this.#unpacker.set(this.#tables.before[place]);
    const asciiBefore = new Uint8Array(128);
    for (let edge = 0; edge < before.length; edge += 2) asciiBefore.fill(1, before[edge], before[edge + 1]);
    this.#readers[place] = { screen, before, asciiBefore, position: 0, search: 0 };
    return this.#readers[place];
  }
}
