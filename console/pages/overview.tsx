import type { VNode } from "preact";
import type { Usage, UsageTotal } from "../../shared/features/audit/usage-schema.ts";
import { number, percent, sum } from "../format.ts";
import { type Bar, Columns, Ranking, type Series } from "../ui/charts.tsx";
import { Card, Stats } from "../ui/parts.tsx";
import { HOUR_MS, UsagePage } from "./period.tsx";

const RESULTS: Series[] = [
  { name: "Allowed", tone: "accent" },
  { name: "Degraded", tone: "second" },
  { name: "Observed", tone: "warn" },
  { name: "Refused", tone: "bad" },
  { name: "Failed", tone: "grey" },
  { name: "Unfinished", tone: "edge" },
];

const HOUR = new Intl.DateTimeFormat(undefined, { hour: "numeric", minute: "2-digit" });
const DAY = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", timeZone: "UTC" });

type Interval = Usage["series"][number];

function barsOf({ from, to, series }: Usage, valuesOf: (interval: Interval) => number[]): Bar[] {
  const hourly = (to - from) / series.length === HOUR_MS;
  return series.map((interval) => {
    const tick = (hourly ? HOUR : DAY).format(interval.at);
    return { tick, label: hourly ? `From ${tick}` : `${tick}, UTC`, values: valuesOf(interval) };
  });
}

const countsOf = (totals: UsageTotal[] = [], label: string): [string, number][] =>
  totals.map(({ labels, count }) => [labels[label] ?? "others", count]);

function Figures({ usage }: { usage: Usage }): VNode {
  const { calls, cost, by, results, tokens } = usage;
  const refused = results.refused ?? 0;
  const withFate = (fate: string): UsageTotal[] => (by.fate ?? []).filter(({ labels }) => labels.fate === fate);
  const valuesWith = (fate: string): string => number(sum(withFate(fate).map(({ count }) => count)));
  const series = RESULTS.filter(({ name }) => results[name.toLowerCase()]);
  const byResult = (interval: Interval): number[] =>
    series.map(({ name }) => interval.results[name.toLowerCase()] ?? 0);
  const allTokens = (tokens.input ?? 0) + (tokens.output ?? 0);
  return (
    <>
      <Stats
        of={[
          ["Calls", number(calls), allTokens > 0 ? `${number(allTokens)} tokens` : undefined],
          ["Refused", number(refused), `${percent(refused / calls)} of calls`],
          ["Values hidden", valuesWith("hidden")],
          ["Values disclosed", valuesWith("disclosed")],
          ["Privacy cost", number(cost), `${number(cost / calls)} a call`],
        ]}
      />
      <div class="grid two">
        <Card title="Calls" about="By what became of them. Dry runs are not counted.">
          <Columns label="Calls over time" series={series} bars={barsOf(usage, byResult)} />
        </Card>
        <Card title="Privacy cost" about="Points charged for what was disclosed. A placeholder costs nothing.">
          <Columns
            label="Cost over time"
            series={[{ name: "Cost", tone: "second" }]}
            bars={barsOf(usage, (interval) => [interval.cost])}
          />
        </Card>
      </div>
      <div class="grid three">
        <Card title="Values found, by type">
          <Ranking of={countsOf(by.type, "type")} />
        </Card>
        <Card title="Calls by destination">
          <Ranking of={countsOf(by.upstream, "upstream")} />
        </Card>
        <Card title="Values disclosed, by type">
          <Ranking of={countsOf(withFate("disclosed"), "type")} />
        </Card>
      </div>
    </>
  );
}

export const Overview = (): VNode => (
  <UsagePage title="Overview" about="What your agents sent, and what Weir did about it">
    {(usage) => <Figures usage={usage} />}
  </UsagePage>
);
