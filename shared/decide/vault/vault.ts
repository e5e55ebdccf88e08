import { Column } from "../../base/column.ts";
import type { TenantKeys } from "../../base/crypto.ts";
import { HASH_SEED, HashTable, hashStep, hashText } from "../../base/hash-table.ts";
import { Interned } from "../../base/interned.ts";
import { bytesOfText } from "../../base/text.ts";
import { canonicalOf } from "../../detect/known/canonical.ts";
import type { Origin } from "../../read/types.ts";
import { highOf, type Id, idFrom, lowOf, placeholderOf } from "../placeholders/placeholder.ts";
import { valueRef } from "../value-refs.ts";
import { RowSet } from "./row-set.ts";

/** A text's place in a vault, counted in the order of learning. */
export type Row = number;

/** All that is known of a row but its text and id. Thousands of rows share one. */
export interface Kind {
  /** A `value` was found as it stands, and a `part` inside one. A `group` only says which parts are priced together. */
  role: "value" | "part" | "group";
  type: string;
  rule: string;
  label: string;
  /** Where it was first seen. */
  origin: Origin;
  /** The upstream whose result it came from, if the caller did not bring it. */
  source?: string;
}

/** A part, and where it starts in its value. */
export type PlacedPart = [row: Row, start: number];

/** Rows as they are stored. `numbers` and `parts` are encoded columns. */
export interface StoredRows {
  kinds: Kind[];
  texts: string[];
  numbers: string;
  parts: string;
}

/** The numbers of a row: its kind, the halves of its id or 0, its first spelling, and where its parts end. */
const [KIND, ID_HIGH, ID_LOW, FIRST, PARTS_END, WIDTH] = [0, 1, 2, 3, 4, 5];
const BYTES_PER_KIND = 300;
const BYTES_PER_REF = 80;
/** Every turn lists the few values of its history again. Many are listed only once. */
const MAX_KEPT_REFS = 64;
const ROWS_PER_SLICE = 5000;

/** The text of a row whose value has been erased. No value is empty. */
export const ERASED = "";

export const areSameKind = (a: Kind, b: Kind): boolean =>
  a.label === b.label &&
  a.role === b.role &&
  a.type === b.type &&
  a.rule === b.rule &&
  a.origin === b.origin &&
  a.source === b.source;

export const hashId = (high: number, low: number): number => hashStep(hashStep(HASH_SEED, high), low);

/**
 * A session's values, in columns. A row has either an id or parts, which are rows with ids:
 *
 *     0  part   Maria          k3f9x2ab
 *     1  part   Garcia         p8c1m0zz
 *     2  value  Maria Garcia   parts 0 at 0, 1 at 6
 *     3  value  MARIA          k3f9x2ab_7k, first spelled in 0
 *
 * A draft's rows follow those of its `parent`, which must not grow meanwhile.
 */
export class Vault {
  readonly #parent: Vault | undefined;
  readonly #base: Row;
  readonly #kinds = new Interned(areSameKind);
  readonly #texts: string[] = [];
  readonly #numbers = new Column();
  readonly #parts = new Column();
  /** Each row under its text, and each first spelling under its canonical form as well. */
  readonly #byText = new HashTable();
  readonly #byId = new HashTable();
  /** The first spellings of the rows that are parts of a value. */
  readonly #shared = new RowSet();
  #refs: Map<Row, string> | undefined;
  #textBytes = 0;

  constructor(parent?: Vault) {
    this.#parent = parent;
    this.#base = parent?.size ?? 0;
  }

  get size(): number {
    return this.#base + this.#texts.length;
  }

  get bytes(): number {
    const tables = this.#numbers.bytes + this.#parts.bytes + this.#byText.bytes + this.#byId.bytes;
    const objects = BYTES_PER_KIND * this.#kinds.items.length + BYTES_PER_REF * (this.#refs?.size ?? 0);
    return this.#textBytes + tables + this.#shared.bytes + objects;
  }

  text(row: Row): string {
    const holder = this.#holder(row);
    return holder.#texts[row - holder.#base];
  }

  kind(row: Row): Kind {
    return this.#holder(row).#kinds.items[this.#number(row, KIND)];
  }

  isErased(row: Row): boolean {
    return this.text(row) === ERASED;
  }

  hasId(row: Row): boolean {
    return this.#number(row, ID_HIGH) !== 0;
  }

