import { escapeUTF8 } from "entities/escape";
import { applyEdits, byStart, type Edit } from "../../base/text.ts";
import { MarkNames } from "./marks.ts";
import { followSheet } from "./sheet-names.ts";
import type { Slot } from "./xml.ts";

/** Of edits that overlap, as those of two cells that share a string may, the first takes in the others. */
function merged(edits: Edit[]): Edit[] {
  const apart: Edit[] = [];
  for (const edit of edits.sort(byStart)) {
    const last = apart.at(-1);
    if (last && (edit.start < last.end || edit.start === last.start)) last.end = Math.max(last.end, edit.end);
    else apart.push({ ...edit });
  }
  return apart;
}

function append<Key>(lists: Map<Key, Edit[]>, key: Key, ...edits: Edit[]): void {
  if (!lists.get(key)?.push(...edits)) lists.set(key, edits);
}

/**
 * Carries edits of a file's text back into its XML. The text is put together a second time, and each slot is met at its
 * offset. If "Ana Ruiz" lies in the runs "Dear An", "a Ru" and "iz,", they become "Dear [NAME]", "" and ",".
 */
export class Changes {
  /** Whether a number or a date has become text. */
  hidesNumbers = false;
  readonly #edits: readonly Edit[];
  #next = 0;
  #lastPlaced = -1;
  readonly #bySlot = new Map<Slot, Edit[]>();
  readonly #byPart = new Map<string, Edit[]>();
  readonly #renamed: [from: string, to: string][] = [];
  readonly #marks = new MarkNames();

  constructor(edits: readonly Edit[]) {
    this.#edits = edits;
  }

  meet(slot: Slot, at: number): void {
    const [edits, { length }] = [this.#edits, slot.text];
    while (this.#next < edits.length && edits[this.#next].end <= at) this.#next++;
    for (let index = this.#next; length > 0 && index < edits.length && edits[index].start < at + length; index++) {
      const { start, end, text } = edits[index];
      const inside = { start: Math.max(0, start - at), end: Math.min(length, end - at) };
      append(this.#bySlot, slot, { ...inside, text: index > this.#lastPlaced ? text : "" });
      this.#lastPlaced = index;
    }
  }

  /** To be called once all slots have been met. */
  settle(cleared: readonly Slot[]): void {
    for (const slot of cleared) this.#set(slot, "");
    // Marks come first, so that a field finds its bookmark's new name.
    const slots = [...this.#bySlot].sort(([a], [b]) => Number(!a.namesMark) - Number(!b.namesMark));
    for (const [slot, edits] of slots) {
      const edited = applyEdits(slot.text, merged(edits));
      if (edited === slot.text) continue;
      this.hidesNumbers ||= slot.isNumber === true;
      const named = slot.namesMark ? this.#marks.rename(slot.text) : this.#marks.inField(slot.text);
      const text = named ?? slot.fit?.(edited) ?? edited;
      for (const each of [slot, ...(slot.twins ?? [])]) this.#set(each, text);
      if (slot.namesSheet) this.#renamed.push([slot.text, text]);
    }
    this.#bySlot.clear();
  }

  touches(part: string): boolean {
    return this.#byPart.has(part) || this.#renamed.length + this.#marks.size > 0;
  }

  apply(part: string, xml: string): string {
    const edited = applyEdits(xml, merged(this.#byPart.get(part) ?? []));
    return this.#marks.followIn(this.#renamed.reduce((text, [from, to]) => followSheet(text, from, to), edited));
  }

  #set({ part, start, end, forces }: Slot, text: string): void {
    append(this.#byPart, part, { start, end, text: escapeUTF8(text) }, ...(forces?.() ?? []));
  }
}
