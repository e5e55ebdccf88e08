import { Features, keyCheckOf, keyPairOf } from "../../shared/detect/tagger/network.ts";
import { GATE_SCALE } from "../../shared/detect/tagger/reader.ts";
import { gateSum } from "../../shared/detect/tagger/spans.ts";
import { LONGEST_STRETCH } from "./chain.ts";
import { IN_VALUE, marginOf, OUTSIDE, read, readerOf, type Sample, SKIPPED, type Task } from "./sample.ts";

/** Neighbouring tokens that the network might be asked about, with the same number of features for each. */
export interface Stretch {
  labels: Uint8Array;
  /** Rows of the weight matrix, or -1. Until `assignRows`, each token's last ones are its keys. */
  rows: Int32Array;
  margin: number;
}

export interface Lessons {
  stretches: Stretch[];
  rowCount: number;
  keyCount: number;
  width: number;
}

/** From these log odds at the gate, a token's neighbours are likely to be scored too. */
const LIKELY = -1.5 * GATE_SCALE;
const COUNT_BITS = 24;
const LEAST_COUNT = 4;

/** Describes the tokens that pass the gate, and those within `reach` of a value or of a likely token. */
export function gather(samples: Sample[], task: Task, gate: Int8Array, least: number, reach: number): Lessons {
  const reader = readerOf(task);
  const features = new Features();
  const stretches: Stretch[] = [];
  for (const sample of samples) {
    const { from, to, labels } = read(sample, task);
    const chosen = new Uint8Array(to + reach + 1);
    for (let token = from; token < to; token++)
      if (labels[token] === IN_VALUE) chosen.fill(1, token - reach, token + reach + 1);
    for (let token = reader.next(gate, from, to); token < to; token = reader.next(gate, token + 1, to)) {
      const sum = gateSum(reader, gate, token);
      const near = sum >= LIKELY ? reach : task.type === "address" ? 1 : 0;
      if (sum >= least) chosen.fill(1, token - near, token + near + 1);
    }
    const isShown = (token: number): boolean =>
      chosen[token] === 1 && labels[token] !== SKIPPED && reader.admits(token, gate);
    for (let first = from; first < to; first++) {
      if (!isShown(first)) continue;
      let end = first + 1;
      while (end < to && end - first < LONGEST_STRETCH && isShown(end) && reader.joins(end)) end++;
      const rows: number[] = [];
      for (let token = first; token < end; token++) {
        reader.describe(token, features);
        for (let at = 0; at < features.rowCount; at++) rows.push(features.rows[at]);
        for (let at = 0; at < features.keyCount; at++) rows.push(features.keys[at]);
      }
      const own = labels.slice(first, end);
      const margin = own.every((label) => label === OUTSIDE) ? marginOf(sample, task) : 0;
      stretches.push({ labels: own, rows: new Int32Array(rows), margin });
      first = end - 1;
    }
  }
  return { stretches, rowCount: features.rowCount, keyCount: features.keyCount, width: features.width };
}

/** Gives the commonest keys a row each, and returns their checks. Keys in values count more, since values are the few. */
export function assignRows({ stretches, rowCount, keyCount }: Lessons, pairs: number): Int32Array {
  const size = rowCount + keyCount;
  const [counts, keys] = [new Int32Array(1 << COUNT_BITS), new Int32Array(1 << COUNT_BITS)];
  for (const { rows, labels } of stretches) {
    for (let at = 0; at < rows.length; at++) {
      if (at % size < rowCount) continue;
      const slot = Math.imul(rows[at], 0x9e3779b1) >>> (32 - COUNT_BITS);
      // Of keys that share a slot, the commoner holds it.
      if (counts[slot] <= 0) [keys[slot], counts[slot]] = [rows[at], 0];
      counts[slot] += keys[slot] !== rows[at] ? -1 : labels[Math.floor(at / size)] === IN_VALUE ? 2 : 1;
    }
  }
  const slots: number[] = [];
  for (let slot = 0; slot < counts.length; slot++) if (counts[slot] >= LEAST_COUNT) slots.push(slot);
  const checks = new Uint16Array(2 * pairs);
  for (const slot of slots.sort((one, other) => counts[other] - counts[one])) {
    const first = 2 * keyPairOf(keys[slot], pairs);
    if (checks[first] !== keyCheckOf(keys[slot])) checks[checks[first] ? first + 1 : first] ||= keyCheckOf(keys[slot]);
  }
  for (const { rows } of stretches) {
    for (let at = 0; at < rows.length; at++) {
      const [first, check] = [2 * keyPairOf(rows[at], pairs), keyCheckOf(rows[at])];
      if (at % size < rowCount) rows[at] += 2 * pairs;
      else rows[at] = checks[first] === check ? first : checks[first + 1] === check ? first + 1 : -1;
    }
  }
  return new Int32Array(checks.buffer);
}