  idHalves(row: Row): [high: number, low: number] {
    return [this.#number(row, ID_HIGH), this.#number(row, ID_LOW)];
  }

  id(row: Row): Id {
    return idFrom(...this.idHalves(row));
  }

  placeholder(row: Row): string {
    return placeholderOf(this.kind(row).label, this.id(row));
  }

  /** What stands for a row in an audit record. */
  ref(row: Row, keys: TenantKeys): string {
    const holder = this.#holder(row);
    const known = holder.#refs?.get(row);
    if (known) return known;
    const ref = valueRef(keys, this.kind(row).type, this.text(row));
    if (!holder.#refs || holder.#refs.size === MAX_KEPT_REFS) holder.#refs = new Map();
    holder.#refs.set(row, ref);
    return ref;
  }

  /** The row of the same value as it was first spelled. */
  firstSpelling(row: Row): Row {
    return this.#number(row, FIRST);
  }

  partCount(row: Row): number {
    return this.hasId(row) ? 1 : (this.#number(row, PARTS_END) - this.#partsStart(row)) / 2;
  }

  /** A row with an id is its own only part. */
  parts(row: Row): PlacedPart[] {
    if (this.hasId(row)) return [[row, 0]];
    const holder = this.#holder(row);
    const parts: PlacedPart[] = [];
    const end = this.#number(row, PARTS_END);
    for (let at = this.#partsStart(row); at < end; at += 2) {
      parts.push([holder.#parts.get(at), holder.#parts.get(at + 1)]);
    }
    return parts;
  }

  /** Whether some value has this first spelling as a part. */
  isShared(row: Row): boolean {
    return this.#shared.has(row) || this.#parent?.isShared(row) === true;
  }

  /** The value with this very text, whatever type it was found as. */
  valueRow(text: string): Row | undefined {
    return this.#find(hashText(text), (row) => this.text(row) === text && this.kind(row).role === "value");
  }

  /** The row that gives this very text its id. */
  partRow(text: string, type: string): Row | undefined {
    return this.#find(hashText(text), (row) => this.text(row) === text && this.#is(row, type, true));
  }

  /** The first spelling of a canonical form, among the rows with an id or among those with parts. */
  canonicalRow(canonical: string, type: string, withId: boolean): Row | undefined {
    const isFirst = (row: Row): boolean => this.firstSpelling(row) === row && this.#is(row, type, withId);
    return this.#find(hashText(canonical), (row) => isFirst(row) && canonicalOf(type, this.text(row)) === canonical);
  }

  rowWithId(id: Id): Row | undefined {
    const high = highOf(id);
    const low = lowOf(id);
    const matches = (row: Row): boolean => this.#number(row, ID_HIGH) === high && this.#number(row, ID_LOW) === low;
    return this.#parent?.rowWithId(id) ?? this.#byId.find(hashId(high, low), matches);
  }

  /** `first` is the row of an earlier spelling. */
  add(text: string, kind: Kind, content: Id | readonly PlacedPart[], first?: Row): Row {
    const isId = typeof content === "string";
    for (const part of isId ? [] : content) for (const number of part) this.#parts.push(number);
    return this.#append(text, kind, isId ? highOf(content) : 0, isId ? lowOf(content) : 0, first ?? this.size);
  }

  /** The rows that a draft has added, in slices, so that storing them never holds them all as text. */
  stored(): StoredRows[] {
    const slices: StoredRows[] = [];
    for (let from = 0; from < this.#texts.length; from += ROWS_PER_SLICE) {
      const to = Math.min(from + ROWS_PER_SLICE, this.#texts.length);
      slices.push({
        kinds: this.#kinds.items,
        texts: this.#texts.slice(from, to),
        numbers: this.#numbers.encode(from * WIDTH, to * WIDTH),
        parts: this.#parts.encode(this.#partsStart(this.#base + from), this.#partsStart(this.#base + to)),
      });
    }
    return slices;
  }

  load({ kinds, texts, ...encoded }: StoredRows): void {
    const numbers = Column.decode(encoded.numbers);
    const parts = Column.decode(encoded.parts);
    const partsBefore = numbers.get(numbers.length - WIDTH + PARTS_END) - parts.length;
    let copied = 0;
    for (const [index, text] of texts.entries()) {
      const number = (field: number): number => numbers.get(index * WIDTH + field);
      while (copied < number(PARTS_END) - partsBefore) this.#parts.push(parts.get(copied++));
      this.#append(text, kinds[number(KIND)], number(ID_HIGH), number(ID_LOW), number(FIRST));
    }
  }

  #append(text: string, kind: Kind, high: number, low: number, first: Row): Row {
    const { role, type } = kind;
    const row = this.size;
    // A value from the subject's vault may already be here under another placeholder, which stays its first.
    const isRepeat = first !== row && high !== 0 && this.partRow(text, type) !== undefined;
    const kindNumber = this.#kinds.numberOf(kind.rule, kind);
    for (const number of [kindNumber, high, low, first, this.#parts.length]) this.#numbers.push(number);
    this.#texts.push(text);
    this.#textBytes += bytesOfText(text);
    if (high !== 0) this.#byId.add(hashId(high, low), row);
    else for (const [part] of this.parts(row)) this.#shared.add(this.firstSpelling(part));
    if (role === "group" || isRepeat || text === ERASED) return row;
    this.#byText.add(hashText(text), row);
    const canonical = first === row ? canonicalOf(type, text) : text;
    if (canonical !== text) this.#byText.add(hashText(canonical), row);
    return row;
  }

  #partsStart(row: Row): number {
    return row === this.#holder(row).#base ? 0 : this.#number(row - 1, PARTS_END);
  }

  #is(row: Row, type: string, withId: boolean): boolean {
    return this.kind(row).type === type && this.hasId(row) === withId;
  }

  #find(hash: number, accepts: (row: Row) => boolean): Row | undefined {
    return (this.#parent ? this.#parent.#find(hash, accepts) : undefined) ?? this.#byText.find(hash, accepts);
  }

  #holder(row: Row): Vault {
    return row < this.#base ? (this.#parent as Vault) : this;
  }

  #number(row: Row, field: number): number {
    const holder = this.#holder(row);
    return holder.#numbers.get((row - holder.#base) * WIDTH + field);
  }
}
