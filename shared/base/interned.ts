/** Numbers the distinct values of a small flat record, so that a table can hold the number in their place. */
export class Interned<T extends object> {
  readonly items: T[] = [];
  readonly #numbers = new Map<string, number[]>();
  readonly #areEqual: (a: T, b: T) => boolean;

  constructor(areEqual: (a: T, b: T) => boolean) {
    this.#areEqual = areEqual;
  }

  /** Equal items have the same `group`, and only a few others do. Comparing those is quicker than joining a key. */
  numberOf(group: string, item: T): number {
    const numbers = this.#numbers.get(group) ?? [];
    for (const number of numbers) if (this.#areEqual(this.items[number], item)) return number;
    this.#numbers.set(group, [...numbers, this.items.length]);
    return this.items.push(item) - 1;
  }
}
