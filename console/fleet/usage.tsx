import type { VNode } from "preact";
import type { FleetUsage } from "../../shared/api/fleet.ts";
import { number, sum } from "../format.ts";
import { useLoad } from "../load.ts";
import { linkTo } from "../location.ts";
import { usePeriod } from "../pages/period.tsx";
import { useScope } from "../scope.ts";
import { PageHead, Stats } from "../ui/parts.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { type Column, Table } from "../ui/table.tsx";

type Row = FleetUsage["tenants"][number];

const FIGURES: [title: string, read: (row: Row) => number][] = [
  ["Calls", ({ calls }) => calls],
  ["Refused", ({ results }) => results.refused ?? 0],
  ["Failed", ({ results }) => results.failed ?? 0],
  ["Cost", ({ cost }) => cost],
  ["Tokens", ({ tokens }) => (tokens.input ?? 0) + (tokens.output ?? 0)],
];

const COLUMNS: Column<Row>[] = [
  ["Tenant", ({ id }) => <a href={linkTo([id, "overview"])}>{id}</a>],
  ...FIGURES.map(([title, read]): Column<Row> => [title, (row) => number(read(row)), "number"]),
];

export function Usage(): VNode {
  const { api } = useScope();
  const { period, start, picker } = usePeriod();
  const usage = useLoad(async () => {
    const rows: Row[] = [];
    const query = { from: start(), interval: period === "day" ? "hour" : "day", limit: 50 };
    for await (const page of api.pages<FleetUsage>("/usage", query)) rows.push(...page.tenants);
    return rows.filter(({ calls }) => calls > 0).sort((a, b) => b.calls - a.calls);
  }, [period]);
  return (
    <>
      <PageHead title="Usage" about="Every tenant that had a call, the busiest first.">
        {picker}
      </PageHead>
      <Loaded from={usage}>
        {(rows) =>
          rows.length === 0 ? (
            <Empty title="No calls in this period">No tenant's agents have called Weir.</Empty>
          ) : (
            <>
              <Stats of={FIGURES.map(([title, read]) => [title, number(sum(rows.map(read)))])} />
              <Table label="Usage by tenant" rows={rows} columns={COLUMNS} />
            </>
          )
        }
      </Loaded>
    </>
  );
}
