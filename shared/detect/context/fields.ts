import type { Finding, Place } from "../types.ts";
import { kindAt } from "./keys.ts";
import { findValue } from "./values.ts";

/** The whole string is personal data because of the key that holds it. */
export function findByField(text: string, place: Place): Finding | undefined {
  const kind = place.definition ? undefined : kindAt(place);
  return kind && findValue(kind, text, { start: 0, end: text.length }, "field");
}
