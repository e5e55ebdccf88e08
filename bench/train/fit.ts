import {
  HIDDEN_UNITS,
  type PackedNetwork,
  ROLES,
  SCORE_SCALE,
  WEIGHT_OFFSET,
  WEIGHT_SCALE,
} from "../../shared/detect/tagger/network.ts";
import { LONGEST_STRETCH, roleChances } from "./chain.ts";
import type { Random } from "./random.ts";
import { assignRows, type Lessons, type Stretch } from "./stretches.ts";

const RATE = 0.009;
const OUTPUT_RATE = 0.05;
const DECAY = 0.01;
/** Of 256. */
const ROW_DROPOUT = 32;
const KEY_DROPOUT = 88;
/** Each token is also taught by itself, since its own scores decide whether its neighbours are looked at. */
const ALONE_SHARE = 0.3;
const LEAST_ERROR = 0.002;
const LARGEST_WEIGHT = (WEIGHT_OFFSET - 1) / WEIGHT_SCALE;
const OUTPUTS = HIDDEN_UNITS + 1;

class Learner {
  readonly weights: Float32Array;
  readonly output: Float32Array;
  readonly #rowCount: number;
  readonly #size: number;
  readonly #kept: Int32Array;
  readonly #keptEnds = new Int32Array(LONGEST_STRETCH + 1);
  readonly #hidden = new Float32Array(LONGEST_STRETCH * HIDDEN_UNITS);
  readonly #change = new Float32Array(HIDDEN_UNITS);
  readonly #odds = new Float64Array(LONGEST_STRETCH * ROLES);
  readonly #believed = new Float64Array(LONGEST_STRETCH * ROLES);
  readonly #wanted = new Float64Array(LONGEST_STRETCH * ROLES);
  #noise = 1;

  constructor(rows: number, { rowCount, keyCount }: Lessons, random: Random) {
    this.weights = Float32Array.from({ length: rows * HIDDEN_UNITS }, () => (random.next() - 0.5) * 0.04);
    this.output = Float32Array.from({ length: ROLES * OUTPUTS }, (_, at) =>
      at % OUTPUTS === HIDDEN_UNITS ? -1 : ((at % OUTPUTS) % 2 ? 0.2 : -0.3) + (random.next() - 0.5) * 1.2,
    );
    this.#rowCount = rowCount;
    this.#size = rowCount + keyCount;
    this.#kept = new Int32Array(LONGEST_STRETCH * this.#size);
  }

  /** Features are dropped at random, so that none is relied on alone. */
  #score({ rows, margin }: Stretch, token: number, dropout: number): void {
    const { weights, output } = this;
    const hidden = this.#hidden;
    const base = token * HIDDEN_UNITS;
    let count = this.#keptEnds[token];
    for (let unit = 0; unit < HIDDEN_UNITS; unit++) hidden[base + unit] = 0;
    for (let at = 0; at < this.#size; at++) {
      this.#noise = (Math.imul(this.#noise, 1664525) + 1013904223) | 0;
      const row = rows[token * this.#size + at] * HIDDEN_UNITS;
      if (row < 0 || this.#noise >>> 24 < dropout * (at < this.#rowCount ? ROW_DROPOUT : KEY_DROPOUT)) continue;
      this.#kept[count++] = row;
      for (let unit = 0; unit < HIDDEN_UNITS; unit++) hidden[base + unit] += weights[row + unit];
    }
    this.#keptEnds[token + 1] = count;
    for (let role = 0; role < ROLES; role++) {
      let sum = output[role * OUTPUTS + HIDDEN_UNITS] + margin;
      for (let unit = 0; unit < HIDDEN_UNITS; unit++)
        sum += output[role * OUTPUTS + unit] * Math.max(0, hidden[base + unit]);
      this.#odds[token * ROLES + role] = Math.exp(Math.max(-30, Math.min(30, sum)));
    }
  }

  #correct(token: number, rate: number): void {
    const { weights, output } = this;
    const [odds, change, hidden] = [this.#odds, this.#change.fill(0), this.#hidden];
    const first = token * ROLES;
    const total = 1 + odds[first] + odds[first + 1] + odds[first + 2] + odds[first + 3];
    let isWrong = false;
    for (let role = 0; role < ROLES; role++) {
      const believed = (1 - ALONE_SHARE) * this.#believed[first + role] + (ALONE_SHARE * odds[first + role]) / total;
      const error = this.#wanted[first + role] - believed;
      if (Math.abs(error) < LEAST_ERROR) continue;
      isWrong = true;
      for (let unit = 0; unit < HIDDEN_UNITS; unit++) {
        const value = hidden[token * HIDDEN_UNITS + unit];
        if (value <= 0) continue;
        change[unit] += rate * error * output[role * OUTPUTS + unit];
        output[role * OUTPUTS + unit] += OUTPUT_RATE * rate * error * value;
      }
      output[role * OUTPUTS + HIDDEN_UNITS] += OUTPUT_RATE * rate * error;
    }
    const keep = 1 - rate * DECAY;
    for (let at = this.#keptEnds[token]; isWrong && at < this.#keptEnds[token + 1]; at++) {
      const row = this.#kept[at];
      for (let unit = 0; unit < HIDDEN_UNITS; unit++) weights[row + unit] = weights[row + unit] * keep + change[unit];
    }
  }

  /** One step of gradient descent on the log loss of the stretch's right readings. */
  learn(stretch: Stretch, rate: number, dropout: number): void {
    const { length } = stretch.labels;
    for (let token = 0; token < length; token++) this.#score(stretch, token, dropout);
    roleChances(this.#odds, length, this.#believed);
    roleChances(this.#odds, length, this.#wanted, stretch.labels);
    for (let token = 0; token < length; token++) this.#correct(token, rate);
  }

  /** Keeps each weight within what a byte can hold. */
  clip(): void {
    const { weights } = this;
    for (let at = 0; at < weights.length; at++)
      weights[at] = Math.max(-LARGEST_WEIGHT, Math.min(LARGEST_WEIGHT, weights[at]));
  }
}

/** Trains a network and rounds it to bytes. */
export function fit(lessons: Lessons, pairs: number, epochs: number, random: Random): PackedNetwork {
  const checks = assignRows(lessons, pairs);
  const learner = new Learner(2 * pairs + lessons.width, lessons, random);
  const steps = epochs * lessons.stretches.length;
  for (let step = 0; step < steps; learner.clip()) {
    for (const stretch of random.shuffle(lessons.stretches)) {
      const left = 1 - step++ / steps;
      learner.learn(stretch, RATE * left, left > 0.1 ? 1 : 0.3);
    }
  }
  const bytes = Uint8Array.from(learner.weights, (weight) => Math.round(weight * WEIGHT_SCALE) + WEIGHT_OFFSET);
  const output = Int32Array.from(learner.output, (weight, at) =>
    Math.round(weight * (at % OUTPUTS === HIDDEN_UNITS ? SCORE_SCALE : WEIGHT_SCALE)),
  );
  return { checks, weights: new Int32Array(bytes.buffer), output };
}
