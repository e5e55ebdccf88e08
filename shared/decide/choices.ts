import type { Finding } from "../detect/types.ts";
import type { Segment } from "../read/types.ts";
import type { Call, Passage } from "./call.ts";

const CHOICE_FIELDS: ReadonlySet<string | undefined> = new Set(["enum", "const"]);

const isOpenChoice = ({ field, findings }: Segment): boolean => CHOICE_FIELDS.has(field) && findings.length === 0;

const spelling = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** A session keeps its tools as they were first sent. Without one, only the opening is the same on every turn. */
function foundIn({ passages: all, inSession }: Call, passage: Passage): Map<string, Finding> {
  // Lines of a batch may be decided together, and each ends with its envelope.
  const passages = all.slice(
    all.slice(0, all.indexOf(passage)).findLastIndex(({ origin }) => origin === "envelope") + 1,
  );
  const found = new Map<string, Finding>();
  const end = passages.findIndex(({ origin }) => origin === "envelope" || (origin === "assistant" && !inSession));
  for (const { text, findings } of passages.slice(0, end).flatMap(({ segments }) => segments ?? [])) {
    for (const finding of findings) found.set(spelling(text.slice(finding.start, finding.end)), finding);
  }
  return found;
}

/**
 * A lone word in a schema's `enum` gives a detector little to go on. If a message has that word as someone's name,
 * it is hidden in the schema too, so that the two still match.
 */
export function withNamedChoices(segments: Segment[], call: Call, passage: Passage): Segment[] {
  if (!segments.some(isOpenChoice)) return segments;
  const found = foundIn(call, passage);
  return segments.map((segment) => {
    const finding = isOpenChoice(segment) ? found.get(spelling(segment.text)) : undefined;
    if (!finding) return segment;
    const { type, rule, confidence } = finding;
    const whole = { start: 0, end: segment.text.length, type, rule, confidence, public: finding.public };
    return { ...segment, findings: [whole] };
  });
}
