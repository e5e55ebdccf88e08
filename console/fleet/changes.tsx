import type { VNode } from "preact";
import type { FleetChanges } from "../../shared/api/fleet.ts";
import { words } from "../format.ts";
import { usePages } from "../load.ts";
import { useScope } from "../scope.ts";
import { PageHead, Tags, Time } from "../ui/parts.tsx";
import { Empty, Paged } from "../ui/states.tsx";
import { type Column, Table } from "../ui/table.tsx";

const ROWS_PER_PAGE = 25;

const COLUMNS: Column<FleetChanges["changes"][number]>[] = [
  ["Time", ({ at }) => <Time at={at} />],
  ["Change", ({ change }) => words(change)],
  ["By", ({ person, keyId }) => person ?? keyId],
  ["Details", ({ details }) => <Tags counts={Object.entries(details).map(([name, value]) => [`${name}: ${value}`])} />],
];

export function Changes(): VNode {
  const { api } = useScope();
  const pages = usePages(async (before) => {
    const { changes } = await api.get<FleetChanges>("/changes", { before, limit: ROWS_PER_PAGE });
    const oldest = changes.at(-1)?.seq ?? 1;
    return { items: changes, next: oldest > 1 ? oldest : undefined };
  }, []);
  const empty = <Empty title="No changes yet">No base policy has been changed, and no tenant deleted.</Empty>;
  return (
    <>
      <PageHead
        title="Changes"
        about="To base policies, and deletions of tenants. The rest is in each tenant's audit log."
      />
      <Paged from={pages} empty={empty}>
        {(rows) => <Table label="Changes" rows={rows} columns={COLUMNS} />}
      </Paged>
    </>
  );
}
