import { escapeForJson } from "../base/json/edit.ts";
import type { Edit } from "../base/text.ts";
import type { Release } from "./editor.ts";

const SPECIAL = /"|\\(?:u[\da-fA-F]{4}|u[\da-fA-F]{0,3}$|.|$)/gs;
const UNFINISHED_ESCAPE = /^\\(?:u.{0,3})?$/;
const ESCAPES: Record<string, string> = { '"': '"', "\\": "\\", "/": "/", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t" };

/** A quote that opens or closes a string, or an escape that is `extra` characters longer than what it means. */
interface Mark {
  at: number;
  extra: number;
}

/**
 * Lets JSON source be edited as it arrives. The editor sees it with its escapes decoded and its structure in place, so
 * keys give context; edits come back escaped, and never touch a quote. Text that is not valid JSON is edited all the same.
 */
export class JsonLayer {
  /** The source that has been decoded and not yet released. */
  #source = "";
  #unfinished = "";
  #marks: Mark[] = [];
  #decoded: number;
  #released: number;
  #writingString = false;

  /** `offset` is how much text the channel has had before. */
  constructor(offset: number) {
    this.#decoded = offset;
    this.#released = offset;
  }

  decode(piece: string, final: boolean): string {
    let source = this.#unfinished + piece;
    let [text, copied] = ["", 0];
    this.#unfinished = "";
    // `matchAll` would copy the pattern for each event.
    SPECIAL.lastIndex = 0;
    for (let match = SPECIAL.exec(source); match; match = SPECIAL.exec(source)) {
      const { 0: special, index } = match;
      if (!final && index + special.length === source.length && UNFINISHED_ESCAPE.test(special)) {
        [this.#unfinished, source] = [special, source.slice(0, index)];
        break;
      }
      const unicode = special.length === 6 ? String.fromCharCode(Number.parseInt(special.slice(2), 16)) : undefined;
      const meaning = special === '"' ? special : (unicode ?? (special.length === 2 ? ESCAPES[special[1]] : undefined));
      if (meaning === undefined) continue;
      text += source.slice(copied, index);
      this.#marks.push({ at: this.#decoded + text.length, extra: special.length - 1 });
      text += meaning;
      copied = index + special.length;
    }
    text += source.slice(copied);
    this.#source += source;
    this.#decoded += text.length;
    return text;
  }

  /** Turns a release of decoded text into one of source, with edits that count from the release's start. */
  encode({ offset, text, edits }: Release, quoteBareValues: boolean): Release {
    // What the channel held from before it turned out to be JSON is plain brackets and space.
    const before = text.slice(0, Math.max(0, this.#released - offset));
    const marks = this.#marks;
    let [next, shift] = [0, before.length - this.#released];
    const sourceOffset = (at: number): number => {
      for (; next < marks.length && marks[next].at < at; next++) {
        shift += marks[next].extra;
        if (marks[next].extra === 0) this.#writingString = !this.#writingString;
      }
      return at + shift;
    };

    const lifted: Edit[] = [];
    for (const edit of edits) {
      let [from, form] = [edit.start, escapeForJson(edit.text)];
      sourceOffset(from);
      const quotes: number[] = [];
      for (let index = next; index < marks.length && marks[index].at < edit.end; index++) {
        if (marks[index].extra === 0) quotes.push(marks[index].at);
      }
      for (const to of [...quotes, edit.end]) {
        const start = sourceOffset(from);
        const inString = this.#writingString;
        const structure =
          !inString && quotes.length > 0 && /^[\s{}[\],:]*$/.test(text.slice(from - offset, to - offset));
        if (to > from && !structure) {
          const bare = quoteBareValues && form !== "" ? `"${form}"` : form && edit.text;
          lifted.push({ start, end: sourceOffset(to), text: inString ? form : bare });
          form = "";
        }
        from = to + 1;
      }
    }
    const end = offset + text.length;
    if (end <= this.#released) return { offset: 0, text, edits: [] };
    const length = sourceOffset(end) - before.length;
    const source = before + this.#source.slice(0, length);
    this.#source = this.#source.slice(length);
    if (next > 0) this.#marks = marks.slice(next);
    this.#released = end;
    return { offset: 0, text: source, edits: lifted };
  }
}
