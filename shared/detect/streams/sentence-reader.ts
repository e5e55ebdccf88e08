import { CodeTrail } from "../code/passages.ts";
import { findUnmasked, shifted } from "../disguises/unmasked-findings.ts";
import type { Finder } from "../finder.ts";
import type { Finding } from "../types.ts";

/** A sentence ends at a line break or a full stop, but not at `Dr.` or `St.`; a very long one, at its next space. */
const SOFT_LIMIT_CHARS = 512;
const HARD_LIMIT_CHARS = 1024;
const FULL_STOP = /[a-z]{5}[.!?] $/;
const FULL_STOP_CHARS = 7;
const HIGH_SURROGATE = /[\ud800-\udbff]/;
/** A table's header, and the lines over and under it. */
const HEADER_LINES = 3;
const ROW = /[|│,\t]|\S {2,}\S|^[-+=┌├]\S{2}.*[-+=┐┤]\s*$/;
/** A line that may label the next: `Phone:`, or `- name: ssn`. */
const LABEL_LINE = /^.{0,60}[:：].{0,60}\r?\n$/;

/** Holds a stream a sentence at a time, for the tagger and the label finders. */
export class SentenceReader {
  /** Where the unfinished sentence starts. */
  held = 0;
  readonly #finder: Finder;
  readonly #code = new CodeTrail();
  #sentence = "";
  #header: string[] = [];
  #label = "";

  constructor(finder: Finder) {
    this.#finder = finder;
  }

  push(piece: string, last: boolean): Finding[] {
    const findings: Finding[] = [];
    const text = this.#sentence + piece;
    let start = 0;
    for (let end = this.#sentence.length + 1; end <= text.length; end++) {
      const char = text[end - 1];
      const long = end - start >= (char === " " ? SOFT_LIMIT_CHARS : HARD_LIMIT_CHARS) && !HIGH_SURROGATE.test(char);
      const stops = char === " " && FULL_STOP.test(text.slice(Math.max(start, end - FULL_STOP_CHARS), end));
      if (!(long || stops || "\n。！？".includes(char))) continue;
      this.#read(text.slice(start, end), findings);
      start = end;
    }
    this.#sentence = text.slice(start);
    if (last) this.#read(this.#sentence, findings);
    return findings;
  }

  #read(sentence: string, findings: Finding[]): void {
    const isRow = ROW.test(sentence);
    if (!isRow) this.#header = [];
    const header = this.#header.join("") || this.#label;
    const text = header + sentence;
    const inProse = (reading: string): Finding[] =>
      this.#finder.inProse(reading, undefined, { followsCode: this.#code.followsCode });
    for (const finding of [...inProse(text), ...findUnmasked(text, () => [], inProse)]) {
      if (finding.start >= header.length) findings.push(shifted(finding, this.held - header.length));
    }
    if (isRow && sentence.endsWith("\n") && this.#header.length < HEADER_LINES) this.#header.push(sentence);
    this.#label = LABEL_LINE.test(sentence) ? sentence : "";
    this.#code.add(sentence);
    this.held += sentence.length;
  }
}
