import type { Span } from "../base/text.ts";
import { byStart } from "../base/text.ts";
import { NAME_CUE } from "../detect/context/fields.ts";
import { mergeFindings, subtractSpans } from "../detect/known/merge.ts";
import type { Finding } from "../detect/types.ts";
import type { Action } from "../policy/common-schema.ts";
import type { EffectivePolicy } from "../policy/effective.ts";
import type { Origin, Segment } from "../read/types.ts";
import { type Learner, learn } from "./learn.ts";
import { findMarkers, type Marker } from "./placeholders/markers.ts";
import { mayHoldPlaceholder } from "./placeholders/placeholder.ts";
import { STAND_IN } from "./state.ts";
import type { Row } from "./vault/vault.ts";

/** A value at one place of a passage, spelled out or behind a marker. */
export interface Occurrence extends Span {
  segment: number;
  /** Missing for a marker that stands for nothing that the session knows, and for a credential. */
  row: Row | undefined;
  marker?: Marker;
  /** One of the tenant's own credentials, echoed by a tool. */
  credential?: true;
  /** What the policy declares for the key or heading that it stands under in a text. */
  declared?: Action;
  /** The value that it is priced as, if it is only a part of that. */
  account?: Row;
  /** It belongs to the value of an occurrence before it, and is not counted again. */
  continues?: true;
}

/** One that has a row. */
export type Placed = Occurrence & { row: Row };

export const isPlaced = (occurrence: Occurrence): occurrence is Placed => occurrence.row !== undefined;

/** The segment that an occurrence is in, with the rule that holds at its place. */
export const segmentAt = (segments: readonly Segment[], { segment, declared }: Occurrence): Segment =>
  declared ? { ...segments[segment], declared } : segments[segment];

export interface Surroundings extends Learner {
  policy: EffectivePolicy;
  labels: ReadonlySet<string>;
  origin: Origin;
}

/** Most segments hold nothing, and there are thousands. */
const NONE: readonly never[] = [];
const TITLE_CHARS = 7;

/** The label or title of a name. */
function cueOf({ start, end, cues }: Finding, { text, field }: Segment): string {
  const label = cues?.find((cue) => cue.startsWith(NAME_CUE));
  if (label) return label;
  return end - start === text.length
    ? (field ?? "")
    : `${cues ?? ""} ${text.slice(Math.max(0, start - TITLE_CHARS), start)}`;
}

function rowOf(finding: Finding, segment: Segment, around: Surroundings): Row {
  const { start, end, type, rule } = finding;
  const { policy, origin } = around;
  const source = policy.kind === "agent" ? policy.recipient : undefined;
  const cue = type === "person" ? cueOf(finding, segment) : "";
  return learn(segment.text.slice(start, end), { type, rule, origin, source }, cue, around);
}

function markersIn(text: string, { state, policy, labels }: Surroundings): readonly Marker[] {
  if (policy.kind !== "tool" && !mayHoldPlaceholder(text)) return NONE;
  const knows = (placeholder: string): boolean => state.rowBehind(placeholder) !== undefined;
  const { markers } = findMarkers(text, labels, 0, true, knows);
  return markers.length === 0 ? NONE : markers.filter((marker) => marker.certain || knows(marker.canonical));
}

/** Only a placeholder's few characters are exempt from scanning: any text can be dressed up as a redaction. */
const holesOf = (markers: readonly Marker[]): readonly Marker[] =>
  markers === NONE ? NONE : markers.filter((marker) => marker.kind !== "redaction");

function detectedIn({ text, findings }: Segment, holes: readonly Span[], policy: EffectivePolicy): readonly Finding[] {
  if (findings.length === 0) return NONE;
  // What a text for display already spells out, its caller has: only a secret is still taken out.
  return subtractSpans(text, findings, holes).filter(
    (finding) => !finding.public && (policy.kind !== "display" || finding.type === "secret"),
  );
}

