import { lastAtOrBefore } from "../../base/sorted.ts";
import type { Span } from "../../base/text.ts";
import { type ProseSpan, passagesOf, type Setting, type TextBefore } from "./passages.ts";

const SETTINGS: Setting[] = ["prose", "beside-code", "in-code"];

/** A text less its code: the passages that are written for people, one to a line, with a way back to the source. */
export class Prose {
  readonly text: string;
  readonly passages: ProseSpan[];
  /** Where each passage starts in `text`. */
  readonly #starts: number[] = [];

  constructor(source: string, around?: TextBefore) {
    this.passages = passagesOf(source, around);
    let text = "";
    let covered = 0;
    for (const { start, end } of this.passages) {
      // A mark as well as a line break, so that nothing is read as running on across the code.
      if (start > covered && text !== "") text += ";\n";
      this.#starts.push(text.length);
      text += source.slice(start, end);
      covered = end;
    }
    this.text = text;
  }

  /** How near to code an offset of `text` is, from 0 to 2. */
  readonly settingAt = (offset: number): number =>
    SETTINGS.indexOf(this.passages[lastAtOrBefore(this.#starts, offset)].setting);

  /** Where a span of `text` is in the source, and in which setting it begins. */
  locate({ start, end }: Span): ProseSpan {
    const first = lastAtOrBefore(this.#starts, start);
    let last = first;
    const passages = this.passages;
    while (this.#starts[last + 1] < end && passages[last + 1].start === passages[last].end) last++;
    const shift = passages[first].start - this.#starts[first];
    return { start: start + shift, end: Math.min(end + shift, passages[last].end), setting: passages[first].setting };
  }
}
