import { applyEdits, byStart } from "../../base/text.ts";
import type { Rewrite, RewriteParts, Segment, SegmentEdit } from "../../read/types.ts";
import type { Quotation } from "./match.ts";

/** Quotations in order and apart, each widened over any finding that it cuts, which would else be left half hidden. */
export function tidyQuotations(segments: readonly Segment[], quotations: readonly Quotation[]): Quotation[] {
  const tidy: Quotation[] = [];
  let next = 0;
  for (const quotation of quotations.toSorted((a, b) => a.segment - b.segment || byStart(a, b))) {
    const last = tidy.at(-1);
    const { findings } = segments[quotation.segment];
    const widened = { ...quotation };
    if (last?.segment !== quotation.segment) next = 0;
    for (; findings[next]?.start < widened.end; next++) {
      if (findings[next].end <= widened.start) continue;
      widened.start = Math.min(widened.start, findings[next].start);
      widened.end = Math.max(widened.end, findings[next].end);
    }
    if (last?.segment === widened.segment && widened.start <= last.end) last.end = Math.max(last.end, widened.end);
    else tidy.push(widened);
  }
  return tidy;
}

/** The segments with tidy quotations overwritten. Findings inside them go, and the others keep their offsets. */
export function withoutQuotations(
  segments: readonly Segment[],
  quotations: readonly Quotation[],
  fill: (quotation: Quotation) => string,
): Segment[] {
  let next = 0;
  return segments.map((segment, index) => {
    const first = next;
    while (quotations[next]?.segment === index) next++;
    if (next === first) return segment;
    const edits = quotations.slice(first, next).map((quotation) => ({ ...quotation, text: fill(quotation) }));
    let at = 0;
    const findings = segment.findings.filter(({ start, end }) => {
      while (edits[at]?.end <= start) at++;
      return !(edits[at]?.start < end);
    });
    return { ...segment, text: applyEdits(segment.text, edits), findings };
  });
}

/** Adds edits to a passage's rewrite. Where two overlap, the stretch of both gives way to both their texts. */
export function withEdits(rewrite: Rewrite, added: readonly SegmentEdit[]): Rewrite {
  const [rules, edits, ...note]: RewriteParts = rewrite === "" ? ["", []] : JSON.parse(rewrite);
  const merged: SegmentEdit[] = [];
  for (const [segment, start, end, text] of [...edits, ...added].sort((a, b) => a[0] - b[0] || a[1] - b[1])) {
    const last = merged.at(-1);
    if (last?.[0] === segment && start < last[2])
      merged[merged.length - 1] = [segment, last[1], Math.max(last[2], end), last[3] + text];
    else merged.push([segment, start, end, text]);
  }
  return JSON.stringify([rules, merged, ...note]);
}

/** A signature carries the reasoning behind what a model wrote, so it is withheld with that. */
export function unsigned(rewrite: Rewrite): Rewrite {
  const [rules, edits, note = null]: RewriteParts = JSON.parse(rewrite);
  return JSON.stringify([rules, edits, note, true] satisfies RewriteParts);
}