/** The known values of a text, of the types that are on. A stand-in is what a model is meant to write. */
export function knownIn({ text, field }: Segment, around: Surroundings): readonly Finding[] {
  const { state, policy } = around;
  const known = state.known
    .find(text, { field })
    .filter(({ type, rule }) => rule !== STAND_IN && !policy.disabled?.includes(type));
  return known.length === 0 ? NONE : subtractSpans(text, known, holesOf(markersIn(text, around)));
}

const isEcho = ({ rule }: Finding, { kind }: EffectivePolicy): boolean => kind === "agent" && rule === "credential";

/** They are priced as the longest, since the first may be a line that all keys start with. */
function join(pieces: readonly Occurrence[]): void {
  const { row } = pieces.reduce((longest, piece) =>
    piece.end - piece.start > longest.end - longest.start ? piece : longest,
  );
  for (const piece of pieces) piece.account = row;
  for (const piece of pieces.slice(1)) piece.continues = true;
}

function locate(
  segments: readonly Segment[],
  markersAt: ReadonlyMap<number, readonly Marker[]>,
  around: Surroundings,
  besideAddress: boolean,
): Occurrence[] {
  const { state, policy, origin } = around;
  const restored = policy.kind === "model" && origin === "assistant";
  const disabled = policy.disabled && new Set(policy.disabled);
  const occurrences: Occurrence[] = [];
  /** The pieces of the latest value of each rule. There are several where decoration, like a line number, interrupts it. */
  const open = new Map<string, Occurrence[]>();
  const interrupted: Occurrence[][] = [];
  for (let segment = 0; segment < segments.length; segment++) {
    const { text, field } = segments[segment];
    const markers = markersAt.get(segment) ?? NONE;
    const holes = holesOf(markers);
    const detected = detectedIn(segments[segment], holes, policy);
    const isCovered = detected.length === 1 && detected[0].end - detected[0].start === text.length;
    let known =
      policy.kind === "display" || isCovered ? NONE : state.known.find(text, { restored, besideAddress, field });
    // The session may know a value from another upstream, where its type is on.
    if (disabled) known = known.filter(({ type }) => !disabled.has(type));
    for (const finding of mergeFindings(text, detected, subtractSpans(text, known, holes))) {
      const { start, end } = finding;
      if (isEcho(finding, policy)) occurrences.push({ segment, start, end, row: undefined, credential: true });
      else if (finding.declared === "drop") occurrences.push({ segment, start, end, row: undefined });
      else occurrences.push({ segment, start, end, row: rowOf(finding, segments[segment], around) });
      const last = occurrences[occurrences.length - 1];
      if (finding.declared) last.declared = finding.declared as Action;
      const pieces = finding.continues ? open.get(finding.rule) : undefined;
      if (!pieces) open.set(finding.rule, [last]);
      else if (pieces.push(last) === 2) interrupted.push(pieces);
    }
    for (const marker of policy.kind === "tool" ? markers : holes) {
      const { start, end, canonical } = marker;
      occurrences.push({ segment, start, end, row: state.rowBehind(canonical), marker });
    }
  }
  for (const pieces of interrupted) join(pieces);
  return markersAt.size === 0 ? occurrences : occurrences.sort((a, b) => a.segment - b.segment || byStart(a, b));
}

/** Learns what was detected anywhere in the passage, then finds every known value and marker in it. */
export function findOccurrences(segments: readonly Segment[], around: Surroundings): Occurrence[] {
  const { vault } = around.state;
  const markersAt = new Map<number, readonly Marker[]>();
  segments.forEach((segment, index) => {
    const markers = markersIn(segment.text, around);
    if (markers.length > 0) markersAt.set(index, markers);
    for (const finding of detectedIn(segment, holesOf(markers), around.policy)) {
      if (!isEcho(finding, around.policy) && finding.declared !== "drop") rowOf(finding, segment, around);
    }
  });
  const occurrences = locate(segments, markersAt, around, false);
  // An address that was taken apart comes back field by field. Its town is then part of it, and not just a town.
  const isLoosePart = ({ row }: Occurrence): boolean =>
    row !== undefined && vault.kind(row).type === "address" && !vault.hasId(row) && vault.partCount(row) === 1;
  return occurrences.some(isLoosePart) ? locate(segments, markersAt, around, true) : occurrences;
}
