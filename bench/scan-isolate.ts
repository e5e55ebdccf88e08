// Runs in a process of its own, with --expose-gc: what a new isolate pays, and what a long-lived one keeps.
import { corpora, generateText } from "./scan-texts.ts";

export interface IsolateFigures {
  coldMs: number;
  warmMs: number;
  heapBytes: number;
}

const CALL_CHARS = 100_000;
const TOTAL_CHARS = 100_000_000;

function heapBytes(): number {
  globalThis.gc?.();
  globalThis.gc?.();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

function elapsedMs(work: () => unknown): number {
  const started = performance.now();
  work();
  return performance.now() - started;
}

const all = corpora(process.argv[2]).map(({ texts }) => texts.join("\n"));
const [first, ...others] = all;
const firstCall = first.slice(0, CALL_CHARS);
const heapBefore = heapBytes();

const { createDetector } = await import("../shared/detect/detector.ts");

const detector = createDetector();
const coldMs = elapsedMs(() => detector.scan(firstCall));

const secrets = new Set(["secret", "internal_host"]);
for (let seed = 1000, scanned = 0; scanned < TOTAL_CHARS; seed++) {
  const source = seed % 2 === 0 ? first : others[(seed >> 1) % others.length];
  const from = (seed * 7919) % source.length;
  const text =
    source.slice(from, from + CALL_CHARS) + generateText(seed % 3 ? "english" : "chinese", CALL_CHARS / 4, seed);
  detector.scan(text);
  if (seed % 20 < 2) detector.stream(secrets).push(text);
  scanned += text.length;
}
const warmMs = Math.min(...[1, 2, 3].map(() => elapsedMs(() => detector.scan(firstCall))));
const figures: IsolateFigures = { coldMs, warmMs, heapBytes: heapBytes() - heapBefore };
console.log(JSON.stringify(figures));
