import { byStart, type Span, unitAt } from "../../base/text.ts";
import { CharClass } from "../char-class.ts";
import type { Finding } from "../types.ts";
import { INLINE } from "./inline.ts";
import { Margins } from "./margins.ts";
import { Replacer } from "./replacer.ts";

/** A single line has no margin that hides anything, so most short strings skip this step. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes start with one.
const DRESSED = new CharClass(/[\n\x1b␛^\\&]/);
const REMEMBERED_WORDS = 256;
const MARGIN_END_CHARS = 4;
const LINE_FEED = 10;
const SPACE = /\s/;

export const mayBeDressed = (text: string): boolean => DRESSED.isIn(text);

type ScanWords = (words: string, field: string | undefined) => Finding[];

/**
 * Sets a text's decoration aside, and carries findings back to the source. Colour codes and entities go first, since
 * margins are coloured too. The text may come in pieces, and how it is cut makes no difference.
 */
export class Undresser {
  readonly #inline = new Replacer(INLINE);
  readonly #margins: Margins;
  /** What was found in margins and not yet reported, with offsets in the text that still has them. */
  #inMargins: Finding[] = [];

  constructor(scanWords?: ScanWords) {
    let scanned: Map<string, Finding[]> | undefined;
    this.#margins = new Margins((words, offset, field) => {
      if (!scanWords) return;
      if (!scanned || scanned.size >= REMEMBERED_WORDS) scanned = new Map();
      const key = `${field}:${words}`;
      const found = scanned.get(key) ?? scanWords(words, field);
      scanned.set(key, found);
      for (const each of found) this.#inMargins.push({ ...each, start: offset + each.start, end: offset + each.end });
    });
  }

  /** Whether anything has been set aside so far. */
  get changed(): boolean {
    return this.#inline.changed || this.#margins.map.changed;
  }

  push(piece: string, last: boolean): string {
    if (!last && this.#inline.unfinished === "" && !mayBeDressed(piece)) {
      this.#inline.pass(piece);
      return this.#margins.pushInLine(piece);
    }
    return this.#margins.push(this.#inline.push(piece, last), last);
  }

  /** Where the character at this offset of the clean text starts in the source. */
  sourceOffset(offset: number): number {
    return this.#inline.map.start(this.#margins.map.start(offset));
  }

  /** The last few characters that were set aside before the line which starts at this offset of the clean text. */
  marginBefore(lineStart: number, source: string): string {
    const end = this.sourceOffset(lineStart);
    return end === 0 || unitAt(source, end - 1) === LINE_FEED
      ? ""
      : source.slice(Math.max(0, end - MARGIN_END_CHARS), end);
  }

  /**
   * Moves findings to the source, in pieces where decoration interrupts them, and adds those in the margins before
   * `settled`. `text` is the clean text from offset `base` on.
   */
  inSource(findings: readonly Finding[], text: string, base: number, settled: number): Finding[] {
    const moved: Finding[] = [];
    for (const finding of findings) this.#addPieces(finding, this.#betweenMargins(finding, text, base), moved);
    if (this.#inMargins.length === 0) return moved;
    const limit = this.#margins.map.start(settled);
    for (const finding of this.#inMargins) if (finding.end <= limit) this.#addPieces(finding, [finding], moved);
    this.#inMargins = this.#inMargins.filter(({ end }) => end > limit);
    return moved.sort(byStart);
  }

  /** Whether a margin took the start or the end of this span of the source. */
  startsOrEndsInDecoration({ start, end }: Span): boolean {
    return [start, end - 1].some((at) => this.#margins.map.dropped(this.#inline.map.textOffset(at)));
  }

  /** No offset of the clean text before this one will be asked about again. */
  forget(offset: number): void {
    this.#inline.map.forget(this.#margins.map.start(offset));
    this.#margins.map.forget(offset);
  }

  /** The line break before a margin and the indentation after it stay outside the pieces. */
  #betweenMargins(finding: Finding, text: string, base: number): Span[] {
    const stretches = this.#margins.map.stretches(finding);
    if (stretches.length === 1) return stretches;
    let at = finding.start - base;
    return stretches.flatMap(({ start, end }) => {
      const shift = at - start;
      at += end - start;
      while (start < end && SPACE.test(text[start + shift])) start++;
      while (start < end && SPACE.test(text[end - 1 + shift])) end--;
      return start < end ? [{ start, end }] : [];
    });
  }

  #addPieces(finding: Finding, spans: Span[], moved: Finding[]): void {
    const pieces = spans.flatMap((span) => this.#inline.map.stretches(span));
    if (pieces.length === 1)
      moved.push(
        pieces[0].start === finding.start && pieces[0].end === finding.end ? finding : { ...finding, ...pieces[0] },
      );
    else
      for (const span of pieces)
        moved.push(span === pieces[0] ? { ...finding, ...span } : { ...finding, ...span, continues: true });
  }
}

/** A text without its decoration. */
export const undress = (text: string): string => (mayBeDressed(text) ? new Undresser().push(text, true) : text);
