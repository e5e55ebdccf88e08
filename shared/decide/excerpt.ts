import type { Span } from "../base/text.ts";
import { applyEdits } from "../base/text.ts";
import { maskOf } from "./placeholders/placeholder.ts";

/** A value and the text on either side of it, in which every other value is masked. */
export interface Excerpt {
  before: string;
  type: string;
  /** Never shown to a reviewer or the judge. It only returns in a sample, once it is marked as a false alarm. */
  value: string;
  after: string;
}

type Typed = Span & { type: string };

const CONTEXT_CHARS = 160;

/** `spans` are in order, and do not overlap each other. */
export function excerptOf(text: string, spans: readonly Typed[], focus: Typed): Excerpt {
  const masked = (from: number, to: number): string => {
    const inside = spans.filter(({ start, end }) => end > from && start < to);
    const edits = inside.map(({ start, end, type }) => ({
      start: Math.max(start, from),
      end: Math.min(end, to),
      text: maskOf(type),
    }));
    return applyEdits(text.slice(from, to), edits, from).toWellFormed();
  };
  const [from, to] = [Math.max(0, focus.start - CONTEXT_CHARS), focus.end + CONTEXT_CHARS];
  return {
    before: (from > 0 ? "…" : "") + masked(from, focus.start),
    type: focus.type,
    value: text.slice(focus.start, focus.end),
    after: masked(focus.end, to) + (to < text.length ? "…" : ""),
  };
}

/** For a reviewer, with the mask that it is about pointed out. */
export const shown = ({ before, type, after }: Excerpt): string => `${before}▸${maskOf(type)}◂${after}`;
