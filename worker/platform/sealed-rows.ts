import { sealInPieces, unsealPieces } from "../../shared/base/crypto.ts";

/** Under the 2 MB of a row, with room for what is stored beside it. */
const PART_BYTES = 1_000_000;
const NUMBER_DIGITS = 12;

export interface SealedPart {
  sealed: Uint8Array;
  /** The value goes on in the next row. */
  continued: boolean;
}

/** Cuts a sealed value into parts that each fit a row. */
export function partsOf(sealed: Uint8Array): SealedPart[] {
  return Array.from({ length: Math.ceil(sealed.length / PART_BYTES) }, (_, index) => {
    const end = (index + 1) * PART_BYTES;
    // A copy, since a view would be stored with all of its buffer.
    return { sealed: new Uint8Array(sealed.subarray(end - PART_BYTES, end)), continued: end < sealed.length };
  });
}

/** Seals a text into such parts, one at a time. A character takes up to three bytes. */
export function* sealParts(key: string, label: string, text: string): Generator<SealedPart> {
  let before: Uint8Array | undefined;
  for (const piece of sealInPieces(key, label, text, Math.floor(PART_BYTES / 3))) {
    if (before) yield { sealed: before, continued: true };
    before = new Uint8Array(piece);
  }
  yield { sealed: before as Uint8Array, continued: false };
}

/** The texts that a run of parts holds. */
export function* openParts(key: string, label: string, parts: Iterable<SealedPart>): Generator<string> {
  const open: Uint8Array[] = [];
  for (const { sealed, continued } of parts) {
    open.push(sealed);
    if (!continued) yield unsealPieces(key, label, open);
  }
}

/** Keys that sort by their number. */
export const rowKey = (prefix: string, number: number): string => prefix + `${number}`.padStart(NUMBER_DIGITS, "0");
export const rowNumber = (key: string): number => Number(key.slice(-NUMBER_DIGITS));
