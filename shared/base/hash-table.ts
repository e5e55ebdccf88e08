const NO_SLOTS = new Int32Array(0);
const FIRST_CAPACITY = 8;
const SPARE_CAPACITY = 32;
const MAX_LOAD = 0.8;

/** Differs between isolates, so that nobody can prepare texts whose hashes collide. */
export const HASH_SEED = (Math.random() * 2 ** 32) | 0;

export function hashStep(hash: number, unit: number): number {
  const mixed = Math.imul(hash ^ unit, 0x2c1b3c6d);
  return mixed ^ (mixed >>> 15);
}

export function hashText(text: string): number {
  let hash = HASH_SEED;
  for (let at = 0; at < text.length; at++) hash = hashStep(hash, text.charCodeAt(at));
  return hash;
}

/** Whole numbers filed under hashes, several to a hash. It holds no keys, and so takes a fifth of a `Map`'s memory. */
export class HashTable {
  /** Pairs of a hash and its number plus one. */
  #slots = NO_SLOTS;
  #size = 0;

  get bytes(): number {
    return this.#slots.byteLength;
  }

  add(hash: number, item: number): void {
    if (++this.#size > (this.#slots.length / 2) * MAX_LOAD) {
      const old = this.#slots;
      this.#slots = new Int32Array(
        2 * (old.length === 0 ? FIRST_CAPACITY : Math.ceil(old.length * 0.7) + SPARE_CAPACITY),
      );
      for (let at = 0; at < old.length; at += 2) if (old[at + 1] !== 0) this.#put(old[at], old[at + 1]);
    }
    this.#put(hash, item + 1);
  }

  addOnce(hash: number, item: number): void {
    if (this.find(hash, (other) => other === item) === undefined) this.add(hash, item);
  }

  /** A number under this hash that `accepts` takes. */
  find(hash: number, accepts?: (item: number) => boolean): number | undefined {
    const slots = this.#slots;
    if (this.#size === 0) return undefined;
    for (let at = this.#home(hash); slots[at + 1] !== 0; at = (at + 2) % slots.length) {
      if (slots[at] === hash && (!accepts || accepts(slots[at + 1] - 1))) return slots[at + 1] - 1;
    }
    return undefined;
  }

  #home(hash: number): number {
    return 2 * ((Math.imul(hash, 0x9e3779b1) >>> 1) % (this.#slots.length >> 1));
  }

  #put(hash: number, stored: number): void {
    const slots = this.#slots;
    let at = this.#home(hash);
    while (slots[at + 1] !== 0) at = (at + 2) % slots.length;
    slots[at] = hash;
    slots[at + 1] = stored;
  }
}
