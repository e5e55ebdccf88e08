import { liftIntoString } from "../base/json/edit.ts";
import { MAX_FINDINGS_PER_CALL } from "../base/limits.ts";
import { Refusal } from "../base/refusal.ts";
import { byStart, type Span } from "../base/text.ts";
import { CleanTexts } from "../detect/clean-texts.ts";
import { subtractSpans } from "../detect/known/merge.ts";
import type { Detector, Earlier, Finding, Place } from "../detect/types.ts";
import type { Declared } from "../policy/tools/payload-rules.ts";
import { withValuesAtCuts } from "./cuts.ts";
import type { DeclaredSpan, FieldScope } from "./field-rules.ts";
import type { Segment } from "./types.ts";

/** A string that has been read and not yet scanned. */
export interface ReadSegment {
  text: string;
  place: Place;
  /** An `escaped` one is what stands between a JSON string's quotes. */
  form: "string" | "number" | "key" | "escaped";
  scope?: FieldScope;
  /** The values in it that have rules by their key or heading, in order. */
  fields?: readonly DeclaredSpan[];
  /** Of a key, which stands for all of its repeats. */
  scanned?: Segment;
}

/** Whether it is neither a key nor under one. */
export const isProse = (segment: Segment | ReadSegment): boolean =>
  "place" in segment
    ? segment.form !== "key" && segment.place.field === undefined
    : !segment.isKey && segment.field === undefined;

export const withEarlier = (segments: ReadSegment[], earlier: Earlier | undefined): ReadSegment[] =>
  earlier
    ? segments.map((read) => {
        if (isProse(read)) return { ...read, place: { ...read.place, ...earlier } };
        const { queries } = earlier;
        return queries && read.form !== "key" ? { ...read, place: { ...read.place, queries } } : read;
      })
    : segments;

/** Shared by most segments. No list of findings is ever changed. */
export const NO_FINDINGS: Finding[] = [];

/** One number in ten passes a card's checksum, so ids, counts and times need more than that to be personal. */
const NOT_PERSONAL =
  /(?:^|[_ -])(?:id|ids|seed|nonce|time|timestamp|ts|at|ms|ns|size|count|bytes|min|max|minimum|maximum|offset|hash|version)$/i;

function detectInEscaped(text: string, place: Place, detector: Detector): Finding[] {
  const raw = `"${text}"`;
  const findings = detector.scan(JSON.parse(raw), place);
  const spans = liftIntoString(
    raw,
    findings.map(({ start, end }) => ({ start, end, text: "" })),
  );
  return findings.map((finding, index) => ({ ...finding, start: spans[index].start - 1, end: spans[index].end - 1 }));
}

function detect({ text, place, form }: ReadSegment, detector: Detector): Finding[] {
  if (form === "escaped") return detectInEscaped(text, place, detector);
  const findings = detector.scan(text, place);
  if (place.cuts) return withValuesAtCuts(text, findings, place.cuts, detector);
  if (form !== "number" || findings.length === 0) return findings;
  const words = (place.field ?? "").replace(/[a-z](?=[A-Z])/g, "$& ");
  return NOT_PERSONAL.test(words) ? findings.filter((finding) => finding.cues?.length) : findings;
}

const cleanKeys = new CleanTexts();

function detectInKey({ text, place }: ReadSegment, detector: Detector): Finding[] {
  if (cleanKeys.has(detector, text)) return NO_FINDINGS;
  const findings = detector.scan(text, place);
  // A definition is scanned more leniently, so what passes there may not pass elsewhere.
  if (findings.length === 0 && !place.definition) cleanKeys.add(detector, text);
  return findings;
}

/** What a declared value counts as, given the findings in it. */
function asDeclared({ start, end }: Span, declared: Declared, findings: Finding[], detector: Detector): Finding[] {
  if (findings.some((finding) => finding.rule === "credential")) {
    return declared.action === "allow" ? findings : [{ start, end, type: "secret", rule: "credential", confidence: 1 }];
  }
  if (declared.action === "allow" && !declared.type) return findings;
  const whole = findings.find((finding) => finding.start === start && finding.end === end);
  const field = { start, end, type: declared.type ?? whole?.type ?? "field", rule: "declared", confidence: 1 };
  const [first] = detector.contenders?.([field, ...findings]) ?? [field];
  return [first === field ? field : { ...field, type: first.type }];
}

/** The text stays whole, so that its other columns keep their headings and each row its subject. */
function withFields(text: string, fields: readonly DeclaredSpan[], findings: Finding[], detector: Detector): Finding[] {
  let next = 0;
  const declared = fields.map((field): Finding => {
    while (findings[next]?.end <= field.start) next++;
    let last = next;
    while (findings[last]?.start < field.end) last++;
    const [finding] = asDeclared(field, field.declared, findings.slice(next, last), detector);
    return { ...finding, declared: field.declared.action };
  });
  return declared.concat(subtractSpans(text, findings, fields)).sort(byStart);
}

function findingsIn(read: ReadSegment, detector: Detector): Finding[] {
  if (read.form === "key") return detectInKey(read, detector);
  const { text, scope, fields } = read;
  const findings = detect(read, detector);
  if (fields) return withFields(text, fields, findings, detector);
  const declared = scope?.declared;
  return declared ? asDeclared({ start: 0, end: text.length }, declared, findings, detector) : findings;
}

/** A passage with more has its equal findings shared. */
export const MANY_SEGMENTS = 200;
const MAX_SHARED_LISTS = 2000;
const MAX_SHARED_LIST_LENGTH = 4;

/** The findings of each segment. In a table, all the emails of one length have equal findings, and share one list. */
export function findInSegments(
  segments: readonly ReadSegment[],
  detector: Detector,
  maxFindings = MAX_FINDINGS_PER_CALL,
): Finding[][] {
  const lists = segments.length > MANY_SEGMENTS ? new Map<string, Finding[]>() : undefined;
  let count = 0;
  return segments.map((read) => {
    const findings = findingsIn(read, detector);
    if (findings.length === 0) return NO_FINDINGS;
    count += findings.length;
    if (count > maxFindings) {
      throw new Refusal("too_large", `The call holds more than ${maxFindings} findings. Send it in parts.`);
    }
    if (!lists || findings.length > MAX_SHARED_LIST_LENGTH) return findings.slice();
    const key = JSON.stringify(findings);
    const list = lists.get(key) ?? findings.slice();
    if (lists.size < MAX_SHARED_LISTS) lists.set(key, list);
    return list;
  });
}

export function withFindings(segments: readonly ReadSegment[], found: readonly Finding[][]): Segment[] {
  return segments.map((read, index): Segment => {
    const { text, place, form, scope } = read;
    const findings = found[index];
    if (form === "key") {
      read.scanned ??= { text, findings, isKey: true };
      return read.scanned;
    }
    const { field } = place;
    if (!scope) return { text, findings, field };
    const [declared, clearances] = [scope.declared?.action, scope.clearances];
    const capped = scope.maxLength === undefined ? undefined : true;
    return declared || clearances || capped
      ? { text, findings, field, declared, clearances, capped }
      : { text, findings, field };
  });
}
