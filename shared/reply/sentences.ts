import type { Release, ReplyEdit } from "./editor.ts";

const SENTENCE_END = /[.!?]\s|[。！？\n]/g;

/** Holds each sentence until it ends, and drops one in which a finding is to be truncated. */
export class SentenceDropper {
  #text = "";
  #offset = 0;
  #edits: ReplyEdit[] = [];
  #lastCharacter = " ";

  push({ offset, text, edits }: Release, final: boolean): Release {
    const all = this.#edits.concat(edits);
    const ends: number[] = [];
    let next = 0;
    for (const { 0: mark, index } of (this.#lastCharacter + text).matchAll(SENTENCE_END)) {
      const end = offset - 1 + index + mark.length;
      while (next < all.length && all[next].end < end) next++;
      // A full stop inside a finding ends nothing.
      if (end > offset && !(all[next]?.start < end)) ends.push(end);
    }
    if (final) ends.push(offset + text.length);
    this.#lastCharacter = text.at(-1) ?? this.#lastCharacter;
    this.#text += text;

    const released: ReplyEdit[] = [];
    let [start, first] = [this.#offset, 0];
    for (const end of ends) {
      let last = first;
      while (last < all.length && all[last].end <= end) last++;
      const inside = all.slice(first, last);
      if (inside.some((edit) => edit.strategy === "truncate")) released.push({ start, end, text: "" });
      else for (const edit of inside) released.push(edit);
      [start, first] = [end, last];
    }
    this.#edits = all.slice(first);
    if (ends.length === 0) return { offset: start, text: "", edits: released };
    const release = { offset: this.#offset, text: this.#text.slice(0, start - this.#offset), edits: released };
    this.#text = this.#text.slice(start - this.#offset);
    this.#offset = start;
    return release;
  }
}
