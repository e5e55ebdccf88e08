import { byStart, type Edit } from "../base/text.ts";

/** Under Gemini's own name and that in its chat completions. Inside a string the quotes would be escaped. */
const SIGNATURE = /("thought_?[sS]ignature"\s*:\s*")([^"]+)"/g;
/** Gemini rejects a function call with no signature, and takes this for one that it did not write. */
const NO_SIGNATURE = "skip_thought_signature_validator";

/** Adds to a passage's edits those that take out the reasoning which Gemini carries in a signature. */
export function withoutSignatures(source: string, edits: readonly Edit[]): Edit[] {
  const all = [...edits];
  let next = 0;
  for (const { 1: key, 2: signature, index } of source.matchAll(SIGNATURE)) {
    const start = index + key.length;
    const end = start + signature.length;
    while (edits[next]?.end <= start) next++;
    if (!(edits[next]?.start < end)) all.push({ start, end, text: NO_SIGNATURE });
  }
  return all.sort(byStart);
}
