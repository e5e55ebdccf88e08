import type { SegmentEdit } from "../read/types.ts";
import type { Change } from "./changes.ts";
import { ERASED } from "./vault/vault.ts";

/** Takes some values out of stored changes. Their rows keep their places and ids, and no change grows. */
export function withoutValues(texts: ReadonlySet<string>): (change: Change) => Change {
  const blanked = (text: string): string => (texts.has(text) ? ERASED : text);
  const words = new Set([...texts].flatMap((text) => text.toLowerCase().split(/\s+/)));
  return (change) => {
    switch (change[0]) {
      case "rows":
        return ["rows", { ...change[1], texts: change[1].texts.map(blanked) }];
      case "value":
        return ["value", { ...change[1], value: blanked(change[1].value) }];
      case "seen":
        return ["seen", change[1].filter((word) => !words.has(word.toLowerCase()))];
      case "sent": {
        if (!change[3].disclosed?.length || change[3].rewrite === "") return change;
        // A rewrite spells out a value that it lets pass in a capped segment.
        const [rules, edits, ...note]: [string, SegmentEdit[], string?] = JSON.parse(change[3].rewrite);
        const left = edits.map(([segment, start, end, text]) => [segment, start, end, blanked(text)]);
        return ["sent", change[1], change[2], { ...change[3], rewrite: JSON.stringify([rules, left, ...note]) }];
      }
      default:
        return change;
    }
  };
}
