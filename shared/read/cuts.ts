import type { JsonNode } from "../base/json/node.ts";
import { mergeFindings } from "../detect/known/merge.ts";
import type { Cut, Cuts, Detector, Finding } from "../detect/types.ts";

// A model reads a message's text parts as one text, and a client may cut that anywhere:
//
//     "Mail odile@fern" | "hollow.example"     a value runs over the cut, and each part hides its piece
//     "SSN: " | "536417720"                    a label stands before the cut, and its value is hidden
//     "Contact" | "odile@fernhollow.example"   the value is whole without the word, which stays

/** On each side of a cut. It is more than the longest keys have. */
const WINDOW_CHARS = 256;
/** Of a string's JSON source. A line break, a tag or a bracket at the edge shows that no value goes on there. */
const ENDS_OPEN = /(?:\\[^nrt]|[^\\].|^.)(?<![>\]}"])"$/s;
const STARTS_OPEN = /^"(?! ?(?:\\[nrt]|[<[{"]))/;
const LETTERS = /^[\p{L}\s]+[.,:;]?\s?$|^[.,:;]?\s?\p{L}+$/u;
const MIXED_CASE = /\p{Ll}\p{Lu}|\p{Lu}{2}\p{Ll}/u;
/** A quote or two may stand between a label and its value. */
const MAX_GAP_CHARS = 3;

/** For each part of a message, the text around its edges, where a value could run over one. */
export function cutsIn(parts: readonly JsonNode[]): (Cuts | undefined)[] {
  const cuts: (Cuts | undefined)[] = [];
  if (parts.length < 2) return cuts;
  const texts = parts.map((part) => part.get("text"));
  const isJoined = (index: number): boolean => {
    const [before, after] = [texts[index - 1], texts[index]];
    if (before?.kind !== "string" || after?.kind !== "string") return false;
    return ENDS_OPEN.test(before.raw.slice(-3)) && STARTS_OPEN.test(after.raw.slice(0, 4));
  };
  const textAt = (index: number): string => texts[index]?.string ?? "";
  const heads: string[] = [];
  for (let index = parts.length - 1; index > 0; index--) {
    if (isJoined(index))
      heads[index] = (textAt(index).slice(0, WINDOW_CHARS) + (heads[index + 1] ?? "")).slice(0, WINDOW_CHARS);
  }
  for (const [index, head] of heads.entries()) {
    if (head === undefined) continue;
    const start = cuts[index - 1]?.start;
    const cut: Cut = [((start?.[0] ?? "") + textAt(index - 1).slice(-WINDOW_CHARS)).slice(-WINDOW_CHARS), head];
    [cuts[index - 1], cuts[index]] = [{ start, end: cut }, { start: cut }];
  }
  return cuts;
}

const isWord = (text: string): boolean => LETTERS.test(text) && !MIXED_CASE.test(text);

/** The value that lies on both sides of a cut, with offsets from the cut. */
function valueOver([tail, head]: Cut, detector: Detector): Finding[] {
  const at = tail.length;
  const found = detector.scan(tail + head).find(({ start, end }) => start < at && end > at);
  if (!found) return [];
  const [before, after] = [tail.slice(found.start), head.slice(0, found.end - at)];
  const isWholeBefore = detector.scan(tail).some(({ end }) => end >= tail.trimEnd().length);
  const isWholeAfter = valueAfter([tail, head], detector).length > 0 || detector.scan(head)[0]?.start === 0;
  const isChance = isWholeBefore ? isWholeAfter || isWord(after) : isWholeAfter && isWord(before);
  return isChance ? [] : [{ ...found, start: found.start - at, end: found.end - at }];
}

/** The value that opens the text after a cut, read with what stands before it. */
function valueAfter([tail, head]: Cut, detector: Detector): Finding[] {
  const label = `${tail.trimEnd()} `;
  return detector
    .scan(label + head)
    .map((finding) => ({ ...finding, start: finding.start - label.length, end: finding.end - label.length }))
    .filter(({ start, end }) => start >= 0 && start <= MAX_GAP_CHARS && end < WINDOW_CHARS);
}

/** Adds to a part's own findings those that only show with the parts beside it. */
export function withValuesAtCuts(text: string, own: Finding[], { start, end }: Cuts, detector: Detector): Finding[] {
  const inText = (finding: Finding, cut: number): Finding => ({
    ...finding,
    start: Math.max(0, cut + finding.start),
    end: Math.min(text.length, cut + finding.end),
  });
  const added = [
    ...(start ? [...valueOver(start, detector), ...valueAfter(start, detector)].map((each) => inText(each, 0)) : []),
    ...(end ? valueOver(end, detector).map((each) => inText(each, text.length)) : []),
  ];
  const hidden = added.filter((finding) => !finding.public && finding.start < finding.end);
  return [...mergeFindings(text, own, hidden)];
}
