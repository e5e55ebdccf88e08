import type { VNode } from "preact";
import type { Usage, UsageTotal } from "../../shared/features/audit/usage-schema.ts";
import { number, percent, sum, words } from "../format.ts";
import { type Bar, Columns, Ranking, type Series } from "../ui/charts.tsx";
import { Card, Stats } from "../ui/parts.tsx";
import { HOUR_MS, UsagePage } from "./period.tsx";

const VERDICTS: Series[] = [
  { name: "Allowed", tone: "accent" },
  { name: "Degraded", tone: "warn" },
  { name: "Refused", tone: "bad" },
];

const HOUR = new Intl.DateTimeFormat(undefined, { hour: "numeric", minute: "2-digit" });
const DAY = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", timeZone: "UTC" });

type Interval = Usage["series"][number];

const byVerdict = ({ calls, verdicts: { allowed = 0, degraded = 0 } }: Interval): number[] => [
  allowed,
  degraded,
  calls - allowed - degraded,
];

function barsOf({ from, to, series }: Usage, valuesOf: (interval: Interval) => number[]): Bar[] {
  const hourly = (to - from) / series.length === HOUR_MS;
  return series.map((interval) => {
    const tick = (hourly ? HOUR : DAY).format(interval.at);
    return { tick, label: hourly ? `From ${tick}` : `${tick}, UTC`, values: valuesOf(interval) };
  });
}

const countsOf = (
  totals: UsageTotal[] = [],
  label: string,
  spell: (name: string) => string = String,
): [string, number][] => totals.map(({ labels, count }) => [spell(labels[label] ?? "others"), count]);

function Figures({ usage }: { usage: Usage }): VNode {
  const { calls, cost, by, series } = usage;
  const refused = sum(series.map((interval) => byVerdict(interval)[2]));
  const types = countsOf(by.type, "type");
  return (
    <>
      <Stats
        of={[
          ["Calls", number(calls)],
          ["Values found", number(sum(types.map(([, count]) => count)))],
          ["Refused", number(refused), `${percent(refused / calls)} of calls`],
          ["Privacy cost", number(cost), `${number(cost / calls)} a call`],
        ]}
      />
      <div class="grid two">
        <Card title="Calls" about="A degraded call went out in a coarser form, to fit its budget.">
          <Columns label="Calls over time" series={VERDICTS} bars={barsOf(usage, byVerdict)} />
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
        <Card title="Values by type">
          <Ranking of={types} />
        </Card>
        <Card title="Calls by destination">
          <Ranking of={countsOf(by.upstream, "upstream")} />
        </Card>
        <Card title="Calls by verdict">
          <Ranking of={countsOf(by.verdict, "verdict", words)} />
        </Card>
      </div>
    </>
  );
}

export const Overview = (): VNode => (
  <UsagePage title="Overview" about="What your agents sent, and what Weir did about it.">
    {(usage) => <Figures usage={usage} />}
  </UsagePage>
);
