import type { VNode } from "preact";
import type { Usage } from "../../shared/features/audit/usage-schema.ts";
import { named, number } from "../format.ts";
import { type Bar, Columns, Ranking, type Series } from "../ui/charts.tsx";
import { Card, Facts } from "../ui/parts.tsx";
import { HeatMap } from "./heat-map.tsx";
import { UsagePage } from "./period.tsx";

const MIN_BANDS = 7;

const KINDS: Series[] = [
  { name: "Sessions", tone: "accent" },
  { name: "Calls with no session", tone: "second" },
];

function barsOf(bands: Usage["spread"]["bands"]): Bar[] {
  const used = bands.findLastIndex(({ sessions, loneCalls }) => sessions + loneCalls > 0) + 1;
  return bands.slice(0, Math.max(used, MIN_BANDS)).map(({ upTo, sessions, loneCalls }, index) => {
    const values = [sessions, loneCalls];
    const above = number(bands[index - 1]?.upTo ?? 0);
    if (upTo === null) return { tick: `>${above}`, label: `Over ${above}`, values };
    if (upTo === 0) return { tick: "0", label: "No cost", values };
    return { tick: `≤${number(upTo)}`, label: `Over ${above}, up to ${number(upTo)}`, values };
  });
}

const atMost = (cost: number | null): string => (cost === null ? "–" : `${number(cost)} or less`);

const Figures = ({ usage: { by, spread } }: { usage: Usage }): VNode => (
  <>
    <Card
      title="Cost by destination and type"
      about="The values that were sent, disclosed or hidden. The stronger the shade, the higher the cost."
    >
      <HeatMap totals={by.upstreamType ?? []} />
    </Card>
    <div class="grid two">
      <Card title="Cost per session" about="A session budget near the 99% mark stops outliers and little else.">
        <Columns label="Sessions by cost" series={KINDS} bars={barsOf(spread.bands)} />
        <Facts
          of={{ "Half cost": atMost(spread.p50), "90% cost": atMost(spread.p90), "99% cost": atMost(spread.p99) }}
        />
      </Card>
      <Card title="Costliest fields" about="Where a stricter action would save the most.">
        <Ranking
          of={(by.field ?? []).map(({ labels: { upstream, operation, field }, cost }) => [
            field ? `${field} · ${upstream} ${named(operation)}` : "others",
            cost,
          ])}
        />
      </Card>
    </div>
  </>
);

export const Costs = (): VNode => (
  <UsagePage title="Costs" about="Who learns what, in points of the privacy budget">
    {(usage) => <Figures usage={usage} />}
  </UsagePage>
);
