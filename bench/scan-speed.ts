import { importBundled } from "./bundled.ts";
import type { Scanner } from "./peers/peers.ts";
import { halvesOf } from "./scan-texts.ts";

const WARM_UP_MS = 1500;

export type Weir = typeof import("./scan-subject.ts");

/** Loads Weir's detector afresh, since automata that one measure has built would speed up the next. */
export const newWeir = (): Promise<Weir> => importBundled("bench/scan-subject.ts");

export const charsIn = (texts: string[]): number => texts.reduce((sum, text) => sum + text.length, 0);

export interface Speed {
  /** Million characters a second. */
  rate: number;
  findings: number;
}

async function pass(scanner: Scanner, texts: string[]): Promise<number> {
  let findings = 0;
  for (const text of texts) {
    const found = scanner(text);
    findings += typeof found === "number" ? found : await found;
  }
  return findings;
}

/** Warms up on one half of the texts, and then reads the other half once. */
export async function speed(scanner: Scanner, texts: string[]): Promise<Speed> {
  const [warming, timed] = halvesOf(texts);
  for (const started = performance.now(); performance.now() - started < WARM_UP_MS; ) await pass(scanner, warming);
  const started = performance.now();
  const findings = await pass(scanner, timed);
  return { rate: charsIn(timed) / (performance.now() - started) / 1000, findings };
}
