import type { SlotEdit } from "../decide/call.ts";
import type { Span } from "../detect/types.ts";
import { byStart, type Edit } from "../text/edits.ts";
import type { Codec } from "./codecs.ts";

/** An encoded stretch of a source. What it decodes to is one slot, or a source with regions of its own. */
export interface Encoded extends Span {
  codec: Codec;
  decoded: string;
  inner: number | Region[];
}

/** An `Edit` is a change that reading alone decided, like a withheld image or a dropped field. */
export type Region = Encoded | Edit;

export function groupBySlot(edits: readonly SlotEdit[]): Map<number, Edit[]> {
  const bySlot = new Map<number, Edit[]>();
  for (const [slot, start, end, text] of edits) {
    const group = bySlot.get(slot) ?? [];
    group.push({ start, end, text });
    bySlot.set(slot, group);
  }
  return bySlot;
}

/** Carries the edits of slots outwards through each layer of encoding, to edits of the source. */
export function liftEdits(source: string, regions: readonly Region[], bySlot: ReadonlyMap<number, Edit[]>): Edit[] {
  const lifted: Edit[] = [];
  for (const region of regions) {
    if ("text" in region) {
      lifted.push(region);
      continue;
    }
    const { start, end, codec, decoded, inner } = region;
    const edits = typeof inner === "number" ? bySlot.get(inner) : liftEdits(decoded, inner, bySlot);
    if (!edits?.length) continue;
    for (const edit of codec(edits, decoded, source.slice(start, end))) {
      lifted.push({ start: start + edit.start, end: start + edit.end, text: edit.text });
    }
  }
  return lifted.sort(byStart);
}
