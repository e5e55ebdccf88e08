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
  /** The first finding of each kind. */
  kinds: Finding[];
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
  const kindOf = (finding: Finding): number => {
    const { type, rule, confidence, public: isPublic, generic, continues, checksum, declared, cues } = finding;
    const key = `${type} ${rule} ${confidence} ${isPublic} ${generic} ${continues} ${checksum} ${declared} ${cues?.join("\n")}`;
    return indexIn(packed.kinds, kinds, key, () => finding);
  };
  const packList = (findings: readonly Finding[]): number[] => {
    const numbers: number[] = [];
    for (const finding of findings) numbers.push(finding.start, finding.end, kindOf(finding));
    return numbers;
  };
  const packSegments = (segments: readonly Segment[]): number[] => {
    const numbers = new Array<number>(4 * segments.length);
    let at = 0;
    for (const segment of segments) {
      const { text, field, findings, isKey } = segment;
      numbers[at++] = isKey ? nameOf(text) : strings.push(text) - 1;
      numbers[at++] = field === undefined ? NO_FIELD : nameOf(field);
      numbers[at++] = formOf(segment);
      numbers[at++] = findings.length === 0 ? 0 : indexIn(packed.lists, lists, findings, packList);
    }
    return numbers;
  };

  for (const { id, origin, rules, signed, takesNote, segments } of passages) {
    packed.passages.push({ id, origin, rules, signed, takesNote, segments: segments && packSegments(segments) });
  }
  return { packed, strings };
}

/** It uses `packed` up, so that the numbers and the segments are not all there at once. */
export function unpack(packed: PackedPassages, strings: readonly string[]): Passage[] {
  const lists = packed.lists.splice(0).map((numbers): Finding[] => {
    if (numbers.length === 0) return NO_FINDINGS;
    const findings = new Array<Finding>(numbers.length / 3);
    for (let at = 0; at < numbers.length; at += 3) {
      findings[at / 3] = { ...packed.kinds[numbers[at + 2]], start: numbers[at], end: numbers[at + 1] };
    }
    return findings;
  });
  const keys = new Map<string, Segment>();
  const segmentAt = (numbers: number[], at: number): Segment => {
    const text = strings[numbers[at]];
    const form = numbers[at + 2];
    const findings = lists[numbers[at + 3]];
    const field = numbers[at + 1] === NO_FIELD ? undefined : strings[numbers[at + 1]];
    if (form === PLAIN) return { text, findings, field };
    if (form !== KEY || findings !== NO_FINDINGS || field !== undefined)
      return { text, findings, field, ...packed.forms[form] };
    const key = keys.get(text) ?? { text, findings, isKey: true };
    keys.set(text, key);
    return key;
  };
  const segmentsOf = (numbers: number[]): Segment[] => {
    const segments = new Array<Segment>(numbers.length / 4);
    for (let at = 0; at < numbers.length; at += 4) segments[at / 4] = segmentAt(numbers, at);
    return segments;
  };
  const passages = packed.passages.splice(0).reverse();
  const unpacked: Passage[] = [];
  for (let next = passages.pop(); next; next = passages.pop()) {
    const { id, origin, rules, signed, takesNote, segments } = next;
    unpacked.push({ id, origin, rules, signed, takesNote, segments: segments && segmentsOf(segments) });
  }
  return unpacked;
}
