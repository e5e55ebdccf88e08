import { NumberFilter } from "../../base/number-filter.ts";
import { unitAt } from "../../base/text.ts";
import { lazily } from "../languages/phrases.ts";
import { letterCode } from "./endings.ts";
import { KEY_PHRASES } from "./key-words.ts";
import { canEndKey } from "./keys.ts";

/*
 * `to`, `code` and `number` are everywhere, and end a key after few other words. So a key of several words is known by
 * its last word and the two letters before that: `ship to` by `ipto`. Letters are hashed from the last one back, so that
 * no string is made.
 */

const LEAD_LETTERS = 2;
const LEAD_LIMIT_CHARS = 8;
const [APOSTROPHE, CLOSING_BRACKET] = [0x27, 0x29];
const [E, S] = [letterCode(0x65), letterCode(0x73)];

const withLetter = (hash: number, unit: number): number => (Math.imul(hash, 37) + letterCode(unit)) & 0x3fffffff;

function hashOf(text: string, start: number, end: number): number {
  let hash = 0;
  for (let at = end - 1; at >= start; at--) hash = withLetter(hash, unitAt(text, at));
  return hash;
}

const keyEnds = lazily(() => {
  const hashes = new NumberFilter(19);
  for (const phrase of KEY_PHRASES.flatMap(([, phrases]) => phrases)) {
    const joined = phrase.replaceAll(" ", "");
    const lastWord = phrase.length - phrase.lastIndexOf(" ") - 1;
    hashes.add(hashOf(joined, 0, joined.length));
    hashes.add(hashOf(joined, Math.max(0, joined.length - lastWord - LEAD_LETTERS), joined.length));
  }
  return hashes;
});

function fits(text: string, start: number, end: number): boolean {
  const known = keyEnds();
  let hash = hashOf(text, start, end);
  if (known.bitOf(hash)) return true;
  for (let at = start - 1, letters = 0; at >= 0 && letters < LEAD_LETTERS && start - at <= LEAD_LIMIT_CHARS; at--) {
    const unit = unitAt(text, at);
    // Parts of a key that do not count end so: `card's number`, `card (new) number`.
    if (unit === APOSTROPHE || unit === CLOSING_BRACKET) return canEndKey(text.slice(start, end).toLowerCase());
    if (((unit | 32) - 0x61) >>> 0 >= 26 && unit < 0xc0) continue;
    hash = withLetter(hash, unit);
    if (known.bitOf(hash)) return true;
    letters++;
  }
  return false;
}

/** Whether this word of a text, or its singular, may end a known key where it stands. */
export function mayEndKey(text: string, start: number, end: number): boolean {
  if (fits(text, start, end)) return true;
  if (letterCode(unitAt(text, end - 1)) !== S) return false;
  return fits(text, start, end - 1) || (letterCode(unitAt(text, end - 2)) === E && fits(text, start, end - 2));
}
