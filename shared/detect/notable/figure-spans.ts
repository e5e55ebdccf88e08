import type { Span } from "../../base/text.ts";
import { simplify } from "../tagger/characters.ts";
import { HASH_SEED } from "../tagger/hash.ts";
import { hashLetters, isHan, letterOf, unitAt } from "../tagger/letters.ts";
import { FIGURES } from "../tagger/lexicon.ts";
import { FAMOUS } from "../tagger/traits.ts";

/** The tagger takes these into a name. */
const TITLE = /^(?:Dr|Prof)\.? /;
const REACH_PIECES = 3;
const LONGEST_WORD_UNITS = 12;
const REACH_UNITS = REACH_PIECES * LONGEST_WORD_UNITS;

/** The edge one Chinese character or one word further out, or the same edge if there is none. */
function step(text: string, edge: number, direction: 1 | -1): number {
  const beyond = direction === 1 ? 0 : -1;
  const unit = unitAt(text, edge + beyond);
  if (isHan(unit)) return edge + direction;
  if (unit !== 0x20 && unit !== 0x2d) return edge;
  let at = edge + direction;
  while (Math.abs(at - edge) <= LONGEST_WORD_UNITS && letterOf(unitAt(text, at + beyond)) !== 0) at += direction;
  return at === edge + direction ? edge : at;
}

function edges(text: string, first: number, direction: 1 | -1): number[] {
  const found = [first];
  for (let edge = first; found.length < REACH_PIECES; ) {
    const next = step(text, edge, direction);
    if (next === edge) break;
    found.push(next);
    edge = next;
  }
  return found;
}

/** The famous name that a finding is only part of, as "Joan" is of "Joan of Arc". It begins at or after `floor`. */
export function famousNameAround(source: string, name: Span, floor: number): Span | undefined {
  const isChinese = isHan(source.charCodeAt(name.start));
  const reach = isChinese ? REACH_PIECES : REACH_UNITS;
  const offset = Math.max(floor, name.start - reach);
  const near = source.slice(offset, name.end + reach);
  const text = isChinese ? simplify(near) : near;
  const ends = edges(text, name.end - offset, 1);
  const title = TITLE.exec(source.slice(name.start, name.end))?.[0].length;
  for (const start of title ? [name.start - offset + title] : edges(text, name.start - offset, -1)) {
    let hash = HASH_SEED;
    let hashed = start;
    for (const end of ends) {
      hash = hashLetters(text, hashed, end, hash);
      hashed = end;
      if (FIGURES.get(hash) === FAMOUS) return { start: title ? name.start : offset + start, end: offset + end };
    }
  }
  return undefined;
}
