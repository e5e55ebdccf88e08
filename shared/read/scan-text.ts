import type { Edit } from "../base/text.ts";
import { KnownValues } from "../detect/known/known-values.ts";
import { mergeFindings } from "../detect/known/merge.ts";
import type { Detector, Finding } from "../detect/types.ts";
import { plain } from "./codecs.ts";
import { Reader } from "./reader.ts";
import type { Region } from "./regions.ts";
import { scanSegment } from "./segments.ts";

function withKnownValues(segments: { text: string; findings: Finding[] }[]): (readonly Finding[])[] {
  const known = new KnownValues();
  for (const { text, findings } of segments) {
    for (const { start, end, type, rule, public: isPublic } of findings) {
      if (!isPublic) known.add(text.slice(start, end), type, rule);
    }
  }
  return segments.map(({ text, findings }) => mergeFindings(text, findings, known.find(text)));
}

/** Moves findings out through the layers of encoding. Where a layer has no offsets, as in base64, all of it counts. */
function locate(source: string, regions: readonly Region[], found: readonly (readonly Finding[])[]): Finding[] {
  return regions.flatMap((region) => {
    if ("text" in region) return [];
    const { start, end, codec, decoded, inner } = region;
    const findings = typeof inner === "number" ? found[inner] : locate(decoded, inner, found);
    if (findings.length === 0) return [];
    const edits = findings.map((finding): Edit => ({ start: finding.start, end: finding.end, text: "" }));
    const lifted = codec(edits, decoded, source.slice(start, end));
    return lifted.map((edit, index) => ({ ...findings[index], start: start + edit.start, end: start + edit.end }));
  });
}

/** Finds what the gateway would in a text: JSON is read field by field, and a value found once is found everywhere. */
export function scanText(detector: Detector, text: string): Finding[] {
  const reader = new Reader({ media: "allow" });
  reader.encoded({ start: 0, end: text.length }, plain, text);
  const found = withKnownValues(reader.segments.map((segment) => scanSegment(segment, detector)));
  return locate(text, reader.regions, found);
}
