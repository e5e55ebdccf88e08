import type { Span } from "../../base/text.ts";
import { byStart } from "../../base/text.ts";
import type { Finding } from "../types.ts";

const SUBSTANCE = /[\p{L}\p{N}](?:.*[\p{L}\p{N}])?/su;

/** The part of a finding between two offsets, less the punctuation around it. */
function remainder(text: string, finding: Finding, start: number, end: number): Finding[] {
  if (start === finding.start && end === finding.end) return [finding];
  const substance = start < end ? SUBSTANCE.exec(text.slice(start, end)) : null;
  if (!substance) return [];
  return [{ ...finding, start: start + substance.index, end: start + substance.index + substance[0].length }];
}

/** Joins detected and known values: the earlier and longer wins, and what sticks out of it stays covered. */
export function mergeFindings(
  text: string,
  detected: readonly Finding[],
  known: readonly Finding[],
): readonly Finding[] {
  if (known.length === 0) return detected;
  const merged: Finding[] = [];
  let covered = 0;
  for (const finding of [...detected, ...known].sort(byStart)) {
    merged.push(...remainder(text, finding, Math.max(finding.start, covered), finding.end));
    covered = Math.max(covered, finding.end);
  }
  return merged;
}

/** Cuts `holes` out of the findings. Both are in order. */
export function subtractSpans(text: string, findings: readonly Finding[], holes: readonly Span[]): readonly Finding[] {
  if (holes.length === 0) return findings;
  const rest: Finding[] = [];
  let first = 0;
  for (const finding of findings) {
    while (first < holes.length && holes[first].end <= finding.start) first++;
    let from = finding.start;
    for (let index = first; index < holes.length && holes[index].start < finding.end; index++) {
      rest.push(...remainder(text, finding, from, holes[index].start));
      from = holes[index].end;
    }
    rest.push(...remainder(text, finding, from, finding.end));
  }
  return rest;
}
