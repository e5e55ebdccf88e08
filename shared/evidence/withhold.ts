import type { Rewrite, Slot, SlotEdit } from "../decide/call.ts";
import { applyEdits, byStart } from "../text/edits.ts";
import type { Quotation } from "./phrase-index.ts";

/** Quotations in order and apart, each widened over any finding that it cuts, which would else be left half hidden. */
export function tidyQuotations(slots: readonly Slot[], quotations: readonly Quotation[]): Quotation[] {
  const tidy: Quotation[] = [];
  let next = 0;
  for (const quotation of quotations.toSorted((a, b) => a.slot - b.slot || byStart(a, b))) {
    const last = tidy.at(-1);
    const { findings } = slots[quotation.slot];
    const widened = { ...quotation };
    if (last?.slot !== quotation.slot) next = 0;
    for (; findings[next]?.start < widened.end; next++) {
      if (findings[next].end <= widened.start) continue;
      widened.start = Math.min(widened.start, findings[next].start);
      widened.end = Math.max(widened.end, findings[next].end);
    }
    if (last?.slot === widened.slot && widened.start <= last.end) last.end = Math.max(last.end, widened.end);
    else tidy.push(widened);
  }
  return tidy;
}

/** The slots with tidy quotations overwritten. Findings inside them go, and the others keep their offsets. */
export function withoutQuotations(
  slots: readonly Slot[],
  quotations: readonly Quotation[],
  fill: (quotation: Quotation) => string,
): Slot[] {
  let next = 0;
  return slots.map((slot, index) => {
    const first = next;
    while (quotations[next]?.slot === index) next++;
    if (next === first) return slot;
    const edits = quotations.slice(first, next).map((quotation) => ({ ...quotation, text: fill(quotation) }));
    let at = 0;
    const findings = slot.findings.filter(({ start, end }) => {
      while (edits[at]?.end <= start) at++;
      return !(edits[at]?.start < end);
    });
    return { ...slot, text: applyEdits(slot.text, edits), findings };
  });
}

/** Adds edits to a passage's rewrite. Where two overlap, the stretch of both gives way to both their texts. */
export function withEdits(rewrite: Rewrite, added: readonly SlotEdit[]): Rewrite {
  const [rules, edits]: [string, SlotEdit[]] = rewrite === "" ? ["", []] : JSON.parse(rewrite);
  const merged: SlotEdit[] = [];
  for (const [slot, start, end, text] of [...edits, ...added].sort((a, b) => a[0] - b[0] || a[1] - b[1])) {
    const last = merged.at(-1);
    if (last?.[0] === slot && start < last[2])
      merged[merged.length - 1] = [slot, last[1], Math.max(last[2], end), last[3] + text];
    else merged.push([slot, start, end, text]);
  }
  return JSON.stringify([rules, merged]);
}
