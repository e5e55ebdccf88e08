import type { VNode } from "preact";
import type { CredentialList } from "../../shared/api/tenants.ts";
import { path } from "../api.ts";
import { useListPages } from "../load.ts";
import { useScope } from "../scope.ts";
import { DialogButton } from "../ui/dialog.tsx";
import { Field, NAME_HINT, NAME_INPUT, type Values } from "../ui/form.tsx";
import { PageHead, Time } from "../ui/parts.tsx";
import { Empty, Paged } from "../ui/states.tsx";
import { type Column, Table } from "../ui/table.tsx";

type Credential = CredentialList["credentials"][number];

const ValueField = (): VNode => (
  <Field label="Value" hint="It is stored encrypted, and nobody can read it back.">
    <input name="value" type="password" required autocomplete="off" />
  </Field>
);

export function Credentials(): VNode {
  const { api, announce } = useScope();
  const list = async (): Promise<Credential[]> => (await api.get<CredentialList>("/credentials")).credentials;
  const credentials = useListPages(list);

  async function change(method: "PUT" | "DELETE", name: string, body?: Values): Promise<void> {
    await api.call(method, path`/credentials/${name}`, body);
    announce(`${name} is ${method === "PUT" ? "stored" : "deleted"}.`);
    credentials.reload();
  }

  async function add({ name = "", value }: Values): Promise<void> {
    if ((await list()).some((stored) => stored.name === name))
      throw new Error(`${name} is stored already. Use Replace to change it.`);
    await change("PUT", name, { value });
  }

  const actions = ({ name }: Credential): VNode => (
    <>
      <DialogButton
        label="Replace"
        look="quiet"
        title={`Replace ${name}?`}
        confirm="Replace"
        run={(values) => change("PUT", name, values)}
      >
        <ValueField />
      </DialogButton>
      <DialogButton
        label="Delete"
        look="quiet"
        title={`Delete ${name}?`}
        confirm="Delete"
        danger
        run={() => change("DELETE", name)}
      >
        <p>Calls to an upstream that needs it will fail. This cannot be undone.</p>
      </DialogButton>
    </>
  );
  const columns: Column<Credential>[] = [
    ["Name", ({ name }) => <b class="mono">{name}</b>],
    ["Stored", ({ updatedAt }) => <Time at={updatedAt} />],
    ["Actions", actions, "actions"],
  ];
  const empty = (
    <Empty title="No credentials yet">
      Store a provider's API key under the name that the policy gives it, like <code>OPENAI_API_KEY</code>. Agents then
      never hold it.
    </Empty>
  );
  return (
    <>
      <PageHead title="Credentials" about="What Weir presents to upstreams. They can be written, but never read.">
        <DialogButton label="New credential" look="primary" title="New credential" confirm="Store" run={add}>
          <Field label="Name" hint={NAME_HINT}>
            <input name="name" {...NAME_INPUT} />
          </Field>
          <ValueField />
        </DialogButton>
      </PageHead>
      <Paged from={credentials} empty={empty}>
        {(rows) => <Table label="Credentials" rows={rows} columns={columns} keyOf={({ name }) => name} />}
      </Paged>
    </>
  );
}
