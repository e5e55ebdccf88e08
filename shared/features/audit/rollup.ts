import { COST_BANDS, type Counter } from "./counters.ts";
import { isPass } from "./result.ts";
import type { Usage, UsageTotal } from "./usage-schema.ts";

export const INTERVAL_MS = { hour: 3_600_000, day: 86_400_000 };
export type Interval = keyof typeof INTERVAL_MS;

/** Costs are summed in whole millionths, so that totals do not drift. */
export const toMicros = (cost: number): number => Math.round(cost * 1e6);
export const fromMicros = (micros: number): number => micros / 1e6;

/** Sums by dimension, then by the JSON of their labels. */
export type Rollup = Record<string, Record<string, [count: number, micros: number]>>;

/** Field names come from callers, so without a bound a rollup could outgrow its row. */
const MAX_LABELS_PER_DIMENSION = 500;
const REST = "{}";

function add(rollup: Rollup, dimension: string, labels: string, count: number, micros: number): void {
  rollup[dimension] ??= {};
  const sums = rollup[dimension];
  // Once the rest has an entry the dimension is full, and need not be counted again.
  const fits = labels in sums || (!(REST in sums) && Object.keys(sums).length < MAX_LABELS_PER_DIMENSION);
  const key = fits ? labels : REST;
  sums[key] ??= [0, 0];
  sums[key][0] += count;
  sums[key][1] += micros;
}

/** A sign of -1 takes back what was counted before. */
export function addCounters(rollup: Rollup, counters: readonly Counter[], sign: 1 | -1): void {
  for (const [dimension, labels, count, cost] of counters) {
    add(rollup, dimension, JSON.stringify(labels), sign * count, sign * toMicros(cost));
  }
}

export function merge(into: Rollup, from: Rollup): Rollup {
  for (const [dimension, sums] of Object.entries(from)) {
    for (const [labels, [count, micros]] of Object.entries(sums)) add(into, dimension, labels, count, micros);
  }
  return into;
}

/** Release 0.1.0 counted no results, so those of its totals are taken from their verdicts. */
export function withResults(rollup: Rollup): Rollup {
  for (const [labels, [count, micros]] of rollup.result ? [] : Object.entries(rollup.verdict ?? {})) {
    const { verdict } = JSON.parse(labels);
    add(rollup, "result", JSON.stringify({ result: isPass(verdict) ? verdict : "refused" }), count, micros);
  }
  return rollup;
}

/** A shard's figures for a period: everything in total, and the verdicts and results of each interval by its start. */
export interface PeriodRollup {
  total: Rollup;
  series: Record<number, Rollup>;
}

const totalsOf = (sums: Rollup[string] = {}): UsageTotal[] =>
  Object.entries(sums)
    .filter(([, [count, micros]]) => count > 0 || micros > 0)
    .map(([labels, [count, micros]]) => ({ labels: JSON.parse(labels), count, cost: fromMicros(micros) }))
    .sort((a, b) => b.cost - a.cost || b.count - a.count);

const countsBy = (label: string, sums: Rollup[string]): Record<string, number> =>
  Object.fromEntries(totalsOf(sums).map(({ labels, count }) => [labels[label], count]));

const sum = (numbers: number[]): number => numbers.reduce((a, b) => a + b, 0);

function callsIn({ verdict = {} }: Rollup): { calls: number; cost: number } {
  const sums = Object.values(verdict);
  return { calls: sum(sums.map(([count]) => count)), cost: fromMicros(sum(sums.map(([, micros]) => micros))) };
}

function spreadOf(totals: UsageTotal[]): Usage["spread"] {
  const bands = [...COST_BANDS, null].map((upTo) => {
    const countOf = (of: string): number =>
      totals.find(({ labels }) => labels.of === of && labels.upTo === `${upTo}`)?.count ?? 0;
    return { upTo, sessions: countOf("sessions"), loneCalls: countOf("loneCalls") };
  });
  const counts = bands.map(({ sessions, loneCalls }) => sessions + loneCalls);
  const percentile = (percent: number): number | null => {
    const wanted = Math.max(1, (sum(counts) * percent) / 100);
    return bands.find((_, index) => sum(counts.slice(0, index + 1)) >= wanted)?.upTo ?? null;
  };
  return { bands, p50: percentile(50), p90: percentile(90), p99: percentile(99) };
}

/** `from` and `to` lie on the interval's boundaries. */
export function usageOf(shards: readonly PeriodRollup[], from: number, to: number, interval: Interval): Usage {
  const whole = shards.map(({ total }) => total).reduce(merge, {});
  const { spread, allTokens, result, ...dimensions } = whole;
  const series = Array.from({ length: (to - from) / INTERVAL_MS[interval] }, (_, index) => {
    const at = from + index * INTERVAL_MS[interval];
    const rollup = shards.map(({ series }) => series[at] ?? {}).reduce(merge, {});
    return {
      at,
      ...callsIn(rollup),
      results: countsBy("result", rollup.result),
      verdicts: countsBy("verdict", rollup.verdict),
    };
  });
  const by = Object.fromEntries(Object.entries(dimensions).map(([dimension, sums]) => [dimension, totalsOf(sums)]));
  const counts = { results: countsBy("result", result), tokens: countsBy("kind", allTokens) };
  return { from, to, ...callsIn(whole), ...counts, series, by, spread: spreadOf(totalsOf(spread)) };
}
