// Labels for the sets of everyday text, which come with none. A model was shown each word that might be a name, and
// said whether it is one. The verdicts are kept as hashes, in text/verdicts.txt.
import { labelOf } from "../code/labels.ts";
import type { Labelled, Row } from "../labelled.ts";
import { readFillers } from "./text/templates.ts";

const UNSPACED_SET = /-(?:zh|ja|ko)$/;
const SPACED_WORD = /[\p{Script=Latin}\p{Script=Cyrillic}]+/gu;
const LONGEST_UNSPACED_NAME = 12;

const verdicts = readFillers("verdicts.txt");

/** Each word, or in text with no spaces between names and other words, each run of characters, the longest first. */
function candidatesOf(text: string, isUnspaced: boolean): [start: number, end: number][] {
  if (!isUnspaced) return [...text.matchAll(SPACED_WORD)].map(({ 0: word, index }) => [index, index + word.length]);
  return Array.from(text, (_, start) => start).flatMap((start) =>
    Array.from({ length: Math.min(LONGEST_UNSPACED_NAME, text.length - start) }, (_, more): [number, number] => [
      start,
      start + more + 1,
    ]).reverse(),
  );
}

/** Words of one name become one span. */
function addSpan(spans: Labelled[], span: Labelled, text: string): void {
  const last = spans.at(-1);
  const isSameName =
    last?.type === "person" && span.type === "person" && /^[ '’·・＝-]?$/.test(text.slice(last.end, span.start));
  if (last && isSameName) last.end = span.end;
  else spans.push(span);
}

export function withVerdicts(set: string, rows: Row[]): Row[] {
  const [people, doubted] = ["person", "unsure"].map((type) => new Set(verdicts[`${set.replace("-", "_")}_${type}`]));
  const isUnspaced = UNSPACED_SET.test(set);
  return rows.map(({ text }) => {
    const spans: Labelled[] = [];
    for (const [start, end] of candidatesOf(text, isUnspaced)) {
      if (start < (spans.at(-1)?.end ?? 0)) continue;
      const label = labelOf("name", text.slice(start, end));
      // One character is a name in one sentence and a piece of a word in the next.
      const type =
        people.has(label) && end - start > 1 ? "person" : people.has(label) || doubted.has(label) ? "unsure" : "";
      if (type) addSpan(spans, { start, end, type }, text);
    }
    return { text, spans };
  });
}
