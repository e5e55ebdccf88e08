import {
  type Features,
  HIDDEN_UNITS,
  type PackedNetwork,
  SCORE_SCALE,
  WEIGHT_OFFSET,
  WEIGHT_SCALE,
} from "../../shared/detect/tagger/network.ts";
import { pack, packTable } from "./pack.ts";
import type { Random } from "./random.ts";

const EPOCHS = 6;
const RATE = 0.02;
const DECAY = 0.04;
const ROW_DROPOUT = 0.1;
const KEY_DROPOUT = 0.25;
const LARGEST_WEIGHT = (WEIGHT_OFFSET - 1) / WEIGHT_SCALE;

export interface Example {
  rows: Int32Array;
  keys: Int32Array;
  /** The rows set aside for features with few values. */
  width: number;
  isName: boolean;
  /** Log odds added while learning, which pushes the example that much further from the threshold. */
  margin: number;
}

export const exampleOf = (features: Features, isName: boolean, margin = 0): Example => ({
  rows: features.rows.slice(0, features.rowCount),
  keys: features.keys.slice(0, features.keyCount),
  width: features.width,
  isName,
  margin,
});

/** Gives the commonest keys a row each. Keys of names count more, since names are the few. */
function chooseKeys(examples: Example[], limit: number): Map<number, number> {
  const counts = new Map<number, number>();
  for (const { keys, isName } of examples) {
    for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + (isName ? 2 : 1));
  }
  const commonest = [...counts].sort(([, one], [, other]) => other - one).slice(0, limit);
  return new Map(commonest.map(([key], rank) => [key, examples[0].width + rank]));
}

class Learner {
  readonly weights: Float32Array;
  readonly output: Float32Array;
  bias = 0;
  readonly #hidden = new Float32Array(HIDDEN_UNITS);

  constructor(rows: number, random: Random) {
    this.weights = Float32Array.from({ length: rows * HIDDEN_UNITS }, () => (random.next() - 0.5) * 0.04);
    this.output = Float32Array.from({ length: HIDDEN_UNITS }, (_, unit) => (unit % 2 ? 0.5 : -0.5));
  }

  /** One step of gradient descent on the log loss. */
  learn(rows: number[], { isName, margin }: Example, rate: number): void {
    const { weights, output } = this;
    const hidden = this.#hidden.fill(0);
    for (const row of rows) {
      for (let unit = 0; unit < HIDDEN_UNITS; unit++) hidden[unit] += weights[row * HIDDEN_UNITS + unit];
    }
    let score = this.bias + margin;
    for (let unit = 0; unit < HIDDEN_UNITS; unit++) score += output[unit] * Math.max(0, hidden[unit]);
    const step = rate * (Number(isName) - 1 / (1 + Math.exp(-score)));
    if (Math.abs(step) < rate * 1e-3) return;
    const keep = 1 - rate * DECAY;
    for (let unit = 0; unit < HIDDEN_UNITS; unit++) {
      if (hidden[unit] <= 0) continue;
      const change = step * output[unit];
      for (const row of rows) {
        const at = row * HIDDEN_UNITS + unit;
        weights[at] = Math.max(-LARGEST_WEIGHT, Math.min(LARGEST_WEIGHT, weights[at] * keep + change));
      }
      output[unit] = output[unit] * keep + 0.05 * step * hidden[unit];
    }
    this.bias += 0.05 * step;
  }
}

/** Trains a network and rounds it to bytes. Features are dropped at random, so that none is relied on alone. */
export function fit(examples: Example[], keyLimit: number, random: Random): PackedNetwork {
  const keyRows = chooseKeys(examples, keyLimit);
  const learner = new Learner(examples[0].width + keyRows.size, random);
  const prepared = examples.map((example) => ({ example, keyed: example.keys.map((key) => keyRows.get(key) ?? 0) }));
  let stepsLeft = EPOCHS * examples.length;
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    for (const { example, keyed } of random.shuffle(prepared)) {
      const isLate = epoch === EPOCHS - 1;
      const kept: number[] = [];
      for (const row of example.rows) if (isLate || !random.chance(ROW_DROPOUT)) kept.push(row);
      for (const row of keyed) if (row !== 0 && !random.chance(KEY_DROPOUT)) kept.push(row);
      learner.learn(kept, example, (RATE * stepsLeft--) / (EPOCHS * examples.length));
    }
  }
  return {
    keyRows: packTable([...keyRows]),
    weights: pack(Uint8Array.from(learner.weights, (weight) => Math.round(weight * WEIGHT_SCALE) + WEIGHT_OFFSET)),
    output: Array.from(learner.output, (weight) => Math.round(weight * WEIGHT_SCALE)),
    bias: Math.round(learner.bias * SCORE_SCALE),
  };
}
