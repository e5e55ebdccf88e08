import type { TenantKeys } from "../base/crypto.ts";
import { MAX_VALUES_PER_SESSION } from "../base/limits.ts";
import { Refusal } from "../base/refusal.ts";
import type { Span } from "../base/text.ts";
import { byStart, detach } from "../base/text.ts";
import { mergeFindings, subtractSpans } from "../detect/known/merge.ts";
import type { Finding } from "../detect/types.ts";
import type { EffectivePolicy } from "../policy/effective.ts";
import type { Origin, Segment } from "../read/types.ts";
import { findMarkers, type Marker } from "./placeholders/markers.ts";
import { mayHoldPlaceholder, placeholderOf } from "./placeholders/placeholder.ts";
import type { Entry, SessionState } from "./state.ts";

/** A value at one place of a passage, spelled out or behind a marker. */
export interface Occurrence extends Span {
  segment: number;
  /** Missing for a marker that stands for nothing that the session knows. */
  entry?: Entry;
  marker?: Marker;
  /** One of the tenant's own credentials, echoed by a tool. */
  credential?: true;
}

export interface Surroundings {
  state: SessionState;
  keys: TenantKeys;
  policy: EffectivePolicy;
  labels: ReadonlySet<string>;
  scope: string;
  origin: Origin;
}

/** Most segments hold nothing, and there are thousands. */
const NONE: readonly never[] = [];

function learn(finding: Finding, text: string, { state, keys, policy, scope, origin }: Surroundings): Entry {
  const found = text.slice(finding.start, finding.end);
  const known = state.entryFor(found);
  if (known) return known;
  if (state.valueCount >= MAX_VALUES_PER_SESSION) {
    throw new Refusal(
      "too_large",
      `A session holds at most ${MAX_VALUES_PER_SESSION} distinct values. Start a new one.`,
    );
  }
  const { type, rule } = finding;
  const value = detach(found);
  let placeholder = placeholderOf(keys, scope, type, value, 0);
  for (let attempt = 1; state.entryBehind(placeholder); attempt++) {
    placeholder = placeholderOf(keys, scope, type, value, attempt);
  }
  const entry: Entry = { value, type, rule, placeholder, origin };
  if (policy.kind === "agent") entry.source = policy.recipient;
  state.apply(["value", entry]);
  return entry;
}

function markersIn(text: string, { state, policy, labels }: Surroundings): readonly Marker[] {
  if (policy.kind !== "tool" && !mayHoldPlaceholder(text)) return NONE;
  return findMarkers(text, labels).markers.filter((marker) => marker.certain || state.entryBehind(marker.canonical));
}

function knownIn(text: string, { state: { known }, policy, origin }: Surroundings): readonly Finding[] {
  const wasRestored = policy.kind === "model" && origin === "assistant";
  return mergeFindings(text, known.find(text), wasRestored ? known.findShortNumbers(text) : NONE);
}

/** Learns what was detected anywhere in the passage, then finds every known value and marker in it. */
export function findOccurrences(segments: readonly Segment[], around: Surroundings): Occurrence[] {
  const { state, policy } = around;
  const isEcho = (finding: Finding): boolean => policy.kind === "agent" && finding.rule === "credential";
  // What a text for display already spells out, its caller has: only a secret is still taken out.
  const counts = (finding: Finding): boolean =>
    !finding.public && (policy.kind !== "display" || finding.type === "secret");
  const read = segments.map(({ text, findings }) => {
    const markers = markersIn(text, around);
    // Only a placeholder's few characters are exempt from scanning: any text can be dressed up as a redaction.
    const holes = markers === NONE ? NONE : markers.filter((marker) => marker.kind !== "redaction");
    const detected = findings.length === 0 ? NONE : subtractSpans(text, findings, holes).filter(counts);
    for (const finding of detected) if (!isEcho(finding)) learn(finding, text, around);
    return { text, markers, holes, detected };
  });

  const occurrences: Occurrence[] = [];
  read.forEach(({ text, markers, holes, detected }, segment) => {
    const known = policy.kind === "display" ? NONE : subtractSpans(text, knownIn(text, around), holes);
    for (const finding of mergeFindings(text, detected, known)) {
      const { start, end } = finding;
      occurrences.push(
        isEcho(finding)
          ? { segment, start, end, credential: true }
          : { segment, start, end, entry: learn(finding, text, around) },
      );
    }
    for (const marker of policy.kind === "tool" ? markers : holes) {
      occurrences.push({
        segment,
        start: marker.start,
        end: marker.end,
        marker,
        entry: state.entryBehind(marker.canonical),
      });
    }
  });
  return occurrences.sort((a, b) => a.segment - b.segment || byStart(a, b));
}
