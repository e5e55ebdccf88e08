import { type Attributes, attributesOf, nanosOf } from "../../base/otlp.ts";
import type { CallRecord } from "../audit/record.ts";

const SUMS = {
  "weir.calls": { unit: "{call}", description: "Calls that have ended." },
  "weir.cost": { unit: "{point}", description: "What calls disclosed, in points of the budget." },
  "weir.findings": { unit: "{finding}", description: "Values that were found." },
  "weir.tokens": { unit: "{token}", description: "Tokens, as providers counted them." },
};
const DURATION = { name: "weir.call.duration", unit: "s", description: "From a call's arrival to its reply's end." };
const BOUNDS_SECONDS = [0.01, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300];

/** An isolate is too short-lived to keep a running total, so each export has only what is new. */
const DELTA = 1;

interface Point {
  attributes: Attributes;
  sum: number;
  /** Of a histogram. */
  buckets?: number[];
}

/** What the calls of some seconds add up to. Only names from policies become attributes, so their number is bounded. */
export class Metrics {
  readonly #points = new Map<string, Map<string, Point>>();
  size = 0;

  add(tenant: string, record: CallRecord): void {
    const route = { "weir.tenant": tenant, "weir.upstream": record.upstream };
    const outcome = { ...route, "weir.result": record.result, "error.type": record.code };
    this.#point("weir.calls", outcome).sum++;
    if (record.cost > 0) this.#point("weir.cost", route).sum += record.cost;
    for (const { direction, type, action, count } of record.findings) {
      const kind = { "weir.tenant": tenant, "weir.direction": direction, "weir.type": type, "weir.action": action };
      this.#point("weir.findings", kind).sum += count;
    }
    for (const kind of ["input", "output"] as const) {
      const count = record.tokens?.[kind];
      if (count) this.#point("weir.tokens", { ...route, "gen_ai.token.type": kind }).sum += count;
    }
    const seconds = (record.durationMs ?? 0) / 1000;
    const duration = this.#point(DURATION.name, route);
    duration.sum += seconds;
    duration.buckets ??= new Array(BOUNDS_SECONDS.length + 1).fill(0);
    duration.buckets[BOUNDS_SECONDS.filter((bound) => bound < seconds).length]++;
  }

  /** As OTLP's `metrics`, for the time between two moments. */
  encode(from: number, to: number): object[] {
    const times = { startTimeUnixNano: nanosOf(from), timeUnixNano: nanosOf(to) };
    return Array.from(this.#points, ([name, points]) => {
      const dataPoints = Array.from(points.values(), ({ attributes, sum, buckets }) => ({
        attributes: attributesOf(attributes),
        ...times,
        ...(buckets
          ? { sum, count: buckets.reduce((a, b) => a + b), bucketCounts: buckets, explicitBounds: BOUNDS_SECONDS }
          : { asDouble: sum }),
      }));
      const data = { aggregationTemporality: DELTA, dataPoints };
      if (name === DURATION.name) return { ...DURATION, histogram: data };
      return { name, ...SUMS[name as keyof typeof SUMS], sum: { ...data, isMonotonic: true } };
    });
  }

  #point(name: keyof typeof SUMS | typeof DURATION.name, attributes: Attributes): Point {
    const points = this.#points.get(name) ?? new Map<string, Point>();
    this.#points.set(name, points);
    const key = Object.values(attributes).join(" ");
    const point = points.get(key) ?? { attributes, sum: 0 };
    if (!points.has(key)) this.size++;
    points.set(key, point);
    return point;
  }
}
