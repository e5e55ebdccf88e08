import type { CharSet } from "../char-set.ts";
import type { Pattern } from "../parse.ts";

/*
 * Parsed patterns as one list of numbers, in which equal parts stand once. A part is its length and then its fields,
 * and is known by its place in the list. A set's fields are its edges. A node's are its kind, and then what it holds.
 */

const KINDS = ["char", "look", "sequence", "choice", "repeat", "value"] as const;
/** Stands for an endless count, and for a character with no fixed letter. */
const NONE = -1;

export class Packer {
  readonly numbers: number[] = [];
  readonly #places = new Map<string, number>();

  /** Returns the place of these numbers, which are a set or a node. */
  set(set: readonly number[]): number {
    const key = set.join();
    const place = this.#places.get(key) ?? this.numbers.push(set.length, ...set) - set.length - 1;
    this.#places.set(key, place);
    return place;
  }

  pattern(node: Pattern): number {
    return this.set([KINDS.indexOf(node.kind), ...this.#fieldsOf(node)]);
  }

  #fieldsOf(node: Pattern): number[] {
    switch (node.kind) {
      case "char":
        return [this.set(node.set), node.letter ?? NONE];
      case "look":
        return [this.set(node.set), Number(node.behind), Number(node.negate)];
      case "repeat":
        return [this.pattern(node.item), node.min, Number.isFinite(node.max) ? node.max : NONE, Number(node.lazy)];
      case "value":
        return [this.pattern(node.item)];
      default:
        return node.items.map((item) => this.pattern(item));
    }
  }
}

/** Makes each part when it is first asked for. Most patterns never are, unless a stream needs them. */
export class Unpacker {
  readonly #numbers: Int32Array;
  readonly #sets = new Map<number, CharSet>();
  readonly #patterns = new Map<number, Pattern>();

  constructor(numbers: Int32Array) {
    this.#numbers = numbers;
  }

  set(place: number): CharSet {
    const set = this.#sets.get(place) ?? this.#numbersFrom(place + 1, this.#numbers[place]);
    this.#sets.set(place, set);
    return set;
  }

  pattern(place: number): Pattern {
    let pattern = this.#patterns.get(place);
    if (!pattern) {
      pattern = this.#node(KINDS[this.#numbers[place + 1]], this.#numbersFrom(place + 2, this.#numbers[place] - 1));
      this.#patterns.set(place, pattern);
    }
    return pattern;
  }

  #numbersFrom(start: number, length: number): number[] {
    const numbers = new Array<number>(length);
    for (let at = 0; at < length; at++) numbers[at] = this.#numbers[start + at];
    return numbers;
  }

  #node(kind: Pattern["kind"], fields: number[]): Pattern {
    switch (kind) {
      case "char":
        return { kind, set: this.set(fields[0]), letter: fields[1] === NONE ? undefined : fields[1] };
      case "look":
        return { kind, set: this.set(fields[0]), behind: fields[1] === 1, negate: fields[2] === 1 };
      case "repeat": {
        const [item, min, max, lazy] = fields;
        return {
          kind,
          item: this.pattern(item),
          min,
          max: max === NONE ? Number.POSITIVE_INFINITY : max,
          lazy: lazy === 1,
        };
      }
      case "value":
        return { kind, item: this.pattern(fields[0]) };
      default:
        return { kind, items: fields.map((item) => this.pattern(item)) };
    }
  }
}
