import type { Finding, Place } from "../types.ts";

const TYPES = new Map([
  ["first_name", "person"],
  ["last_name", "person"],
  ["dob", "birth_date"],
  ["address1", "address"],
]);

/** The whole string is personal data because of the key that holds it. */
export function findByField(text: string, place: Place): Finding | undefined {
  const type = TYPES.get(place.field ?? "");
  if (!type || place.definition || !text || text.startsWith("[")) return undefined;
  return { start: 0, end: text.length, type, rule: "field", confidence: 0.85 };
}
