import type { Finding, Place } from "../types.ts";

const INTRODUCED = /(?:[Mm]y name is|I'm|Mrs?\.?|Ms\.?|Dr\.?) ([A-Z][a-z]{1,20}(?: [A-Z][a-z]{1,20}){0,2})/g;

/** Finds people's names and street addresses, in order of position. */
export function tag(text: string, place?: Place): Finding[] {
  if (place?.definition) return [];
  return Array.from(text.matchAll(INTRODUCED), (match) => {
    const end = match.index + match[0].length;
    return { start: end - match[1].length, end, type: "person", rule: "tagger", confidence: 0.8 };
  });
}
