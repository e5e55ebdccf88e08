import type { Edit } from "../base/text.ts";
import { KnownValues } from "../detect/known/known-values.ts";
import { mergeFindings } from "../detect/known/merge.ts";
import type { Detector, Finding } from "../detect/types.ts";
import type { DocumentText, PlainText } from "../documents/types.ts";
import { readFileText } from "./inline-file.ts";
import { Reader } from "./reader.ts";
import { eachRegion, type Regions } from "./regions.ts";
import { findInSegments, type ReadSegment, withFindings } from "./segments.ts";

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
function locate(
  source: string,
  regions: Regions,
  segments: readonly ReadSegment[],
  found: readonly (readonly Finding[])[],
): Finding[] {
  const located: Finding[] = [];
  eachRegion(regions, segments, (start, end, codec, decoded, inner) => {
    const findings = typeof inner === "number" ? found[inner] : locate(decoded, inner, segments, found);
    if (findings.length === 0) return;
    const edits = findings.map((finding): Edit => ({ start: finding.start, end: finding.end, text: "" }));
    for (const [index, edit] of codec(edits, decoded, source.slice(start, end)).entries()) {
      located.push({ ...findings[index], start: start + edit.start, end: start + edit.end });
    }
  });
  return located;
}

/** Finds what the gateway would in a text: JSON is read field by field, and a value found once is found everywhere. */
export const scanText = (detector: Detector, text: string): Finding[] =>
  scanFile(detector, { kind: "text", text, transcoded: false });

/** The same for the text of a file, in which a document's fields are known. */
export function scanFile(detector: Detector, content: PlainText | DocumentText): Finding[] {
  const { text } = content;
  const reader = new Reader({ media: "ignore" }, Number.POSITIVE_INFINITY);
  readFileText(reader, content, undefined);
  const { segments, regions } = reader;
  // A command scans whole files, which the limits of a call are not meant for.
  const found = withKnownValues(withFindings(segments, findInSegments(segments, detector, Number.POSITIVE_INFINITY)));
  return locate(text, regions, segments, found);
}
