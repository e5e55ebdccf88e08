import { byStart, type Edit, type Span } from "../base/text.ts";
import type { Codec } from "./codecs.ts";
import type { SegmentEdit } from "./types.ts";

/** An encoded stretch of a source that decodes to a source with regions of its own. */
interface Nested extends Span {
  codec: Codec;
  decoded: string;
  inner: Regions;
}

/**
 * The parts of a source, in the order in which they were read. An `Edit` is a change that reading alone decided, like a
 * withheld image or a dropped field. A segment, of which a table has many, takes four items and no object: its index,
 * start, end and codec. So `{"to":"Ann"}` is `[0, 1, 5, jsonString, 1, 6, 11, jsonString]`.
 */
export type Regions = (Nested | Edit | number | Codec)[];

type Texts = readonly { text: string }[];

/** `inner` is the index of a segment, or the regions of `decoded`. */
type Visit = (start: number, end: number, codec: Codec, decoded: string, inner: number | Regions) => void;

export function eachRegion(regions: Regions, segments: Texts, visit: Visit, onEdit?: (edit: Edit) => void): void {
  for (let at = 0; at < regions.length; at++) {
    const region = regions[at] as Nested | Edit | number;
    if (typeof region === "number") {
      visit(regions[++at] as number, regions[++at] as number, regions[++at] as Codec, segments[region].text, region);
    } else if ("text" in region) onEdit?.(region);
    else visit(region.start, region.end, region.codec, region.decoded, region.inner);
  }
}

/** Carries the edits of segments outwards through each layer of encoding, to edits of the source. It uses `edits` up. */
export function liftEdits(source: string, regions: Regions, segments: Texts, edits: SegmentEdit[]): Edit[] {
  // Segments are met in the order of their indexes, so the next edit is always the last.
  edits.sort((a, b) => a[0] - b[0]).reverse();
  const take = (segment: number): Edit[] | undefined => {
    let taken: Edit[] | undefined;
    while (edits.length > 0 && edits[edits.length - 1][0] === segment) {
      const [, start, end, text] = edits.pop() as SegmentEdit;
      taken ??= [];
      taken.push({ start, end, text });
    }
    return taken;
  };
  const lift = (outer: string, parts: Regions): Edit[] => {
    const lifted: Edit[] = [];
    const visit: Visit = (start, end, codec, decoded, inner) => {
      const inside = typeof inner === "number" ? take(inner) : lift(decoded, inner);
      if (!inside?.length) return;
      for (const edit of codec(inside, decoded, outer.slice(start, end))) {
        edit.start += start;
        edit.end += start;
        lifted.push(edit);
      }
    };
    eachRegion(parts, segments, visit, (edit) => lifted.push({ ...edit }));
    return lifted.sort(byStart);
  };
  return lift(source, regions);
}
