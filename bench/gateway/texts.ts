import { corpora, halvesOf } from "../scan-texts.ts";

export const KB = 1000;
/** Planted in every call. It must not reach the upstream, and must be back in the reply. */
export const CANARY = "odile.varga@fernhollow.example";
const MAX_MESSAGE_CHARS = 4000;

/** Always the same order, in which every call mixes prose, code and JSON. */
const shuffled = (texts: string[]): string[] =>
  texts
    .map((text, index) => ({ text, place: Math.imul(index + 1, 0x9e3779b1) }))
    .sort((a, b) => a.place - b.place)
    .map(({ text }) => text);

/** Hands out messages of English agent traffic, each made unlike any before it so that no cache knows it. */
export class Texts {
  readonly #halves: string[][];
  #pool: string[];
  #next = 0;
  #taken = 0;

  constructor(dataDir: string | undefined) {
    const english = corpora(dataDir).filter(({ language }) => language === "en");
    this.#halves = [0, 1].map((half) =>
      shuffled(
        english.flatMap(({ texts }) => halvesOf(texts)[half]).filter((text) => text.length <= MAX_MESSAGE_CHARS),
      ),
    );
    this.#pool = this.#halves.flat();
  }

  /** Starts again on one half of the conversations, or on all. */
  use(half?: number): void {
    this.#pool = half === undefined ? this.#halves.flat() : this.#halves[half];
    this.#next = 0;
  }

  /** Whether a text has been handed out twice since then. */
  get hasRepeated(): boolean {
    return this.#next > this.#pool.length;
  }

  /** Messages of `chars` characters in all, the last of which holds the canary. */
  take(chars: number): string[] {
    const texts: string[] = [];
    for (let left = chars - CANARY.length; left > 0; left -= texts[texts.length - 1].length) {
      const text = this.#pool[this.#next++ % this.#pool.length];
      const mark = (this.#taken++).toString(36);
      const isWholeJson = text.startsWith('{"') && text.length <= left;
      texts.push(isWholeJson ? `{"_n":"${mark}",${text.slice(1)}` : `${text.slice(0, left).toWellFormed()} (${mark})`);
    }
    return [...texts, `Reply to ${CANARY}`];
  }
}

export const chatBody = (texts: readonly string[], stream = false): string =>
  JSON.stringify({
    model: "mock",
    stream,
    messages: texts.map((content, index) => ({ role: index % 2 ? "assistant" : "user", content })),
  });
