import { isEverydayWord } from "../../detect/known/everyday.ts";
import type { Detector } from "../../detect/types.ts";

const PLAIN = /^[\p{L}\p{N}*][\p{L}\p{N}_.:/ #*-]{0,79}$/u;
/** Words of scripts that have capitals, split at humps too. */
const WORD = /\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+/gu;
/** Up to here a word is taken for an abbreviation: crm, kyc, E. */
const ABBREVIATION_CHARS = 3;

const isOrdinary = (word: string): boolean =>
  word.length <= ABBREVIATION_CHARS || isEverydayWord(word) || isEverydayWord(word.replace(/s$/, ""));

/**
 * Whether a purpose, tag or id that an agent made up may be stored as it is. A detector cannot tell `tlindqvist` from a
 * word that it does not know, so each word has to be known, and together they must not read as a name: `rose_baker`.
 */
export function isImpersonal(text: string, detector: Detector): boolean {
  if (!PLAIN.test(text) || detector.scan(text).length > 0) return false;
  const words = (text.match(WORD) ?? []).map((word) => word.toLowerCase());
  if (!words.every(isOrdinary)) return false;
  return (
    words.length < 2 || detector.scan(words.map((word) => word[0].toUpperCase() + word.slice(1)).join(" ")).length === 0
  );
}
