import { BLOCK_UNITS, loadBlock } from "../../base/blocks.ts";
import { unitAt } from "../../base/text.ts";
import { type CharSet, has } from "../char-set.ts";
import type { Matchers } from "../matchers.ts";
import { isSelected } from "../pattern-search.ts";
import type { Match } from "../search.ts";
import { Gate } from "./gate.ts";
import { KeyTable } from "./key-table.ts";
import type { Unpacker } from "./packed.ts";
import { Screen } from "./screen.ts";
import type { Tables } from "./tables.ts";

/** What is kept of a pattern from its first hit on. */
interface Reader {
  screen: Screen;
  before: CharSet;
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
  readonly #keyTable: KeyTable;
  readonly #gate: Gate | undefined;
  readonly #readers: (Reader | undefined)[];
  #searches = 0;

  /** `indexes` gives, for each place in the tables, the index that matches report, or -1 if that pattern is gone. */
  constructor(tables: Omit<Tables, "names">, indexes: Int32Array, unpacker: Unpacker, matchers: Matchers) {
    this.#tables = tables;
    this.#indexes = indexes;
    this.#unpacker = unpacker;
    this.#matchers = matchers;
    this.#readers = new Array(indexes.length).fill(undefined);
    this.#keyTable = new KeyTable(tables.keyTable);
    this.#gate = tables.gate && new Gate(tables.gate, tables.screens);
  }

  find(text: string, selection: Int32Array, matches: Match[]): void {
    const onHit = (place: number, end: number): void => {
      const index = this.#indexes[place];
      if (index >= 0 && isSelected(selection, index)) this.#readAround(place, text, end, matches);
    };
    this.#searches++;
    this.#keyTable.begin();
    this.#gate?.begin();
    for (let base = 0; base < text.length; base += BLOCK_UNITS) {
      const length = loadBlock(text, base);
      this.#keyTable.search(base, length, onHit);
      this.#gate?.search(base, length, onHit);
    }
    this.#gate?.end(text.length, onHit);
  }

  #readAround(place: number, text: string, end: number, matches: Match[]): void {
    const reader = this.#readers[place] ?? this.#reader(place);
    const position = reader.search === this.#searches ? reader.position : 0;
    if (position >= end) return;
    reader.search = this.#searches;
    // Go back over all that any match which has not yet had a hit can have read.
    let start = Math.max(position, end - this.#tables.longest[place]);
    const floor = Math.max(position, start - this.#tables.reach[place]);
    while (start > floor && has(reader.before, unitAt(text, start - 1))) start--;
    reader.position = reader.screen.read(text, start, end);
    const stop = Math.max(end, reader.screen.stop);
    if (reader.position >= stop) return;
    const verifier = this.#matchers.verifier(this.#indexes[place]);
    verifier.position = reader.position;
    verifier.run({ text, base: 0, last: true, streaming: false }, stop - 1, matches);
    reader.position = verifier.position;
  }

  #reader(place: number): Reader {
    const { screens, screenStarts, before } = this.#tables;
    const screen = new Screen(screens.subarray(screenStarts[place], screenStarts[place + 1]));
    this.#readers[place] = { screen, before: this.#unpacker.set(before[place]), position: 0, search: 0 };
    return this.#readers[place];
  }
}
