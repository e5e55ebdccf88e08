import { applyEdits, type Edit } from "../../base/text.ts";
import type { Codec } from "../../read/codecs.ts";

/** In XML or HTML, a restored value can neither open a tag nor close an attribute. */
export const markupText: Codec = (edits, decoded) =>
  edits.map((edit) =>
    edit.text === decoded.slice(edit.start, edit.end)
      ? edit
      : { ...edit, text: edit.text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`) },
  );

const CELL = /(?:"[^"]*")+|[^,\r\n]+/g;
const NEEDS_QUOTES = /[",\r\n]/;

/** In CSV, a restored value stays inside its cell. */
export const csvText: Codec = (edits, decoded) => {
  const lifted: Edit[] = [];
  let next = 0;
  for (const { 0: cell, index } of decoded.matchAll(CELL)) {
    const end = index + cell.length;
    const first = next;
    while (next < edits.length && edits[next].end <= end) next++;
    const inside = edits.slice(first, next);
    // An edit that reaches over several cells puts a placeholder there.
    const breaks = inside.some(({ text }) => NEEDS_QUOTES.test(text)) && inside[0].start >= index;
    if (!breaks) for (const edit of inside) lifted.push(edit);
    else if (cell.startsWith('"'))
      for (const edit of inside) lifted.push({ ...edit, text: edit.text.replaceAll('"', '""') });
    else lifted.push({ start: index, end, text: `"${applyEdits(cell, inside, index).replaceAll('"', '""')}"` });
  }
  return lifted.concat(edits.slice(next));
};
