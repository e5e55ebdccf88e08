import type { Span } from "../../base/text.ts";
import type { Replacer } from "../decoration/replacer.ts";
import type { Finding } from "../types.ts";
import { createUnmasker } from "./unmasker.ts";

/** How far around a masked character names and labels are looked for again. */
const PROSE_WINDOW_CHARS = 80;
/** How far around it the rules read again, and then on to the ends of those lines. */
const RULE_WINDOW_CHARS = 160;
/** A key's armour, or one of its lines. One masked character can hide all the others, so the whole text is read again. */
const PART_OF_KEY = /-----|(?<![\w+/])[\w+/]{40}/;

type Find = (text: string) => Finding[];

export const shifted = <T extends Span>(span: T, by: number): T =>
  by === 0 ? span : { ...span, start: span.start + by, end: span.end + by };

/** Moves a finding from the unmasked text to the original. */
export const inOriginal = (finding: Finding, unmasker: Replacer): Finding => ({
  ...finding,
  ...unmasker.map.span(finding),
  cues: [...(finding.cues ?? []), "encoding: escapes or look-alikes"],
});

function addWindow(windows: Span[], start: number, end: number): void {
  const previous = windows.at(-1);
  if (previous && start <= previous.end) previous.end = end;
  else windows.push({ start: Math.max(0, start), end });
}

/** The windows widened to whole lines, so that they cut no value in two. */
function wholeLines(text: string, windows: readonly Span[]): Span[] {
  const lines: Span[] = [];
  for (const { start, end } of windows) {
    const covered = lines.at(-1)?.end ?? 0;
    if (end <= covered) continue;
    const first = start <= covered ? covered : text.lastIndexOf("\n", start) + 1;
    addWindow(lines, first, text.indexOf("\n", end) + 1 || Math.max(end, text.length));
  }
  return lines;
}

/** What is found once the text is unmasked. The plain text must be read too: unmasking can join what was apart. */
export function findUnmasked(text: string, byRules: Find, inProse: Find): Finding[] {
  const nearMasks: Span[] = [];
  const nearWords: Span[] = [];
  const unmasker = createUnmasker((offset, inWord) => {
    addWindow(nearMasks, offset - RULE_WINDOW_CHARS, offset + RULE_WINDOW_CHARS);
    if (inWord) addWindow(nearWords, offset - PROSE_WINDOW_CHARS, offset + PROSE_WINDOW_CHARS);
  });
  const unmasked = unmasker.push(text, true);
  if (!unmasker.changed) return [];
  const lines = wholeLines(unmasked, nearMasks);
  const isNearKey = lines.some(({ start, end }) => PART_OF_KEY.test(unmasked.slice(start, end)));
  const forRules = isNearKey ? [{ start: 0, end: unmasked.length }] : lines;
  const found = forRules.flatMap(({ start, end }) =>
    byRules(unmasked.slice(start, end)).map((finding) => inOriginal(shifted(finding, start), unmasker)),
  );
  for (const window of nearWords) {
    const excerpt = unmasked.slice(window.start, window.end);
    for (const finding of inProse(excerpt)) {
      const original = inOriginal(shifted(finding, window.start), unmasker);
      if (text.slice(original.start, original.end) !== excerpt.slice(finding.start, finding.end)) found.push(original);
    }
  }
  return found;
}
