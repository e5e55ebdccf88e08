import type { Span } from "../base/text.ts";
import { byStart, type Edit } from "../base/text.ts";
import type { Codec } from "./codecs.ts";
import type { SegmentEdit } from "./types.ts";

/** An encoded stretch of a source. What it decodes to is one segment, or a source with regions of its own. */
export interface Encoded extends Span {
  codec: Codec;
  decoded: string;
  inner: number | Region[];
}

/** An `Edit` is a change that reading alone decided, like a withheld image or a dropped field. */
export type Region = Encoded | Edit;

export function groupBySegment(edits: readonly SegmentEdit[]): Map<number, Edit[]> {
  const bySegment = new Map<number, Edit[]>();
  for (const [segment, start, end, text] of edits) {
    const group = bySegment.get(segment) ?? [];
    group.push({ start, end, text });
    bySegment.set(segment, group);
  }
  return bySegment;
}

/** Carries the edits of segments outwards through each layer of encoding, to edits of the source. */
export function liftEdits(source: string, regions: readonly Region[], bySegment: ReadonlyMap<number, Edit[]>): Edit[] {
  const lifted: Edit[] = [];
  for (const region of regions) {
    if ("text" in region) {
      lifted.push(region);
      continue;
    }
    const { start, end, codec, decoded, inner } = region;
    const edits = typeof inner === "number" ? bySegment.get(inner) : liftEdits(decoded, inner, bySegment);
    if (!edits?.length) continue;
    for (const edit of codec(edits, decoded, source.slice(start, end))) {
      lifted.push({ start: start + edit.start, end: start + edit.end, text: edit.text });
    }
  }
  return lifted.sort(byStart);
}
