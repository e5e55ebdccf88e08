import { mix } from "./hash.ts";

export const HIDDEN_UNITS = 16;
/** A token may begin a value, lie inside it, end it or be the whole of it. Each is scored against its being outside. */
export const [BEGINS, INSIDE, ENDS, WHOLE] = [0, 1, 2, 3];
export const ROLES = 4;
/** A stored weight is a byte: the real weight times the scale, plus the offset. */
export const WEIGHT_SCALE = 64;
export const WEIGHT_OFFSET = 128;
/** Scores are log odds times this. */
export const SCORE_SCALE = WEIGHT_SCALE * WEIGHT_SCALE;

/** What is known about one token. A describer adds the same features in the same order every time. */
export class Features {
  /** Rows of the weight matrix, for features with few values. */
  readonly rows = new Int32Array(128);
  rowCount = 0;
  /** Rows set aside for those features. */
  width = 0;
  /** Hashes, for features with many values. Only those met often in training have a row. */
  readonly keys = new Int32Array(64);
  keyCount = 0;

  clear(): void {
    this.rowCount = this.width = this.keyCount = 0;
  }

  choice(value: number, range: number): void {
    this.rows[this.rowCount++] = this.width + value;
    this.width += range;
  }

  /** Keys of one `group` share their rows, so a word counts alike at any distance. */
  key(hash: number, group = this.keyCount + 1): void {
    this.keys[this.keyCount++] = mix(hash, group);
  }
}

/** A key's row is one of a pair, and is known by 16 other bits of the key, never 0. */
export const keyPairOf = (key: number, pairs: number): number => (key >>> 16) & (pairs - 1);
export const keyCheckOf = (key: number): number => ((key ^ (key >>> 13)) & 0xffff) | 1;

export interface PackedNetwork {
  /** The checks of each pair of rows. Those rows come first, and then the rows of features with few values. */
  checks: Int32Array;
  weights: Int32Array;
  /** For each role, a weight for each hidden unit and then a bias. */
  output: Int32Array;
}

const hidden = new Int32Array(HIDDEN_UNITS);

/** Sums a row of weights per feature, keeps the positive sums and weighs them for each role. All in integers. */
export function score(network: PackedNetwork, features: Features, scores: Int32Array, offset: number): void {
  const { checks, weights, output } = network;
  const { rows, rowCount, keys, keyCount } = features;
  const pairs = checks.length;
  let count = rowCount;
  for (let at = 0; at < keyCount; at++) {
    const pair = keyPairOf(keys[at], pairs);
    const check = keyCheckOf(keys[at]);
    const isSecond = +(checks[pair] >>> 16 === check);
    rows[count] = 2 * (pair - pairs) + isSecond;
    // Counts it only if it was found, with no branch to mispredict.
    count += isSecond | +((checks[pair] & 0xffff) === check);
  }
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
    const row = (rows[at] + 2 * pairs) << 2;
    even0 = (even0 + (weights[row] & evenBytes)) | 0;
    odd0 = (odd0 + ((weights[row] >> 8) & evenBytes)) | 0;
    even1 = (even1 + (weights[row + 1] & evenBytes)) | 0;
    odd1 = (odd1 + ((weights[row + 1] >> 8) & evenBytes)) | 0;
    even2 = (even2 + (weights[row + 2] & evenBytes)) | 0;
    odd2 = (odd2 + ((weights[row + 2] >> 8) & evenBytes)) | 0;
    even3 = (even3 + (weights[row + 3] & evenBytes)) | 0;
    odd3 = (odd3 + ((weights[row + 3] >> 8) & evenBytes)) | 0;
  }
  const excess = count * WEIGHT_OFFSET;
  spread(0, even0, odd0, excess);
  spread(4, even1, odd1, excess);
  spread(8, even2, odd2, excess);
  spread(12, even3, odd3, excess);
  for (let role = 0, at = 0; role < ROLES; role++) {
    let sum = 0;
    for (let unit = 0; unit < HIDDEN_UNITS; unit++) sum = (sum + Math.imul(output[at++], hidden[unit])) | 0;
    scores[offset + role] = sum + output[at++];
  }
}

function spread(unit: number, even: number, odd: number, excess: number): void {
  hidden[unit] = positive((even & 0xffff) - excess);
  hidden[unit + 1] = positive((odd & 0xffff) - excess);
  hidden[unit + 2] = positive((even >>> 16) - excess);
  hidden[unit + 3] = positive((odd >>> 16) - excess);
}

const positive = (value: number): number => value & ~(value >> 31);

/** Maps a score to 0..1 in hundredths, with 0.5 at zero. It needs no `Math.exp`, which differs between engines. */
export function confidenceOf(score: number): number {
  return Math.floor(50 + (50 * score) / (Math.abs(score) + 1.5 * SCORE_SCALE)) / 100;
}
