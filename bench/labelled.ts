import { readFileSync } from "node:fs";
import type { Span } from "../shared/base/text.ts";

export interface Labelled extends Span {
  type: string;
}

export interface Row {
  text: string;
  spans: Labelled[];
  /** The one type that this row is labelled for. */
  only_type?: string;
}

export const readLines = (path: string): string[] => readFileSync(path, "utf8").split(/\r?\n/).filter(Boolean);

export const readJsonLines = <T = Row>(path: string): T[] => readLines(path).map((line) => JSON.parse(line));

export interface Tally {
  /** Labelled spans, and those whose every letter and digit is inside some finding, of any type. */
  labelled: number;
  hidden: number;
  /** Findings, and those that lie at least half inside labelled spans, of any type. */
  found: number;
  right: number;
}

export function isHidden(text: string, span: Span, findings: Span[]): boolean {
  for (let at = span.start; at < span.end; at++) {
    if (/[\p{L}\p{N}]/u.test(text[at]) && !findings.some(({ start, end }) => start <= at && at < end)) return false;
  }
  return true;
}

export function isRight(finding: Span, spans: Span[]): boolean {
  const overlaps = spans.map(({ start, end }) =>
    Math.max(0, Math.min(end, finding.end) - Math.max(start, finding.start)),
  );
  return 2 * overlaps.reduce((sum, overlap) => sum + overlap, 0) >= finding.end - finding.start;
}

/** Counts for each of `types` that the rows label at all. */
export function tally(rows: Row[], find: (text: string) => Labelled[], types: readonly string[]): Map<string, Tally> {
  const labelled = types.filter((type) => rows.some((row) => row.spans.some((span) => span.type === type)));
  const tallies = new Map(labelled.map((type) => [type, { labelled: 0, hidden: 0, found: 0, right: 0 }]));
  for (const row of rows) {
    const findings = find(row.text);
    for (const [type, counts] of tallies) {
      if ((row.only_type ?? type) !== type) continue;
      const spans = row.spans.filter((span) => span.type === type);
      const found = findings.filter((finding) => finding.type === type);
      counts.labelled += spans.length;
      counts.hidden += spans.filter((span) => isHidden(row.text, span, findings)).length;
      counts.found += found.length;
      counts.right += found.filter((finding) => isRight(finding, row.spans)).length;
    }
  }
  return tallies;
}

export function rates(tallies: Iterable<Tally>): { recall: number; precision: number } {
  const all = [...tallies];
  const sum = (key: keyof Tally): number => all.reduce((total, counts) => total + counts[key], 0);
  return { recall: sum("hidden") / sum("labelled"), precision: sum("right") / Math.max(1, sum("found")) };
}
