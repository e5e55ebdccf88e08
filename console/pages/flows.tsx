import type { VNode } from "preact";
import type { FlowPage, FlowQuery } from "../../shared/api/audit.ts";
import { allFlows } from "../../shared/api/flows.ts";
import type { Flow } from "../../shared/features/audit/flows.ts";
import { counted, number } from "../format.ts";
import { type Loading, useLoad } from "../load.ts";
import { useScope } from "../scope.ts";
import { Badge, Card, Time } from "../ui/parts.tsx";
import { Loaded } from "../ui/states.tsx";
import { type Column, Table } from "../ui/table.tsx";

const COLUMNS: Column<Flow>[] = [
  ["Fate", ({ fate }) => <Badge of={fate} />],
  ["Type", ({ type }) => type],
  [
    "To or from",
    ({ upstream, tool }) => (
      <>
        {upstream || "No upstream"} <span class="muted">{tool}</span>
      </>
    ),
  ],
  ["Calls", ({ calls }) => number(calls), "number"],
  ["First", ({ firstAt }) => <Time at={firstAt} />],
  ["Last", ({ lastAt }) => <Time at={lastAt} />],
];

export function useFlows(query: FlowQuery, round = 0): Loading<FlowPage> {
  const { api } = useScope();
  const load = (cursor?: string): Promise<FlowPage> => api.call("POST", "/audit/flows", { ...query, cursor });
  return useLoad(() => allFlows(load), [JSON.stringify(query), round]);
}

export const Flows = ({ title, from }: { title: string; from: Loading<FlowPage> }): VNode => (
  <Card
    title={title}
    about="Disclosed: the recipient got it, in whole or in part. Hidden: it got something else in its place. Received: a tool sent it. Unsent: nobody got it."
  >
    <Loaded from={from}>
      {({ flows, truncated }) => (
        <>
          {flows.length === 0 && <p class="muted">No call on record carried any of it.</p>}
          {flows.length > 0 && (
            <Table label={title} rows={flows} columns={COLUMNS.filter(([name]) => name !== "Type" || flows[0].type)} />
          )}
          {truncated > 0 && <p class="notice">{counted(truncated, "call")} held more values than a record can list.</p>}
        </>
      )}
    </Loaded>
  </Card>
);
