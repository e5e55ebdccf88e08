/** Numbers the distinct values of a small record, so that a table can hold the number in their place. */
export class Interned<T> {
  readonly items: T[] = [];
  readonly #numbers = new Map<string, number>();

  /** `key` is the same for equal items, and for no others. */
  numberOf(key: string, item: T): number {
    let number = this.#numbers.get(key);
    if (number === undefined) {
      number = this.items.push(item) - 1;
      this.#numbers.set(key, number);
    }
    return number;
  }
}
