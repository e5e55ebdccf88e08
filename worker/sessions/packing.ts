import type { Passage, Slot } from "../../shared/decide/call.ts";

const KEY = 1;
const NO_FIELD = 0;

/** Nearly every slot is a text and a field's name with nothing found in it, and goes as just those two. */
type Packed = (Slot | string | typeof KEY | typeof NO_FIELD)[];

export type PackedPassage = Omit<Passage, "slots"> & { slots?: Packed };

const isPlain = ({ findings, declared, clearances, capped }: Slot): boolean =>
  findings.length === 0 && !declared && !clearances && !capped;

export function pack(passage: Passage): PackedPassage {
  if (!passage.slots) return passage;
  const slots: Packed = [];
  for (const slot of passage.slots) {
    if (isPlain(slot)) slots.push(slot.text, slot.isKey ? KEY : (slot.field ?? NO_FIELD));
    else slots.push(slot);
  }
  return { ...passage, slots };
}

const NOTHING_FOUND: Slot["findings"] = [];

export function unpack(passage: PackedPassage): Passage {
  const packed = passage.slots;
  if (!packed) return passage as Passage;
  const slots: Slot[] = [];
  for (let at = 0; at < packed.length; at++) {
    const text = packed[at];
    if (typeof text !== "string") {
      slots.push(text as Slot);
      continue;
    }
    const place = packed[++at];
    const field = typeof place === "string" ? place : undefined;
    slots.push(
      place === KEY ? { text, findings: NOTHING_FOUND, isKey: true } : { text, findings: NOTHING_FOUND, field },
    );
  }
  return { ...passage, slots };
}
