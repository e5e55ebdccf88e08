import type { Finding } from "../types.ts";

/** Values that a label in the text declares to be personal data. */
export function findByLabels(text: string): Finding[] {
  return [...text.matchAll(/姓名[:：]([一-龥]{2,4})/g)].map((match) => ({
    start: match.index + 3,
    end: match.index + match[0].length,
    type: "person",
    rule: "label",
    confidence: 0.8,
  }));
}
