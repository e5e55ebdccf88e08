import type { TenantKeys } from "../crypto/keyring.ts";
import type { Finding, Span } from "../detect/types.ts";
import { mergeFindings, subtractSpans } from "../known/merge.ts";
import { MAX_VALUES_PER_SESSION } from "../limits.ts";
import { findMarkers, type Marker } from "../placeholders/markers.ts";
import { mayHoldPlaceholder, placeholderOf } from "../placeholders/placeholder.ts";
import { Refusal } from "../refusal.ts";
import { byStart, detach } from "../text/edits.ts";
import type { Origin, Slot } from "./call.ts";
import type { Entry, SessionState } from "./state.ts";
import type { Terms } from "./terms.ts";

/** A value at one place of a passage, spelled out or behind a marker. */
export interface Occurrence extends Span {
  slot: number;
  /** Missing for a marker that stands for nothing that the session knows. */
  entry?: Entry;
  marker?: Marker;
  /** One of the tenant's own credentials, echoed by a tool. */
  credential?: true;
}

export interface Surroundings {
  state: SessionState;
  keys: TenantKeys;
  terms: Terms;
  labels: ReadonlySet<string>;
  scope: string;
  origin: Origin;
}

/** Most slots hold nothing, and there are thousands. */
const NONE: readonly never[] = [];

function learn(finding: Finding, text: string, { state, keys, terms, scope, origin }: Surroundings): Entry {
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
  if (terms.kind === "agent") entry.source = terms.recipient;
  state.apply(["value", entry]);
  return entry;
}

function markersIn(text: string, { state, terms, labels }: Surroundings): readonly Marker[] {
  if (terms.kind !== "tool" && !mayHoldPlaceholder(text)) return NONE;
  return findMarkers(text, labels).markers.filter((marker) => marker.certain || state.entryBehind(marker.canonical));
}

function knownIn(text: string, { state: { known }, terms, origin }: Surroundings): readonly Finding[] {
  const wasRestored = terms.kind === "model" && origin === "assistant";
  return mergeFindings(text, known.find(text), wasRestored ? known.findShortNumbers(text) : NONE);
}

/** Learns what was detected anywhere in the passage, then finds every known value and marker in it. */
export function findOccurrences(slots: readonly Slot[], around: Surroundings): Occurrence[] {
  const { state, terms } = around;
  const isEcho = (finding: Finding): boolean => terms.kind === "agent" && finding.rule === "credential";
  // What a text for display already spells out, its caller has: only a secret is still taken out.
  const counts = (finding: Finding): boolean =>
    !finding.public && (terms.kind !== "display" || finding.type === "secret");
  const read = slots.map(({ text, findings }) => {
    const markers = markersIn(text, around);
    // Only a placeholder's few characters are exempt from scanning: any text can be dressed up as a redaction.
    const holes = markers === NONE ? NONE : markers.filter((marker) => marker.kind !== "redaction");
    const detected = findings.length === 0 ? NONE : subtractSpans(text, findings, holes).filter(counts);
    for (const finding of detected) if (!isEcho(finding)) learn(finding, text, around);
    return { text, markers, holes, detected };
  });

  const occurrences: Occurrence[] = [];
  read.forEach(({ text, markers, holes, detected }, slot) => {
    const known = terms.kind === "display" ? NONE : subtractSpans(text, knownIn(text, around), holes);
    for (const finding of mergeFindings(text, detected, known)) {
      const { start, end } = finding;
      occurrences.push(
        isEcho(finding)
          ? { slot, start, end, credential: true }
          : { slot, start, end, entry: learn(finding, text, around) },
      );
    }
    for (const marker of terms.kind === "tool" ? markers : holes) {
      occurrences.push({
        slot,
        start: marker.start,
        end: marker.end,
        marker,
        entry: state.entryBehind(marker.canonical),
      });
    }
  });
  return occurrences.sort((a, b) => a.slot - b.slot || byStart(a, b));
}
