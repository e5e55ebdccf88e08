import type { Passage } from "../../../shared/decide/call.ts";
import type { Finding } from "../../../shared/detect/types.ts";
import { NO_FINDINGS } from "../../../shared/read/segments.ts";
import type { Segment } from "../../../shared/read/types.ts";

/**
 * A call's passages on their way to the session. A table has a hundred thousand segments and findings, and few kinds of
 * either, so each travels as numbers that point into lists of what is distinct. `{"to":"Ann"}` is:
 *
 *     strings   ["to", "Ann"]
 *     forms     [{}, {isKey: true}]
 *     kinds     [{type: "person", rule: …}]
 *     lists     [[], [0, 3, 0]]               start, end and kind of each finding
 *     segments  [0, -1, 1, 0,  1, 0, 0, 1]    text, field, form and list of each
 *
 * The strings cross as they are, which saves a copy on each side, and the rest as JSON.
 */
export interface PackedPassages {
  passages: (Omit<Passage, "segments"> & { segments?: number[] })[];
  forms: Omit<Segment, "text" | "field" | "findings">[];
  kinds: Omit<Finding, "start" | "end">[];
  lists: number[][];
}

const NO_FIELD = -1;
const [PLAIN, KEY] = [0, 1];

/** Gives the index of the item with this key, and adds the item if there is none yet. */
function indexIn<Key, Item>(items: Item[], indexes: Map<Key, number>, key: Key, make: (key: Key) => Item): number {
  let index = indexes.get(key);
  if (index === undefined) {
    index = items.push(make(key)) - 1;
    indexes.set(key, index);
  }
  return index;
}

export function pack(passages: readonly Passage[]): { packed: PackedPassages; strings: string[] } {
  const strings: string[] = [];
  const packed: PackedPassages = { passages: [], forms: [{}, { isKey: true }], kinds: [], lists: [[]] };
  const [names, forms, kinds] = [new Map<string, number>(), new Map<string, number>(), new Map<string, number>()];
  const lists = new Map<readonly Finding[], number>();

  const nameOf = (name: string): number => indexIn(strings, names, name, String);
  const formOf = ({ isKey, declared, clearances, capped }: Segment): number => {
    if (!declared && !clearances && !capped) return isKey ? KEY : PLAIN;
    return indexIn(packed.forms, forms, JSON.stringify({ isKey, declared, clearances, capped }), JSON.parse);
  };
  const packList = (findings: readonly Finding[]): number[] => {
    const numbers: number[] = [];
    for (const { start, end, ...kind } of findings) {
      numbers.push(start, end, indexIn(packed.kinds, kinds, JSON.stringify(kind), JSON.parse));
    }
    return numbers;
  };

  for (const { segments, ...rest } of passages) {
    const numbers: number[] = [];
    for (const segment of segments ?? []) {
      const { text, field, findings, isKey } = segment;
      numbers.push(
        isKey ? nameOf(text) : strings.push(text) - 1,
        field === undefined ? NO_FIELD : nameOf(field),
        formOf(segment),
        findings.length === 0 ? 0 : indexIn(packed.lists, lists, findings, packList),
      );
    }
    packed.passages.push(segments ? { ...rest, segments: numbers } : rest);
  }
  return { packed, strings };
}

/** It uses `packed` up, so that the numbers and the segments are not all there at once. */
export function unpack(packed: PackedPassages, strings: readonly string[]): Passage[] {
  const lists = packed.lists.splice(0).map((numbers): Finding[] => {
    if (numbers.length === 0) return NO_FINDINGS;
    return Array.from({ length: numbers.length / 3 }, (_, at) => ({
      start: numbers[3 * at],
      end: numbers[3 * at + 1],
      ...packed.kinds[numbers[3 * at + 2]],
    }));
  });
  const keys = new Map<string, Segment>();
  const segmentAt = (numbers: number[], at: number): Segment => {
    const [text, form, findings] = [strings[numbers[at]], numbers[at + 2], lists[numbers[at + 3]]];
    const field = numbers[at + 1] === NO_FIELD ? undefined : strings[numbers[at + 1]];
    if (form === PLAIN) return { text, findings, field };
    if (form !== KEY || findings !== NO_FINDINGS || field !== undefined)
      return { text, findings, field, ...packed.forms[form] };
    const key = keys.get(text) ?? { text, findings, isKey: true };
    keys.set(text, key);
    return key;
  };
  return packed.passages.splice(0).map((passage) => {
    const numbers = passage.segments;
    const segments = numbers && Array.from({ length: numbers.length / 4 }, (_, at) => segmentAt(numbers, 4 * at));
    return Object.assign(passage, { segments });
  });
}
