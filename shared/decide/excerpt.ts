import { maskOf } from "../placeholders/placeholder.ts";
import { applyEdits, type Edit } from "../text/edits.ts";

const CONTEXT_CHARS = 160;

/** The text around the span at `focus`, with every span masked by its type. For reviewers and the judge. */
export function maskedExcerpt(
  text: string,
  spans: readonly (Omit<Edit, "text"> & { type: string })[],
  focus: number,
): string {
  const edits = spans.map(({ start, end, type }) => ({ start, end, text: maskOf(type) }));
  const before = edits.filter((edit) => edit.end <= focus);
  const centre = applyEdits(text.slice(0, focus), before).length;
  const masked = applyEdits(text, edits);
  const [start, end] = [Math.max(0, centre - CONTEXT_CHARS), centre + CONTEXT_CHARS];
  return `${start > 0 ? "…" : ""}${masked.slice(start, end)}${end < masked.length ? "…" : ""}`;
}
