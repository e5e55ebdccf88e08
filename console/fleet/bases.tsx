import type { VNode } from "preact";
import type { BaseList } from "../../shared/api/bases.ts";
import { path } from "../api.ts";
import { number } from "../format.ts";
import { useListPages } from "../load.ts";
import { useScope } from "../scope.ts";
import { DialogButton } from "../ui/dialog.tsx";
import { Field, NAME_HINT, NAME_INPUT, type Values } from "../ui/form.tsx";
import { PageHead, Time } from "../ui/parts.tsx";
import { Empty, Paged } from "../ui/states.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { Base } from "./base.tsx";

type Row = BaseList["bases"][number];

function List(): VNode {
  const { api, link, announce } = useScope();
  const list = async (): Promise<Row[]> => (await api.get<BaseList>("/bases")).bases;
  const bases = useListPages(list);

  async function create({ name = "" }: Values): Promise<void> {
    if ((await list()).some((base) => base.name === name)) throw new Error(`The base policy ${name} exists already.`);
    await api.call("POST", path`/bases/${name}`, { policy: { locked: [] }, baseVersion: 0 });
    location.hash = link(["bases", name]);
  }

  async function remove(name: string): Promise<void> {
    await api.call("DELETE", path`/bases/${name}`);
    announce(`${name} is deleted.`);
    bases.reload();
  }

  const actions = ({ name, tenants }: Row): VNode | false =>
    tenants === 0 && (
      <DialogButton
        label="Delete"
        look="quiet"
        title={`Delete ${name}?`}
        confirm="Delete"
        danger
        run={() => remove(name)}
      >
        <p>No tenant uses it. All of its versions go, and this cannot be undone.</p>
      </DialogButton>
    );
  const columns: Column<Row>[] = [
    ["Name", ({ name }) => <a href={link(["bases", name])}>{name}</a>],
    ["Live version", ({ version }) => version, "number"],
    ["Tenants", ({ tenants }) => number(tenants), "number"],
    ["Changed", ({ updatedAt }) => <Time at={updatedAt} />],
    ["Actions", actions, "actions"],
  ];
  const empty = (
    <Empty title="No base policy yet">Put what all tenants share in one, and change it for all at once.</Empty>
  );
  return (
    <>
      <PageHead title="Bases" about="Policies that tenants' own policies extend.">
        <DialogButton label="New base" look="primary" title="New base policy" confirm="Create" run={create}>
          <Field label="Name" hint={NAME_HINT}>
            <input name="name" {...NAME_INPUT} />
          </Field>
        </DialogButton>
      </PageHead>
      <Paged from={bases} empty={empty}>
        {(rows) => <Table label="Base policies" rows={rows} columns={columns} keyOf={({ name }) => name} />}
      </Paged>
    </>
  );
}

export function Bases(): VNode {
  const { item } = useScope().place;
  return item ? <Base name={item} /> : <List />;
}
