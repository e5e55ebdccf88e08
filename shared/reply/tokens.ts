import type { JsonNode } from "../base/json/node.ts";
import { embeddedJson } from "../base/json/parse.ts";

/** As the provider counted them. `input` includes what it read from its cache, and `output` its reasoning. */
export interface Tokens {
  input?: number;
  output?: number;
  cached?: number;
}

/** Reads the counts in a whole reply, or in one event of a stream. */
export type TokenReader = (message: JsonNode) => Tokens | undefined;

/** Inside a string the quotes would be escaped. */
const HAS_USAGE = /(?:"usage\w*|-invocationMetrics)"\s*:\s*\{/;

/** The sum of those that are counts, if any is. */
export function countOf(...nodes: (JsonNode | undefined)[]): number | undefined {
  const counts = nodes.map((node) => node?.number ?? -1).filter((count) => Number.isSafeInteger(count) && count >= 0);
  return counts.length > 0 ? counts.reduce((a, b) => a + b) : undefined;
}

/** Some providers repeat their counts in every event, so only a stream's first and last are read, once it has ended. */
export class TokenCounter {
  readonly #read: TokenReader | undefined;
  #whole: Tokens | undefined;
  #first: string | undefined;
  #last: string | undefined;

  constructor(read?: TokenReader) {
    this.#read = read;
  }

  noteReply(root: JsonNode): void {
    this.#whole = this.#read?.(root);
  }

  /** For an event that its protocol has read without fault. */
  noteEvent(data: string): void {
    if (!HAS_USAGE.test(data)) return;
    if (this.#first === undefined) this.#first = data;
    else this.#last = data;
  }

  get tokens(): Tokens | undefined {
    if (this.#first === undefined) return this.#whole;
    const [first, last] = [this.#first, this.#last].map((data) => {
      const message = data === undefined ? undefined : embeddedJson(data);
      return message && this.#read?.(message);
    });
    if (!first || !last) return first ?? last;
    // Counts only grow, and a last event may leave out the input or give it as 0.
    const larger = (name: keyof Tokens): number | undefined =>
      (last[name] ?? -1) > (first[name] ?? -1) ? last[name] : first[name];
    return { input: larger("input"), output: larger("output"), cached: larger("cached") };
  }
}
