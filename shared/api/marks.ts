import type { Excerpt } from "../decide/excerpt.ts";
import { maskOf } from "../decide/placeholders/placeholder.ts";
import type { Mark, Samples } from "./reviews.ts";

/** A reviewer's mark as a sample for the policy, or nothing if it does not fit the excerpt. */
export function sampleOf(mark: Mark, excerpts: readonly Excerpt[]): Samples["samples"][number] | undefined {
  const excerpt = excerpts[mark.excerpt];
  if (!excerpt) return undefined;
  if (mark.as === "false_alarm") {
    return {
      text: excerpt.before + excerpt.value + excerpt.after,
      note: `Marked as a false alarm for ${excerpt.type}.`,
    };
  }
  const text = excerpt.before + maskOf(excerpt.type) + excerpt.after;
  return text.includes(mark.text)
    ? { text: text.replace(mark.text, (missed) => `«${missed}»`), note: "Marked as a miss." }
    : undefined;
}
