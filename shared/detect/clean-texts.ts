import { CACHE_SHARES } from "../base/memory.ts";
import { detach } from "../base/text.ts";

const MAX_CHARS = 64;
const BYTES_PER_TEXT = 60;
const MAX_BYTES = 2 * CACHE_SHARES.lookups;

/** Short texts in which a reader has found nothing. JSON repeats its keys, and values such as `economy`, all the time. */
export class CleanTexts {
  #byReader = new WeakMap<object, Set<string>>();
  #bytes = 0;

  has(reader: object, text: string): boolean {
    return text.length <= MAX_CHARS && this.#byReader.get(reader)?.has(text) === true;
  }

  add(reader: object, text: string): void {
    if (text.length > MAX_CHARS) return;
    this.#bytes += BYTES_PER_TEXT + 2 * text.length;
    if (this.#bytes > MAX_BYTES) [this.#byReader, this.#bytes] = [new WeakMap(), 0];
    this.#byReader.set(reader, (this.#byReader.get(reader) ?? new Set<string>()).add(detach(text)));
  }
}
