import { CONTEXT_CHARS } from "../score-match.ts";

/** Trimming copies the text, so it waits until there is this much to drop. */
const SLACK_CHARS = 512;

/** The recent part of a stream: what is still held, and the context before it. */
export class History {
  text: string;
  /** Offset of `text` in the stream. */
  base: number;

  constructor(text = "", base = 0) {
    this.text = text;
    this.base = base;
  }

  get end(): number {
    return this.base + this.text.length;
  }

  forget(held: number): void {
    const unneeded = held - CONTEXT_CHARS - this.base;
    if (unneeded < SLACK_CHARS) return;
    this.text = this.text.slice(unneeded);
    this.base += unneeded;
  }
}
