import type { Finding, FindingStream, Progress } from "../../detect/types.ts";
import { QUOTATION } from "../../reply/context.ts";
import { PHRASE_WEIGHT } from "./fingerprints.ts";
import { type Hashes, plainHash, readWords } from "./words.ts";

/** Stands before and after a run that may be too short to make a phrase. No word has this hash. */
const EDGE = -1;
const SHORT_RUN_WORDS = 12;
/** What may be the start of a word, or of an escape. */
const UNFINISHED = /[\w\u00c0-\u0dff\u1100-\u1fff\uac00-\ud7af%&#\\,;]{1,64}$/;
/** After so much with no telling word, a quotation has ended. */
const LONGEST_GAP_CHARS = 200;

const pairOf = (before: number, word: number): number => before * 0x400000 + (word ^ Math.imul(before, 0x9e3779b1));

/** Each word of some runs with the one after it, read with JSON's keys and without. */
export function pairsIn(runs: readonly Hashes[]): Set<number> {
  const pairs = new Set<number>();
  for (const run of runs) {
    for (const words of [run.map(plainHash), run.filter((word) => word >= 0)]) {
      const all = words.length < SHORT_RUN_WORDS ? [EDGE, ...words, EDGE] : words;
      for (let at = 1; at < all.length; at++) pairs.add(pairOf(all[at - 1], all[at]));
    }
  }
  return pairs;
}

/** Finds quotations in a model's reasoning as it streams: chains of words that also follow each other in the evidence. */
export class QuotationSpotter implements FindingStream {
  readonly #pairs: ReadonlySet<number>;
  #tail = "";
  #offset = 0;
  #chain: { start: number; end: number; weight: number; first: number; last: number } | undefined;
  #findings: Finding[] = [];

  constructor(pairs: ReadonlySet<number>) {
    this.#pairs = pairs;
  }

  push(text: string): Progress {
    const buffer = this.#tail + text;
    const unfinished = UNFINISHED.exec(buffer.slice(-64))?.[0].length ?? 0;
    return this.#advance(buffer, buffer.length - unfinished, false);
  }

  end(text = ""): Progress {
    const buffer = this.#tail + text;
    return this.#advance(buffer, buffer.length, true);
  }

  #advance(buffer: string, upTo: number, final: boolean): Progress {
    const offset = this.#offset;
    readWords(buffer.slice(0, upTo), undefined, (word, weight, start, end) => {
      const chain = this.#chain;
      if (chain && offset + start - chain.end <= LONGEST_GAP_CHARS && this.#pairs.has(pairOf(chain.last, word))) {
        Object.assign(chain, { end: offset + end, weight: chain.weight + weight, last: word });
        return;
      }
      this.#close();
      this.#chain = { start: offset + start, end: offset + end, weight, first: word, last: word };
    });
    this.#tail = buffer.slice(upTo);
    this.#offset += upTo;
    if (final || this.#offset - (this.#chain?.end ?? 0) > LONGEST_GAP_CHARS) this.#close();
    return { findings: this.#findings.splice(0), settled: this.#chain?.start ?? this.#offset };
  }

  #close(): void {
    if (!this.#chain) return;
    const { start, end, weight, first, last } = this.#chain;
    const isWholeRun = this.#pairs.has(pairOf(EDGE, first)) && this.#pairs.has(pairOf(last, EDGE));
    if (weight >= PHRASE_WEIGHT || isWholeRun)
      this.#findings.push({ start, end, type: "evidence", rule: QUOTATION, confidence: 1 });
    this.#chain = undefined;
  }
}
