import { GATE_SCALE, GATE_SLOTS, KIND_SLOTS, NEVER } from "../../shared/detect/tagger/reader.ts";
import type { Random } from "./random.ts";
import { IN_VALUE, OUTSIDE, read, readerOf, type Sample, type Task } from "./sample.ts";

const EPOCHS = 2;
const RATE = 0.05;
const MOST_SLOTS = 16;

/** A gate that rules out each kind of token of which less than this share is in values. */
function openKinds(samples: Sample[], task: Task, leastShare: number): Int8Array {
  const reader = readerOf(task);
  const gate = new Int8Array(GATE_SLOTS);
  const slots = new Int32Array(MOST_SLOTS);
  const [all, inValues] = [new Int32Array(KIND_SLOTS), new Int32Array(KIND_SLOTS)];
  for (const sample of samples) {
    const { from, to, labels } = read(sample, task);
    for (let token = reader.next(gate, from, to); token < to; token = reader.next(gate, token + 1, to)) {
      if (labels[token] > IN_VALUE) continue;
      reader.glance(token, slots);
      all[slots[0]]++;
      inValues[slots[0]] += labels[token];
    }
  }
  // A kind that was seldom seen stays open.
  for (let kind = 0; kind < KIND_SLOTS; kind++) if (inValues[kind] + 1 < leastShare * all[kind]) gate[kind] = NEVER;
  return gate;
}

/** Logistic regression on each token's slots: is it in a value? */
export function fitGate(samples: Sample[], task: Task, leastShare: number, random: Random): Int8Array {
  const reader = readerOf(task);
  const gate = openKinds(samples, task, leastShare);
  const weights = new Float32Array(GATE_SLOTS).fill(-2, 0, KIND_SLOTS);
  const slots = new Int32Array(MOST_SLOTS);
  let stepsLeft = EPOCHS * samples.length;
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    for (const sample of random.shuffle([...samples])) {
      const rate = (RATE * stepsLeft--) / (EPOCHS * samples.length);
      const { from, to, labels } = read(sample, task);
      for (let token = reader.next(gate, from, to); token < to; token = reader.next(gate, token + 1, to)) {
        if (labels[token] > IN_VALUE || !reader.admits(token, gate)) continue;
        const count = reader.glance(token, slots);
        let sum = 0;
        for (let at = 0; at < count; at++) sum += weights[slots[at]];
        const step = rate * (+(labels[token] !== OUTSIDE) - 1 / (1 + Math.exp(-sum)));
        for (let at = 0; at < count; at++) weights[slots[at]] += step;
      }
    }
  }
  return gate.map((kind, slot) =>
    kind === NEVER ? NEVER : Math.max(NEVER + 1, Math.min(127, Math.round(weights[slot] * GATE_SCALE))),
  );
}
