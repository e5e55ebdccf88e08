import type { Span } from "../../base/text.ts";
import type { Finding } from "../types.ts";
import { Unmasker } from "./unmasker.ts";

/** How far around a masked character names and labels are looked for again. */
const PROSE_WINDOW_CHARS = 80;

type Find = (text: string) => Finding[];

export const shifted = <T extends Span>(span: T, by: number): T =>
  by === 0 ? span : { ...span, start: span.start + by, end: span.end + by };

/** Moves a finding from the unmasked text to the original. */
export const inOriginal = (finding: Finding, unmasker: Unmasker): Finding => ({
  ...finding,
  ...unmasker.original(finding),
  cues: [...(finding.cues ?? []), "encoding: escapes or look-alikes"],
});

function windowsAround(offsets: number[]): Span[] {
  const windows: Span[] = [];
  for (const offset of offsets) {
    const previous = windows.at(-1);
    if (previous && offset - PROSE_WINDOW_CHARS <= previous.end) previous.end = offset + PROSE_WINDOW_CHARS;
    else windows.push({ start: Math.max(0, offset - PROSE_WINDOW_CHARS), end: offset + PROSE_WINDOW_CHARS });
  }
  return windows;
}

/** What is found once the text is unmasked. The plain text must be read too: unmasking can join what was apart. */
export function findUnmasked(text: string, byRules: Find, inProse: Find): Finding[] {
  const unmasker = new Unmasker();
  const inWords: number[] = [];
  const unmasked = unmasker.push(text, true, inWords);
  if (!unmasker.changed) return [];
  const found = byRules(unmasked).map((finding) => inOriginal(finding, unmasker));
  for (const window of windowsAround(inWords)) {
    const excerpt = unmasked.slice(window.start, window.end);
    for (const finding of inProse(excerpt)) {
      const original = inOriginal(shifted(finding, window.start), unmasker);
      if (text.slice(original.start, original.end) !== excerpt.slice(finding.start, finding.end)) found.push(original);
    }
  }
  return found;
}
