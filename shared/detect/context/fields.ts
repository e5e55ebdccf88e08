import type { Finding, Place } from "../types.ts";
import { kindAt, nameLabel } from "./keys.ts";
import { findValue } from "./values.ts";

/** Starts the cue that gives a name's label. */
export const NAME_CUE = "name: ";

/** Notes a name's label, since that tells a surname from a first name. */
export function withNameLabel(finding: Finding | undefined, { field = "" }: Place): Finding | undefined {
  const label = finding?.type === "person" ? nameLabel(field) : undefined;
  if (label) finding?.cues?.push(NAME_CUE + label);
  return finding;
}

/** The whole string is personal data because of the key that holds it. */
export function findByField(text: string, place: Place): Finding | undefined {
  const kind = place.definition ? undefined : kindAt(place);
  return kind && withNameLabel(findValue(kind, text, { start: 0, end: text.length }, "field"), place);
}
