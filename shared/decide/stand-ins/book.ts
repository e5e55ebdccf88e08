import { bytesOfText } from "../../base/text.ts";
import { lettersOf } from "../../detect/known/units.ts";
import type { Row } from "../vault/vault.ts";

const BYTES_PER_ENTRY = 48;

/** The stand-ins that a session has given out. A draft stands on its `parent`. */
export class StandInBook {
  bytes = 0;
  readonly #parent: StandInBook | undefined;
  /** Most sessions have none, and then make no tables. */
  #tables: { byPlace: Map<Row, string>; texts: Set<string>; holders: Map<string, Row> } | undefined;
  #seen: Set<string> | undefined;

  constructor(parent?: StandInBook) {
    this.#parent = parent;
  }

  /** `place` is a row, or for its stand-in in documents `~row`. `first` is the row's first spelling. */
  add(place: Row, first: Row, text: string): void {
    this.#tables ??= { byPlace: new Map(), texts: new Set(), holders: new Map() };
    this.#tables.byPlace.set(place, text);
    this.#tables.texts.add(text);
    this.#tables.holders.set(lettersOf(text), first);
    this.bytes += 3 * BYTES_PER_ENTRY + 2 * bytesOfText(text);
  }

  at(place: Row): string | undefined {
    return this.#tables?.byPlace.get(place) ?? this.#parent?.at(place);
  }

  allOf(row: Row): string[] {
    return [this.at(row), this.at(~row)].filter((text) => text !== undefined);
  }

  isGiven(text: string): boolean {
    return this.#tables?.texts.has(text) || this.#parent?.isGiven(text) === true;
  }

  /** The first spelling of the value that has a stand-in with these letters. */
  holderOf(letters: string): Row | undefined {
    return this.#tables?.holders.get(letters) ?? this.#parent?.holderOf(letters);
  }

  see(words: readonly string[]): void {
    this.#seen ??= new Set();
    for (const word of words) this.#seen.add(word);
    this.bytes += 2 * BYTES_PER_ENTRY * words.length;
  }

  hasSeen(word: string): boolean {
    return this.#seen?.has(word) || this.#parent?.hasSeen(word) === true;
  }
}
