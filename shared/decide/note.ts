import type { Rewrite } from "../read/types.ts";
import type { Passage } from "./call.ts";
import { holdsPlaceholder } from "./placeholders/placeholder.ts";

/** Short, and before the text: docs/utility.md has the measurements. */
export const NOTE =
  "(Tokens in brackets are the real values: use them as those values, copied exactly, also in JSON. A full name has both of its tokens.)";

/** The note is a rewrite's third item. The second is a list, so only a note ends one with a string. */
const carriesNote = (rewrite: Rewrite): boolean => rewrite.endsWith('"]');

/**
 * Gives the note on placeholders to the first passage that has one, or to the next that has room for it. That depends
 * only on what came before, and a session remembers the note with its passage, so history stays as it was sent.
 */
export class NoteCarrier {
  readonly #wanted: boolean;
  #done: boolean;
  #due = false;

  constructor(wanted: boolean) {
    this.#wanted = wanted;
    this.#done = !wanted;
  }

  replayed(rewrite: Rewrite): void {
    this.#done ||= carriesNote(rewrite);
    this.#due ||= !this.#done && holdsPlaceholder(rewrite);
  }

  /** A new passage's rewrite, with the note if its turn has come. `given` says that it came with placeholders. */
  add({ takesNote, origin }: Passage, rewrite: Rewrite, given: boolean): Rewrite {
    if (origin === "envelope") {
      // It ends a request. What follows is the next line of a batch, which needs a note of its own.
      [this.#done, this.#due] = [!this.#wanted, false];
      return rewrite;
    }
    this.replayed(rewrite);
    this.#due ||= given;
    if (this.#done || !this.#due || !takesNote) return rewrite;
    this.#done = true;
    return `${rewrite.slice(0, -1) || '["",[]'},${JSON.stringify(NOTE)}]`;
  }
}
