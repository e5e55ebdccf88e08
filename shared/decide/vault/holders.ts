import { Column } from "../../base/column.ts";
import type { Row, Vault } from "./vault.ts";

/** A town may be part of thousands of addresses. It is the street beside it that says which. */
const MAX_HOLDERS = 200;
/** With more parts than this, as a key has, counting them anew for each would take quadratic time. */
export const FEW_PARTS = 8;

/** Says which values hold a part. Few calls ask, so it is built for one call, and only as far as that has come. */
export class Holders {
  readonly #vault: Vault;
  #indexed: Row = 0;
  /** A linked list for each part, latest first. Links are counted from 1. */
  readonly #heads = new Column();
  readonly #values = new Column();
  readonly #next = new Column();
  readonly #counts = new Map<Row, Map<Row, number>>();

  constructor(vault: Vault) {
    this.#vault = vault;
  }

  /** The first spellings of a row's parts. */
  partsOf(row: Row): Row[] {
    return this.#vault.parts(row).map(([part]) => this.#vault.firstSpelling(part));
  }

  /** The latest values of several parts that hold this one. */
  of(part: Row): Row[] {
    this.#catchUp();
    const values: Row[] = [];
    let link = this.#heads.get(this.#vault.firstSpelling(part));
    for (; link > 0 && values.length < MAX_HOLDERS; link = this.#next.get(link - 1))
      values.push(this.#values.get(link - 1));
    return values;
  }

  /** How often a value holds each part. */
  countsIn(value: Row): ReadonlyMap<Row, number> {
    let counts = this.#counts.get(value);
    if (counts) return counts;
    counts = new Map();
    const parts = this.partsOf(value);
    for (const part of parts) counts.set(part, (counts.get(part) ?? 0) + 1);
    if (parts.length > FEW_PARTS) this.#counts.set(value, counts);
    return counts;
  }

  #catchUp(): void {
    for (; this.#indexed < this.#vault.size; this.#indexed++) {
      if (this.#vault.partCount(this.#indexed) < 2 || this.#vault.isErased(this.#indexed)) continue;
      for (const part of new Set(this.partsOf(this.#indexed))) {
        this.#values.push(this.#indexed);
        this.#next.push(this.#heads.get(part));
        this.#heads.set(part, this.#values.length);
      }
    }
  }
}
