import type { Span } from "../types.ts";
import { simplify } from "./characters.ts";
import { hashLetters, isHan, letterOf } from "./letters.ts";
import { FIGURES } from "./lexicon.ts";
import { FAMOUS } from "./traits.ts";

const REACH_PIECES = 3;
const LONGEST_WORD_UNITS = 12;
const REACH_UNITS = REACH_PIECES * LONGEST_WORD_UNITS;

/** The edge one Chinese character or one word further out, or the same edge if there is none. */
function step(text: string, edge: number, direction: 1 | -1): number {
  const unitBeyond = (at: number): number => text.charCodeAt(direction === 1 ? at : at - 1);
  if (isHan(unitBeyond(edge))) return edge + direction;
  if (unitBeyond(edge) !== 0x20 && unitBeyond(edge) !== 0x2d) return edge;
  let at = edge + direction;
  while (Math.abs(at - edge) <= LONGEST_WORD_UNITS && letterOf(unitBeyond(at)) !== 0) at += direction;
  return at === edge + direction ? edge : at;
}

/** The famous name that a finding is only part of, as "Joan" is of "Joan of Arc". It begins at or after `floor`. */
export function famousNameAround(source: string, name: Span, floor: number): Span | undefined {
  const offset = Math.max(floor, name.start - REACH_UNITS);
  const near = source.slice(offset, name.end + REACH_UNITS);
  const text = isHan(source.charCodeAt(name.start)) ? simplify(near) : near;
  for (let start = name.start - offset, left = 0; left < REACH_PIECES; left++, start = step(text, start, -1)) {
    for (let end = name.end - offset, right = 0; right < REACH_PIECES; right++, end = step(text, end, 1)) {
      if (FIGURES.get(hashLetters(text, start, end)) === FAMOUS) return { start: offset + start, end: offset + end };
    }
  }
  return undefined;
}
