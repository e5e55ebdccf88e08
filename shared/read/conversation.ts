import { askedIn, CLOSING_CHARS } from "../detect/answers/questions.ts";
import type { AskedKind, Earlier } from "../detect/types.ts";
import type { ReadPassage } from "./passage.ts";
import type { Origin } from "./types.ts";

const NOTHING: readonly AskedKind[] = [];

/** A turn may be many passages, since a client may keep each piece of a stream as one. */
function askedBy(turn: readonly ReadPassage[]): readonly AskedKind[] {
  const notes = turn.length === 1 ? turn[0].notes : undefined;
  if (notes?.asked) return notes.asked;
  let closing = "";
  for (let index = turn.length - 1; index >= 0 && closing.length < CLOSING_CHARS; index--)
    closing = turn[index].prose.join("\n").slice(-CLOSING_CHARS) + closing;
  const kinds = askedIn(closing);
  const asked = kinds.length > 0 ? kinds : NOTHING;
  if (notes) notes.asked = asked;
  return asked;
}

/** Follows a conversation, for what its passages say about later ones. Nothing depends on a later one, so history stays as it was. */
export class Conversation {
  /** The assistant's passages since anyone else's. */
  #turn: ReadPassage[] = [];
  #asked = NOTHING;

  /** What bears on the next passage, which has this origin. */
  before(origin: Origin): Earlier | undefined {
    if (origin !== "user" && origin !== "tool") return undefined;
    const turn = this.#turn;
    if (turn.length > 0) {
      this.#turn = [];
      this.#asked = origin === "tool" ? NOTHING : askedBy(turn);
    }
    return origin === "user" && this.#asked.length > 0 ? { asked: this.#asked } : undefined;
  }

  add(passage: ReadPassage): void {
    if (passage.origin === "assistant") this.#turn.push(passage);
  }
}
