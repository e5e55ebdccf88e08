import { byStart } from "../base/text.ts";
import { NOTE } from "../decide/note.ts";
import type { Release, ReplyEdit } from "./editor.ts";
import { holdsNote } from "./unusable.ts";
import type { Use } from "./use.ts";

const AS_SENT = `${NOTE}\n\n`;

/** A model that copies a message or a file copies Weir's note with it. The caller never wrote that, so it is taken out. */
export class NoteRemover {
  readonly #use: Use;
  #held = "";

  constructor(use: Use) {
    this.#use = use;
  }

  push(release: Release, final: boolean): Release {
    const text = this.#held + release.text;
    if (!text.includes(NOTE[0])) return release;
    const offset = release.offset - this.#held.length;
    const last = text.lastIndexOf(NOTE[0]);
    const isEdited = (start: number, end: number): boolean =>
      release.edits.some((edit) => edit.end > offset + start && edit.start < offset + end);
    const mayGrow = text.length - last < AS_SENT.length && AS_SENT.startsWith(text.slice(last));
    const settled = !final && mayGrow && !isEdited(last, text.length) ? last : text.length;
    this.#held = text.slice(settled);

    const removals: ReplyEdit[] = [];
    for (let at = text.indexOf(NOTE); at >= 0 && at < settled; at = text.indexOf(NOTE, at + 1)) {
      let end = at + NOTE.length;
      // As a member of JSON it has a key, which has been let out by now.
      if (text[end] === '"' && this.#use.kind === "arguments") throw holdsNote(this.#use.tool);
      while (end < at + AS_SENT.length && text[end] === "\n") end++;
      if (text[end] === '"' && end === at + NOTE.length) continue;
      if (!isEdited(at, end)) removals.push({ start: offset + at, end: offset + end, text: "" });
    }
    return { offset, text: text.slice(0, settled), edits: [...release.edits, ...removals].sort(byStart) };
  }
}
