import type { Refusal } from "../../base/refusal.ts";
import { cutOff, KEEP_ALIVE, type StreamRewriter } from "../../reply/event-stream.ts";

const MARKS = /[{}"\\]/g;
const EVENT = /data: ([^\n]*)\n\n/g;

/** Turns the elements of a JSON array into server-sent events as they arrive. */
class ArrayToEvents {
  #depth = 0;
  #inString = false;
  #escaped = false;

  get inElement(): boolean {
    return this.#depth > 0;
  }

  push(piece: string): string {
    const text = piece.replace(/[\r\n]/g, "");
    if (text === "") return "";
    let [output, from] = ["", 0];
    let skipped = this.#escaped ? 0 : -1;
    for (const { 0: mark, index } of text.matchAll(MARKS)) {
      if (index === skipped) continue;
      if (mark === "\\") skipped = index + 1;
      else if (mark === '"') this.#inString = !this.#inString;
      else if (this.#inString) continue;
      else if (mark === "{" && this.#depth++ === 0) [output, from] = [`${output}data: `, index];
      else if (mark === "}" && --this.#depth === 0) output += `${text.slice(from, index + 1)}\n\n`;
    }
    this.#escaped = skipped === text.length;
    return this.inElement ? output + text.slice(from) : output;
  }
}

/** Gemini streams server-sent events or one JSON array. The client gets the form that the upstream sent. */
export class EitherFraming implements StreamRewriter {
  /** The Python SDK takes a comment line for broken JSON. */
  readonly keepAlive = "\n";
  readonly #events: StreamRewriter;
  /** An error is followed by its JSON alone, for a client that overlooks the event. */
  readonly #repeatsError: boolean;
  #array: ArrayToEvents | undefined;
  #decided = false;
  #elements = 0;

  constructor(events: StreamRewriter, repeatsError = false) {
    this.#events = events;
    this.#repeatsError = repeatsError;
  }

  get closed(): boolean {
    return this.#events.closed;
  }

  get broken(): boolean {
    return this.#events.broken;
  }

  push(text: string): string {
    const first = this.#decided ? undefined : /\S/.exec(text)?.[0];
    if (first === "[" || first === "{") this.#array = new ArrayToEvents();
    this.#decided ||= first !== undefined;
    if (this.closed) return "";
    const output = this.#events.push(this.#array ? this.#array.push(text) : text);
    return this.#frame(output, this.closed);
  }

  end(): string {
    if (this.closed) return "";
    return this.#array?.inElement ? this.fail(cutOff()) : this.#frame(this.#events.end(), true);
  }

  fail(refusal: Refusal): string {
    return this.#frame(this.#events.fail(refusal), true);
  }

  /** A broken array is left open, so that it cannot be taken for a whole one. */
  #frame(events: string, last: boolean): string {
    if (!this.#array) {
      const error = this.broken && this.#repeatsError ? [...events.matchAll(EVENT)].at(-1)?.[1] : undefined;
      return events.replaceAll(KEEP_ALIVE, this.keepAlive) + (error ?? "");
    }
    const elements = events.replace(EVENT, (_, json) => (this.#elements++ === 0 ? "[" : ",\r\n") + json);
    return last && !this.broken ? `${elements}]` : elements;
  }
}
