import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { SessionList } from "../../shared/api/usage.ts";
import { number } from "../format.ts";
import { type Page, usePages } from "../load.ts";
import { useScope } from "../scope.ts";
import { Meter } from "../ui/charts.tsx";
import { DialogButton } from "../ui/dialog.tsx";
import { Choice, Field, type Values } from "../ui/form.tsx";
import { Badge, PageHead, RefLink, Time } from "../ui/parts.tsx";
import { Empty, Paged } from "../ui/states.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { usePeriod } from "./period.tsx";
import { Session } from "./session.tsx";

const ROWS_PER_PAGE = 20;
const ORDERS = { recent: "Latest", cost: "Costliest" };

type Listed = SessionList["sessions"][number];

const COLUMNS: Column<Listed>[] = [
  ["Session", ({ session }) => <RefLink kind="session" to={session} />],
  ["Status", ({ status }) => status && <Badge of={status} />],
  ["Subject", ({ subject }) => subject && <RefLink kind="subject" to={subject} />],
  ["Last call", ({ lastAt }) => <Time at={lastAt} />],
  ["Calls", ({ calls }) => number(calls), "number"],
  ["Refused", ({ refused }) => (refused > 0 ? <span class="badge bad">{number(refused)}</span> : undefined), "number"],
  ["Cost", ({ cost }) => number(cost), "number"],
  [
    "Budget",
    ({ cost, status, budgetRemaining: left }) =>
      left === null || (status !== "open" && status !== "frozen") ? undefined : (
        <span class="gauge">
          <Meter value={cost} of={cost + left} /> {number(left)} left
        </span>
      ),
  ],
];

function SessionTable(): VNode {
  const { api, link } = useScope();
  const { period, start, since, picker } = usePeriod();
  const [order, setOrder] = useState<keyof typeof ORDERS>("recent");

  async function list(cursor?: string | number): Promise<Page<Listed>> {
    const page = await api.get<SessionList>("/usage/sessions", { from: start(), order, limit: ROWS_PER_PAGE, cursor });
    return { items: page.sessions, next: page.cursor };
  }

  async function find({ session }: Values): Promise<void> {
    const refs = await api.call<{ session: string }>("POST", "/refs", { session });
    location.hash = link(["sessions", refs.session]);
  }

  const pages = usePages(list, [period, order]);
  const empty = (
    <Empty title="No sessions in this period">
      Calls that send the same <code>x-weir-session</code> header share a session, with one vault and one budget.
    </Empty>
  );
  return (
    <>
      <PageHead title="Sessions" about={`Those with a call ${since}, with their figures since they began.`}>
        <Choice label="Order" options={ORDERS} value={order} onChange={setOrder} />
        {picker}
        <DialogButton label="Find by id" title="Find a session" confirm="Open" run={find}>
          <Field label="Session id" hint="As the agent sent it in x-weir-session.">
            <input name="session" required autocomplete="off" />
          </Field>
        </DialogButton>
      </PageHead>
      <Paged from={pages} empty={empty}>
        {(rows) => <Table label="Sessions" rows={rows} columns={COLUMNS} />}
      </Paged>
    </>
  );
}

export function Sessions(): VNode {
  const { item } = useScope().place;
  return item ? <Session session={item} /> : <SessionTable />;
}
