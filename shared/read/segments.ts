import { detach } from "../base/text.ts";
import type { Detector, Finding, Place } from "../detect/types.ts";
import type { FieldScope } from "./field-rules.ts";
import type { Segment } from "./types.ts";

/** A string that has been read and not yet scanned. */
export interface ReadSegment {
  text: string;
  place: Place;
  form: "string" | "number" | "key";
  scope?: FieldScope;
}

/** One number in ten passes a card's checksum, so ids, counts and times need more than that to be personal. */
const NOT_PERSONAL =
  /(?:^|[_ -])(?:id|ids|seed|nonce|time|timestamp|ts|at|ms|ns|size|count|bytes|min|max|minimum|maximum|offset|hash|version)$/i;

function detect({ text, place, form }: ReadSegment, detector: Detector): Finding[] {
  const findings = detector.scan(text, place);
  if (form !== "number" || findings.length === 0) return findings;
  const words = (place.field ?? "").replace(/[a-z](?=[A-Z])/g, "$& ");
  return NOT_PERSONAL.test(words) ? findings.filter((finding) => finding.cues?.length) : findings;
}

const MAX_CLEAN_KEYS = 20_000;
const MAX_CLEAN_KEY_LENGTH = 64;
/** Half of the strings in JSON are keys, and few of them differ. This holds those that a detector found nothing in. */
let cleanKeys = new WeakMap<Detector, Set<string>>();
let cleanKeyCount = 0;

function detectInKey({ text, place }: ReadSegment, detector: Detector): Finding[] {
  if (cleanKeys.get(detector)?.has(text)) return [];
  const findings = detector.scan(text, place);
  // A definition is scanned more leniently, so what passes there may not pass elsewhere.
  if (findings.length > 0 || place.definition || text.length > MAX_CLEAN_KEY_LENGTH) return findings;
  if (++cleanKeyCount % MAX_CLEAN_KEYS === 0) cleanKeys = new WeakMap();
  cleanKeys.set(detector, (cleanKeys.get(detector) ?? new Set<string>()).add(detach(text)));
  return findings;
}

export function scanSegment(read: ReadSegment, detector: Detector): Segment {
  const { text, place, form, scope } = read;
  if (form === "key") return { text, findings: detectInKey(read, detector), isKey: true };
  const segment: Segment = { text, findings: detect(read, detector), field: place.field };
  if (!scope) return segment;

  const { declared, clearances, maxLength } = scope;
  Object.assign(segment, {
    declared: declared?.action,
    clearances,
    capped: maxLength === undefined ? undefined : true,
  });
  const echoesCredential = segment.findings.some((finding) => finding.rule === "credential");
  if (declared && (declared.action !== "allow" || declared.type) && !echoesCredential) {
    const whole = segment.findings.find((finding) => finding.start === 0 && finding.end === text.length);
    const type = declared.type ?? whole?.type ?? "field";
    segment.findings = [{ start: 0, end: text.length, type, rule: "declared", confidence: 1 }];
  } else if (echoesCredential && declared && declared.action !== "allow") {
    segment.findings = [{ start: 0, end: text.length, type: "secret", rule: "credential", confidence: 1 }];
  }
  return segment;
}
