import type { Finding } from "./types.ts";

const length = (finding: Finding): number => finding.end - finding.start;

/** Below zero when `a` names the overlap: a certain format before a generic rule, then the longer, then the surer. */
function precedence(a: Finding, b: Finding): number {
  const covers = (x: Finding, y: Finding): number => Number(!x.generic && length(x) * 2 >= length(y));
  return (
    covers(b, a) - covers(a, b) ||
    length(b) - length(a) ||
    b.confidence - a.confidence ||
    (a.rule < b.rule ? -1 : Number(a.rule > b.rule))
  );
}

const byPosition = (a: Finding, b: Finding): number => a.start - b.start || b.end - a.end || precedence(a, b);

/** A secret inside anything else makes the whole a secret, since no policy treats a secret more lightly. */
function winner(a: Finding, b: Finding): Finding {
  const isKey = (finding: Finding): boolean => finding.type === "secret" && !finding.generic;
  if (isKey(a) !== isKey(b)) return isKey(a) ? a : b;
  return precedence(a, b) <= 0 ? a : b;
}

function merge(sorted: Finding[]): Finding[] {
  const merged: Finding[] = [];
  for (let next = 0; next < sorted.length; ) {
    let best = sorted[next++];
    let { start, end } = best;
    for (; next < sorted.length && sorted[next].start < end; next++) {
      end = Math.max(end, sorted[next].end);
      best = winner(best, sorted[next]);
    }
    merged.push(best.start === start && best.end === end ? best : { ...best, start, end });
  }
  return merged;
}

/**
 * Puts findings in order and joins those that overlap into one, so every character that was found stays covered.
 * A public figure passes, so it gives way to anything that it touches.
 */
export function settleOverlaps(findings: Finding[]): Finding[] {
  if (findings.length < 2) return findings;
  const sorted = findings.toSorted(byPosition);
  const hidden = merge(sorted.filter((finding) => !finding.public));
  let next = 0;
  const passing = merge(sorted.filter((finding) => finding.public)).filter(({ start, end }) => {
    while (next < hidden.length && hidden[next].end <= start) next++;
    return next === hidden.length || hidden[next].start >= end;
  });
  return passing.length === 0 ? hidden : [...hidden, ...passing].sort(byPosition);
}
