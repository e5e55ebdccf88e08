import type { Passage } from "../../../shared/decide/call.ts";
import type { Segment } from "../../../shared/read/types.ts";

const KEY = 1;
const NO_FIELD = 0;

/** Nearly every segment is a text and a field's name with nothing found in it, and goes as just those two. */
type Packed = (Segment | string | typeof KEY | typeof NO_FIELD)[];

export type PackedPassage = Omit<Passage, "segments"> & { segments?: Packed };

const isPlain = ({ findings, declared, clearances, capped }: Segment): boolean =>
  findings.length === 0 && !declared && !clearances && !capped;

export function pack(passage: Passage): PackedPassage {
  if (!passage.segments) return passage;
  const segments: Packed = [];
  for (const segment of passage.segments) {
    if (isPlain(segment)) segments.push(segment.text, segment.isKey ? KEY : (segment.field ?? NO_FIELD));
    else segments.push(segment);
  }
  return { ...passage, segments };
}

const NOTHING_FOUND: Segment["findings"] = [];

export function unpack(passage: PackedPassage): Passage {
  const packed = passage.segments;
  if (!packed) return passage as Passage;
  const segments: Segment[] = [];
  for (let at = 0; at < packed.length; at++) {
    const text = packed[at];
    if (typeof text !== "string") {
      segments.push(text as Segment);
      continue;
    }
    const place = packed[++at];
    const field = typeof place === "string" ? place : undefined;
    segments.push(
      place === KEY ? { text, findings: NOTHING_FOUND, isKey: true } : { text, findings: NOTHING_FOUND, field },
    );
  }
  return { ...passage, segments };
}
