import type { Finding, Place } from "../types.ts";

export function credentialName(key: string): "token" | "password" | undefined {
  if (/(password|secret)$/i.test(key)) return "password";
  return /^(api_?key|token|authorization)$/i.test(key) ? "token" : undefined;
}

export function secretInField(text: string, place: Place): Finding | undefined {
  if (place.definition || text.length < 6 || !credentialName(place.field ?? "")) return undefined;
  return { start: 0, end: text.length, type: "secret", rule: "secret", confidence: 0.8, generic: true };
}
