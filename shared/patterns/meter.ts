import { Refusal } from "../base/refusal.ts";

/** A step is about as much work as moving one thread over one character. */
export interface StepAllowance {
  stepsPerChar: number;
  /** For texts that take more than their length earns, and for learning a prefilter's states. */
  spareSteps: number;
}

const USUAL: StepAllowance = { stepsPerChar: 64, spareSteps: 16_000_000 };
const MAX_STEPS_PER_TEXT = 128_000_000;
/** A text's matches are all in memory at once, before any is judged. */
const MAX_MATCHES_PER_TEXT = 400_000;

export class TooMuchWork extends Refusal {}

/**
 * Bounds the work of what a tenant wrote, which shares its isolate with other tenants. It counts steps, since a
 * Worker's clock stands still while code runs. Every character earns some, and only `spareSteps` can be saved up, so
 * cutting a text into many gains nothing.
 */
export class Meter {
  readonly #subject: string;
  readonly #remedy: string;
  readonly #allowance: StepAllowance;
  #steps: number;

  constructor(subject: string, remedy: string, allowance = USUAL) {
    this.#subject = subject;
    this.#remedy = remedy;
    this.#allowance = allowance;
    this.#steps = allowance.spareSteps;
  }

  earn(chars: number): void {
    const { stepsPerChar, spareSteps } = this.#allowance;
    this.#steps = Math.min(this.#steps, spareSteps) + Math.min(chars * stepsPerChar, MAX_STEPS_PER_TEXT);
  }

  spend(steps: number): void {
    this.#steps -= steps;
    if (this.#steps < 0) this.#refuse("take too much work on this text");
  }

  checkMatches(count: number): void {
    if (count > MAX_MATCHES_PER_TEXT) this.#refuse(`match one text over ${MAX_MATCHES_PER_TEXT} times`);
  }

  #refuse(cause: string): never {
    // The next call is not to blame.
    this.#steps = this.#allowance.spareSteps;
    throw new TooMuchWork("too_large", `The policy's ${this.#subject} ${cause}. Send less text, or ${this.#remedy}.`);
  }
}
