import { keyKind } from "../context/keys.ts";
import { isTranslatedLabel } from "../languages/translations.ts";
import type { Finding } from "../types.ts";
import { isListedName } from "./listed-names.ts";

const EDGE_UNITS = 8;
const OPENS_CELL = /(?:^|[\n\t,;|"'*、，-]) *$/;
const CLOSES_CELL = /^ *(?:$|[\r\n\t,;|"'*、，:：])/;

/** `Vorname`, but not `Nascimento`, which is a surname too. `Kunde` is one, but mostly translates "customer". */
export const isOnlyLabel = (word: string): boolean =>
  isTranslatedLabel(word) && (!isListedName(word) || keyKind(word) === "role");

/** A field's label that stands alone, like `Vorname` in a header. With no sentence around it, it looks like a rare name. */
export function isLabel(text: string, { type, start, end }: Finding): boolean {
  if (type !== "person" || !CLOSES_CELL.test(text.slice(end, end + EDGE_UNITS))) return false;
  const word = text.slice(start, end);
  return OPENS_CELL.test(text.slice(Math.max(0, start - EDGE_UNITS), start)) && isOnlyLabel(word);
}
