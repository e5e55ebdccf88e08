import { corpora } from "../scan-texts.ts";

export const KB = 1000;
/** Planted in every call. It must not reach the upstream, and must be back in the reply. */
export const CANARY = "odile.varga@fernhollow.example";
const MAX_MESSAGE_CHARS = 4000;

/** Hands out messages of English agent traffic, each made unlike any before it so that no cache knows it. */
export class Texts {
  readonly #pool: string[];
  #next = 0;

  constructor(dataDir: string | undefined) {
    const all = corpora(dataDir).flatMap(({ english, texts }) => (english ? texts : []));
    const fitting = all.filter((text) => text.length <= MAX_MESSAGE_CHARS);
    // A fixed shuffle, so that every call mixes prose, code and JSON.
    this.#pool = fitting
      .map((text, index) => ({ text, place: Math.imul(index + 1, 0x9e3779b1) }))
      .sort((a, b) => a.place - b.place)
      .map(({ text }) => text);
  }

  /** Messages of `chars` characters in all, the last of which holds the canary. */
  take(chars: number): string[] {
    const texts: string[] = [];
    for (let left = chars - CANARY.length; left > 0; left -= texts[texts.length - 1].length) {
      const text = this.#pool[this.#next++ % this.#pool.length];
      const mark = this.#next.toString(36);
      const isWholeJson = text.startsWith('{"') && text.length <= left;
      texts.push(isWholeJson ? `{"_n":"${mark}",${text.slice(1)}` : `${text.slice(0, left).toWellFormed()} (${mark})`);
    }
    return [...texts, `Reply to ${CANARY}`];
  }
}

const SENTENCES = [
  "The harbour opens at nine, and the ferry leaves when it is full.",
  "Could you check whether the refund has gone through yet?",
  "We moved the meeting to next week because half the team is away.",
  "I tried turning it off and on again, but the light still blinks.",
  "Please summarise the thread and list what is still undecided.",
];

/** An unseen 2 KB message with one value in it: agent traffic without its JSON, code and customer records. */
export const proseOf = (number: number): string[] => [
  `${Array.from({ length: 32 }, (_, index) => SENTENCES[(index * 3 + number) % SENTENCES.length]).join(" ")} (${number.toString(36)}) Reply to ${CANARY}`,
];

export const chatBody = (texts: readonly string[], stream = false): string =>
  JSON.stringify({
    model: "mock",
    stream,
    messages: texts.map((content, index) => ({ role: index % 2 ? "assistant" : "user", content })),
  });
