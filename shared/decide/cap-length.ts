import { type Edit, isHighSurrogate } from "../text/edits.ts";

const CUT_NOTE = "… [cut]";

/**
 * Adds the edit that keeps a rewritten text within `maxLength`. `edits` has one for every value and placeholder, also
 * for those that stay as they are, and each is kept or cut whole.
 */
export function capLength(text: string, edits: readonly Edit[], maxLength: number): readonly Edit[] {
  const growth = ({ start, end, text: form }: Edit): number => form.length - (end - start);
  if (edits.reduce((length, edit) => length + growth(edit), text.length) <= maxLength) return edits;

  const kept: Edit[] = [];
  let cut = maxLength - CUT_NOTE.length;
  for (const edit of edits) {
    if (edit.start + edit.text.length > cut) {
      cut = Math.min(cut, edit.start);
      break;
    }
    kept.push(edit);
    cut -= growth(edit);
  }
  if (cut > (kept.at(-1)?.end ?? 0) && isHighSurrogate(text.charCodeAt(cut - 1))) cut--;
  return [...kept, { start: cut, end: text.length, text: CUT_NOTE }];
}
