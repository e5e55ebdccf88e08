import { Column } from "../base/column.ts";
import { HashTable, hashText } from "../base/hash-table.ts";
import { Interned } from "../base/interned.ts";
import { bytesOfText } from "../base/text.ts";
import type { ReplyValue } from "../decide/call.ts";
import { highOf, idFrom, lowOf, parsePlaceholder, placeholderOf } from "../decide/placeholders/placeholder.ts";
import { areSameReplyKind, type PackedReplyValues, type ReplyKind } from "../decide/reply-values.ts";
import { hashId } from "../decide/vault/vault.ts";

const [KIND, ID_HIGH, ID_LOW, WIDTH] = [0, 1, 2, 3];

/** Reply values in columns. Each is made into an object only when a reply names it. */
export class ValueTable {
  readonly #kinds = new Interned(areSameReplyKind);
  readonly #texts: string[] = [];
  readonly #numbers = new Column();
  readonly #byId = new HashTable();
  readonly #byText = new HashTable();
  #textBytes = 0;

  get size(): number {
    return this.#texts.length;
  }

  get bytes(): number {
    return this.#textBytes + this.#numbers.bytes + this.#byId.bytes + this.#byText.bytes;
  }

  /** Takes in new values, of which it tells `onNew`, and new rights to known ones. */
  update({ kinds, texts, numbers: encoded }: PackedReplyValues, onNew: (row: number, kind: ReplyKind) => void): void {
    const numbers = Column.decode(encoded);
    const kindNumbers = kinds.map((kind) => this.#kinds.numberOf(kind.rule, kind));
    for (const [at, text] of texts.entries()) {
      const kind = numbers.get(at * WIDTH + KIND);
      const high = numbers.get(at * WIDTH + ID_HIGH);
      const low = numbers.get(at * WIDTH + ID_LOW);
      const index = high === 0 ? this.#byText : this.#byId;
      const hash = high === 0 ? hashText(text) : hashId(high, low);
      const known = index.find(hash, (row) => this.#hasId(row, high, low) && (high !== 0 || this.#texts[row] === text));
      const row = known ?? this.size;
      this.#numbers.set(row * WIDTH + KIND, kindNumbers[kind]);
      this.#numbers.set(row * WIDTH + ID_HIGH, high);
      this.#numbers.set(row * WIDTH + ID_LOW, low);
      if (known === undefined && high !== 0) this.#byId.add(hash, row);
      // A value that may not come back is sent without its text, which follows if the key gains the right.
      if (this.#texts[row] === text) continue;
      this.#texts[row] = text;
      this.#textBytes += bytesOfText(text);
      if (text !== "") this.#byText.add(hashText(text), row);
      onNew(row, kinds[kind]);
    }
  }

  at(row: number): ReplyValue {
    const { label, type, rule, origin, source, returns, price } = this.#kindAt(row);
    const high = this.#numbers.get(row * WIDTH + ID_HIGH);
    const low = this.#numbers.get(row * WIDTH + ID_LOW);
    const placeholder = high === 0 ? "" : placeholderOf(label, idFrom(high, low));
    return { type, rule, origin, source, returns, price, value: this.#texts[row], placeholder };
  }

  /** Only the placeholder's id counts. */
  behind(placeholder: string): ReplyValue | undefined {
    const id = parsePlaceholder(placeholder)?.id;
    if (id === undefined) return undefined;
    const high = highOf(id);
    const low = lowOf(id);
    const found = this.#byId.find(hashId(high, low), (row) => this.#hasId(row, high, low));
    return found === undefined ? undefined : this.at(found);
  }

  /** Whether it holds this text as a value of such a kind. */
  has(text: string, accepts: (kind: ReplyKind) => boolean): boolean {
    return (
      this.#byText.find(hashText(text), (row) => this.#texts[row] === text && accepts(this.#kindAt(row))) !== undefined
    );
  }

  #kindAt(row: number): ReplyKind {
    return this.#kinds.items[this.#numbers.get(row * WIDTH + KIND)];
  }

  #hasId(row: number, high: number, low: number): boolean {
    return this.#numbers.get(row * WIDTH + ID_HIGH) === high && this.#numbers.get(row * WIDTH + ID_LOW) === low;
  }
}
