import {
  MIDDLE_LEVEL,
  MOST_RUNS,
  runsOf,
  SPELLING_SCALE,
  SPELLING_SLOTS,
} from "../../shared/detect/tagger/spelling.ts";
import { capitalOf, frequencyOf, personOf } from "../../shared/detect/tagger/traits.ts";
import { Random } from "./random.ts";

const EPOCHS = 4;
const RATE = 0.01;
/** Common words are never guessed at, and are spelled unlike the others. */
const HIGHEST_FREQUENCY = 4;

/** Least squares, from the runs of letters in a teacher's words to their traits. */
export function fitSpelling(words: [word: string, traits: number][]): Int8Array {
  const random = new Random(1);
  const rare = words.filter(([, traits]) => frequencyOf(traits) <= HIGHEST_FREQUENCY);
  const weights = new Float32Array(2 * SPELLING_SLOTS);
  const slots = new Int32Array(MOST_RUNS);
  for (let epoch = 0, stepsLeft = EPOCHS * rare.length; epoch < EPOCHS; epoch++) {
    for (const [word, traits] of random.shuffle(rare)) {
      const rate = (RATE * stepsLeft--) / (EPOCHS * rare.length);
      const runs = slots.subarray(0, runsOf(word, 0, word.length, slots));
      for (const [byte, level] of [personOf(traits), capitalOf(traits)].entries()) {
        const error = runs.reduce((rest, slot) => rest - weights[slot + byte], level + 0.5 - MIDDLE_LEVEL);
        for (const slot of runs) weights[slot + byte] += rate * error;
      }
    }
  }
  return Int8Array.from(weights, (weight) => Math.max(-127, Math.min(127, Math.round(weight * SPELLING_SCALE))));
}
