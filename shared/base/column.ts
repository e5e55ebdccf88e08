import { Buffer } from "node:buffer";

const EMPTY = new Uint32Array(0);
const FIRST_CAPACITY = 16;

/** Making an array costs more than a small one holds, so it grows fast at first, and then with little to spare. */
const capacityFor = (length: number): number =>
  length <= FIRST_CAPACITY ? FIRST_CAPACITY : Math.ceil(length * 1.2) + 4 * FIRST_CAPACITY;

/** A growing list of whole numbers below 2³², at four bytes each. What was never set is 0. */
export class Column {
  length = 0;
  #items = EMPTY;

  get bytes(): number {
    return this.#items.byteLength;
  }

  get(index: number): number {
    return index < this.length ? this.#items[index] : 0;
  }

  set(index: number, item: number): void {
    if (index >= this.#items.length) {
      const grown = new Uint32Array(capacityFor(index + 1));
      grown.set(this.#items);
      this.#items = grown;
    }
    this.#items[index] = item;
    this.length = Math.max(this.length, index + 1);
  }

  push(item: number): void {
    this.set(this.length, item);
  }

  /** For JSON: the numbers as little-endian bytes, in base64. */
  encode(from = 0, to = this.length): string {
    return from === to ? "" : Buffer.from(this.#items.buffer, 4 * from, 4 * (to - from)).toString("base64");
  }

  static decode(encoded: string): Column {
    const column = new Column();
    if (encoded !== "") column.#items = new Uint32Array(new Uint8Array(Buffer.from(encoded, "base64")).buffer);
    column.length = column.#items.length;
    return column;
  }
}
