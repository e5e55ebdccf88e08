import { MIN_PHRASE_WEIGHT } from "./fingerprints.ts";
import { countsOf, type Hit, joined, type Match, numbersIn, type Run, type Word } from "./match.ts";
import type { Piece } from "./piece.ts";

/**
 * What a text uses of each forbidden piece, given the runs of it that are `unclear`. A stray word beside clear wording is
 * no use, unless it completes a value, or the piece is there whole. A use takes in the clear wording of the piece that goes on from it.
 */
export function conflictingRuns(
  match: Match,
  unclear: ReadonlyMap<Piece, Run[]>,
  clear: ReadonlySet<Hit>,
): Map<Piece, Run[]> {
  if (unclear.size === 0) return new Map();
  const theirs = new Map([...match.sources].filter(([, sources]) => sources.some(({ piece }) => unclear.has(piece))));
  const hits = match.hits.filter(({ print }) => theirs.has(print));
  const counts = countsOf(theirs.values());
  const explained = new Set(joined(hits.filter((hit) => clear.has(hit))).flatMap(numbersIn));
  const around = new Map(joined(hits).flatMap((run) => numbersIn(run).map((number) => [number, run] as const)));
  const weightOf = (numbers: number[]): number =>
    numbers.reduce((sum, number) => sum + (match.words.get(number) as Word).weight, 0);
  // The surname after a first name that someone else has too.
  const completing = new Map<Piece, Set<number>>();
  for (const hit of hits) {
    for (const { piece, value } of clear.has(hit) ? [] : (theirs.get(hit.print) ?? [])) {
      if (value !== "tool" || !unclear.has(piece)) continue;
      const words = completing.get(piece) ?? new Set<number>();
      for (const number of numbersIn(hit)) words.add(number);
      completing.set(piece, words);
    }
  }
  // Records of one form may all lie in one run, which only the first of them takes.
  const taken = new Set<Run>();

  const runsOf = (piece: Piece, own: Run[]): Run[] => {
    const within = new Map<Run, Run[]>();
    for (const run of own) {
      const whole = around.get(run.first) as Run;
      if (!within.get(whole)?.push(run)) within.set(whole, [run]);
    }
    const isWhole = (counts.get(piece) as number) >= piece.fingerprints.whole;
    return [...within].flatMap(([whole, runs]) => {
      const words = runs.flatMap(numbersIn);
      const left = words.filter((number) => !explained.has(number));
      const isStray = left.length < words.length && weightOf(left) < MIN_PHRASE_WEIGHT;
      if (isStray && !isWhole && !left.some((number) => completing.get(piece)?.has(number))) return [];
      if (taken.has(whole)) return runs;
      taken.add(whole);
      return [whole];
    });
  };
  return new Map([...unclear].map(([piece, own]) => [piece, runsOf(piece, own)]));
}
