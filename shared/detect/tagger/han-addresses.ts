import type { Span } from "../../base/text.ts";
import { type Characters, MARGIN, simplify } from "./characters.ts";
import {
  DIRECTIONS,
  INTRODUCED,
  LABEL,
  LEAD_IN,
  NESTED,
  NOTE,
  NUMBERED,
  OTHER_ADDRESS,
  PLACE_WORD,
  QUESTION,
  REACH_UNITS,
  RUN_AFTER,
  RUN_BEFORE,
  STOP,
  TAIL,
} from "./han-address-parts.ts";
import { frequencyOf, isDivision, placeOf } from "./traits.ts";

/** An address is looked for only around one of these characters. */
const ANCHORS = new Uint8Array(0x10000);
const LABELLING = 1;
const NUMBERING = 2;
const NAMING = 3;
for (const [characters, anchor] of [
  ["址", LABELLING],
  ["号弄栋幢室座楼层单", NUMBERING],
  ["路街道巷村镇乡胡", NAMING],
] as const) {
  for (const character of characters) ANCHORS[character.charCodeAt(0)] = anchor;
}

const NUMERALS = "一二三四五六七八九十";

/** A cheap test of an anchor's surroundings, which most uses of these common characters fail. */
function isPromising(text: Characters, at: number, anchor: number): boolean {
  const before = text.unit(at - 1);
  if (anchor === LABELLING) return "地住".includes(String.fromCharCode(before));
  if (anchor === NUMBERING)
    return before === 0x30 || before === 0x61 || before === 0x20 || NUMERALS.includes(String.fromCharCode(before));
  const isInWord = (word: number): boolean => frequencyOf(word) >= 4 && placeOf(word) < 3;
  return !isInWord(text.pair(at - 1)) && !isInWord(text.pair(at));
}

/** Where an address begins within a clause: at its first province, city or county, or else after the verb. */
function startWithin(text: Characters, clause: string, offset: number, coreAt: number): number {
  const head = clause.slice(0, coreAt);
  for (let at = 0; at < coreAt; at++) {
    for (let length = 2; length <= 4; length++) {
      const isRegion =
        isDivision(text.word(offset + at + MARGIN, offset + at + length + MARGIN)) ||
        (length === 2 && /[省市县]/.test(head.charAt(at + 2)) && placeOf(text.pair(offset + at + MARGIN)) >= 5);
      if (isRegion && !/[是在到的了]/.test(head.slice(at + length))) return at;
    }
  }
  return Math.max(LEAD_IN.exec(head.slice(0, -1).replace(/和平|[颐永太雍人]和/g, "××"))?.[0].length ?? 0, coreAt - 12);
}

/** Takes in what follows the address proper: "（近地铁站）", "，大厦对面". */
function withDirections(plain: string, addressEnd: number): number {
  let end = addressEnd;
  for (let parts = 0; parts < 4; parts++) {
    const rest = plain.slice(end);
    const note = NOTE.exec(rest)?.[0];
    const more = note ?? DIRECTIONS.exec(rest)?.[0] ?? (parts > 0 ? TAIL.exec(rest)?.[0] : undefined);
    if (more === undefined || (note === undefined ? STOP.test(more) : /[0-9]{7}|电话|收/.test(note))) break;
    end += more.length;
  }
  return end;
}

const hasRegion = (text: Characters, at: number): boolean =>
  [2, 3, 4].some((length) => isDivision(text.word(at + MARGIN, at + MARGIN + length)));

const runAfter = (plain: string, at: number): number => at + (RUN_AFTER.exec(plain.slice(at))?.[0].length ?? 0);

/** What a label such as "地址：" introduces, if it has a word for some kind of place in it. */
function labelledAddress(plain: string, anchor: number): Span | undefined {
  const label = LABEL.exec(plain.slice(anchor));
  if (label === null || OTHER_ADDRESS.test(plain.slice(0, anchor))) return undefined;
  const start = anchor + label[0].length;
  const clause = plain.slice(start, runAfter(plain, start));
  const core = NUMBERED.exec(clause) ?? NESTED.exec(clause);
  const coreEnd = core === null ? 0 : core.index + core[0].length;
  const address = STOP.test(clause.slice(coreEnd)) ? clause.slice(0, tailEnd(clause, coreEnd)) : clause;
  const isAddress = address.length >= 4 && PLACE_WORD.test(address) && !QUESTION.test(address);
  return isAddress ? { start, end: start + address.length } : undefined;
}

/** Where the building, floor and room that follow a road end. */
function tailEnd(clause: string, coreEnd: number): number {
  const [rest] = clause.slice(coreEnd).split(STOP, 1);
  return coreEnd + (TAIL.exec(rest)?.[0].length ?? 0);
}

/** The address in one clause of `plain`, which begins at `offset` in the window. */
function addressInClause(
  text: Characters,
  plain: string,
  offset: number,
  { start: from, end: to }: Span,
): Span | undefined {
  const clause = plain.slice(from, to);
  const numbered = NUMBERED.exec(clause);
  const core = numbered ?? NESTED.exec(clause);
  if (core === null) return undefined;
  const start = from + startWithin(text, clause, offset + from, core.index + 1);
  const end = from + tailEnd(clause, core.index + core[0].length);
  if (/[的是了吗]/.test(plain.slice(start, end))) return undefined;
  return numbered || hasRegion(text, offset + start) || INTRODUCED.test(plain.slice(0, start))
    ? { start, end }
    : undefined;
}

/** Finds Chinese street addresses: a road with a number, a road within a district, or what a label calls an address. */
export function findHanAddresses(text: Characters, source: string): Span[] {
  const addresses: Span[] = [];
  let clausesSeen = 0;
  for (let at = 0; at < source.length; at++) {
    const anchor = ANCHORS[text.unit(at + MARGIN)];
    if (anchor === 0 || (at < clausesSeen && anchor !== LABELLING) || !isPromising(text, at + MARGIN, anchor)) continue;
    const offset = Math.max(addresses.at(-1)?.end ?? 0, at - REACH_UNITS);
    const plain = simplify(source.slice(offset, at + 2 * REACH_UNITS));
    const middle = at - offset;
    let found: Span | undefined;
    if (anchor === LABELLING) found = labelledAddress(plain, middle);
    else {
      const clause = {
        start: middle - (RUN_BEFORE.exec(plain.slice(0, middle))?.[0].length ?? 0),
        end: runAfter(plain, middle),
      };
      found = addressInClause(text, plain, offset, clause);
      clausesSeen = offset + (found ?? clause).end;
    }
    if (found === undefined) continue;
    const end = offset + withDirections(plain, found.end);
    addresses.push({ start: offset + found.start, end });
    at = Math.max(at, end - 1);
  }
  return addresses;
}
