import { mix } from "./hash.ts";
import { unpack } from "./packing.ts";
import { type PackedTable, Table } from "./table.ts";

export const HIDDEN_UNITS = 16;
/** A stored weight is a byte: the real weight times the scale, plus the offset. */
export const WEIGHT_SCALE = 64;
export const WEIGHT_OFFSET = 128;
/** Scores are log odds times this. */
export const SCORE_SCALE = WEIGHT_SCALE * WEIGHT_SCALE;

/** What is known about one candidate. A describer adds the same features in the same order every time. */
export class Features {
  /** Rows of the weight matrix, for features with few values. */
  readonly rows = new Int32Array(96);
  rowCount = 0;
  /** Rows set aside for those features. */
  width = 0;
  /** Hashes, for features with many values. Only those met often in training have a row. */
  readonly keys = new Int32Array(48);
  keyCount = 0;

  clear(): void {
    this.rowCount = this.width = this.keyCount = 0;
  }

  choice(value: number, range: number): void {
    this.rows[this.rowCount++] = this.width + value;
    this.width += range;
  }

  key(hash: number): void {
    const slot = this.keyCount++;
    this.keys[slot] = mix(hash, slot + 1);
  }
}

export interface PackedNetwork {
  keyRows: PackedTable;
  weights: string;
  output: number[];
  bias: number;
}

/** Sums a row of weights per feature, keeps the positive sums and weighs them. All in integers. */
export class Network {
  readonly #keyRows: Table;
  readonly #weights: Int32Array;
  readonly #output: Int32Array;
  readonly #bias: number;

  constructor(packed: PackedNetwork) {
    this.#keyRows = new Table(packed.keyRows);
    this.#weights = new Int32Array(unpack(packed.weights));
    this.#output = Int32Array.from(packed.output);
    this.#bias = packed.bias;
  }

  score({ rows, rowCount, keys, keyCount }: Features): number {
    let count = rowCount;
    const keyRows = this.#keyRows;
    for (let at = 0; at < keyCount; at++) {
      const row = keyRows.get(keys[at]);
      rows[count] = row;
      // Counts it unless it is 0, with no branch to mispredict.
      count += (0 - row) >>> 31;
    }
    const weights = this.#weights;
    const evenBytes = 0x00ff00ff;
    // A row is four 32-bit words. Each variable sums two of its bytes, one in each half.
    let even0 = 0;
    let odd0 = 0;
    let even1 = 0;
    let odd1 = 0;
    let even2 = 0;
    let odd2 = 0;
    let even3 = 0;
    let odd3 = 0;
    for (let at = 0; at < count; at++) {
      const row = rows[at] << 2;
      even0 = (even0 + (weights[row] & evenBytes)) | 0;
      odd0 = (odd0 + ((weights[row] >> 8) & evenBytes)) | 0;
      even1 = (even1 + (weights[row + 1] & evenBytes)) | 0;
      odd1 = (odd1 + ((weights[row + 1] >> 8) & evenBytes)) | 0;
      even2 = (even2 + (weights[row + 2] & evenBytes)) | 0;
      odd2 = (odd2 + ((weights[row + 2] >> 8) & evenBytes)) | 0;
      even3 = (even3 + (weights[row + 3] & evenBytes)) | 0;
      odd3 = (odd3 + ((weights[row + 3] >> 8) & evenBytes)) | 0;
    }
    const offset = count * WEIGHT_OFFSET;
    return (
      this.#bias +
      this.#weigh(0, even0, odd0, offset) +
      this.#weigh(4, even1, odd1, offset) +
      this.#weigh(8, even2, odd2, offset) +
      this.#weigh(12, even3, odd3, offset)
    );
  }

  /** What four hidden units add to the score. */
  #weigh(unit: number, even: number, odd: number, offset: number): number {
    const output = this.#output;
    return (
      output[unit] * positive((even & 0xffff) - offset) +
      output[unit + 1] * positive((odd & 0xffff) - offset) +
      output[unit + 2] * positive((even >> 16) - offset) +
      output[unit + 3] * positive((odd >> 16) - offset)
    );
  }
}

const positive = (value: number): number => value & ~(value >> 31);

/** Maps a score to 0..1 in hundredths, with 0.5 at zero. It needs no `Math.exp`, which differs between engines. */
export function confidenceOf(score: number): number {
  return Math.floor(50 + (50 * score) / (Math.abs(score) + 1.5 * SCORE_SCALE)) / 100;
}

/** Weaker names are not worth reporting at any threshold. */
export const LOWEST_SCORE = -SCORE_SCALE;
