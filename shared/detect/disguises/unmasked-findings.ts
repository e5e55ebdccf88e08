import type { Span } from "../../base/text.ts";
import type { Replacer } from "../decoration/replacer.ts";
import type { Finding } from "../types.ts";
import { createUnmasker } from "./unmasker.ts";

/** How far around a masked character names and labels are looked for again. */
const PROSE_WINDOW_CHARS = 80;

type Find = (text: string) => Finding[];

export const shifted = <T extends Span>(span: T, by: number): T =>
  by === 0 ? span : { ...span, start: span.start + by, end: span.end + by };

/** Moves a finding from the unmasked text to the original. */
export const inOriginal = (finding: Finding, unmasker: Replacer): Finding => ({
  ...finding,
  ...unmasker.map.span(finding),
  cues: [...(finding.cues ?? []), "encoding: escapes or look-alikes"],
});

function addWindow(windows: Span[], offset: number): void {
  const previous = windows.at(-1);
  if (previous && offset - PROSE_WINDOW_CHARS <= previous.end) previous.end = offset + PROSE_WINDOW_CHARS;
  else windows.push({ start: Math.max(0, offset - PROSE_WINDOW_CHARS), end: offset + PROSE_WINDOW_CHARS });
}

/** What is found once the text is unmasked. The plain text must be read too: unmasking can join what was apart. */
export function findUnmasked(text: string, byRules: Find, inProse: Find): Finding[] {
  const windows: Span[] = [];
  const unmasker = createUnmasker((offset) => addWindow(windows, offset));
  const unmasked = unmasker.push(text, true);
  if (!unmasker.changed) return [];
  const found = byRules(unmasked).map((finding) => inOriginal(finding, unmasker));
  for (const window of windows) {
    const excerpt = unmasked.slice(window.start, window.end);
    for (const finding of inProse(excerpt)) {
      const original = inOriginal(shifted(finding, window.start), unmasker);
      if (text.slice(original.start, original.end) !== excerpt.slice(finding.start, finding.end)) found.push(original);
    }
  }
  return found;
}
