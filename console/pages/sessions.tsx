import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { SessionList, SessionTotal } from "../../shared/api/usage.ts";
import { number } from "../format.ts";
import { type Page, usePages } from "../load.ts";
import { useScope } from "../scope.ts";
import { Meter } from "../ui/charts.tsx";
import { DialogButton } from "../ui/dialog.tsx";
import { Choice, Field, type Values } from "../ui/form.tsx";
import { PageHead, RefLink, Time } from "../ui/parts.tsx";
import { Empty, Paged } from "../ui/states.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { usePeriod } from "./period.tsx";
import { Session } from "./session.tsx";

const PAGE_SIZE = 20;
/** The most that the API lists at once. */
const MAX_LISTED = 200;
const ORDERS = { recent: "Latest", cost: "Costliest" };

const COLUMNS: Column<SessionTotal>[] = [
  ["Session", ({ session }) => <RefLink kind="session" to={session} />],
  ["Subject", ({ subject }) => subject && <RefLink kind="subject" to={subject} />],
  ["Last call", ({ lastAt }) => <Time at={lastAt} />],
  ["Calls", ({ calls }) => number(calls), "number"],
  ["Refused", ({ refused }) => (refused > 0 ? <span class="badge bad">{number(refused)}</span> : undefined), "number"],
  ["Cost", ({ cost }) => number(cost), "number"],
  [
    "Budget",
    ({ cost, budgetRemaining: left }) =>
      left === null ? undefined : (
        <span class="gauge">
          <Meter value={cost} of={cost + left} /> {number(left)} left
        </span>
      ),
  ],
];

function SessionTable(): VNode {
  const { api, link } = useScope();
  const { period, start, picker } = usePeriod();
  const [order, setOrder] = useState<keyof typeof ORDERS>("recent");
  const list = async (query: object): Promise<SessionTotal[]> =>
    (await api.get<SessionList>("/usage/sessions", { from: start(), order, ...query })).sessions;

  async function latest(to?: string | number): Promise<Page<SessionTotal>> {
    const found = await list({ to, limit: PAGE_SIZE + 1 });
    return { items: found.slice(0, PAGE_SIZE), next: found[PAGE_SIZE] && found[PAGE_SIZE].lastAt + 1 };
  }

  async function costliest(skip: string | number = 0): Promise<Page<SessionTotal>> {
    const end = Number(skip) + PAGE_SIZE;
    const found = await list({ limit: Math.min(end + 1, MAX_LISTED) });
    return { items: found.slice(Number(skip), end), next: found[end] && end };
  }

  async function find({ session }: Values): Promise<void> {
    const refs = await api.call<{ session: string }>("POST", "/refs", { session });
    location.hash = link(["sessions", refs.session]);
  }

  const pages = usePages(order === "recent" ? latest : costliest, [period, order]);
  const empty = (
    <Empty title="No sessions in this period">
      Calls that send the same <code>x-weir-session</code> header share a session, with one vault and one budget.
    </Empty>
  );
  return (
    <>
      <PageHead title="Sessions" about="Listed by ref, because an id may itself be personal data.">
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
