import type { VNode } from "preact";
import type { ExportPage } from "../../shared/api/fleet.ts";
import type { Deletion, TenantView } from "../../shared/api/tenants.ts";
import { download } from "../download.ts";
import { useLoad, useTask } from "../load.ts";
import { ALL_TENANTS, linkTo } from "../location.ts";
import { useScope } from "../scope.ts";
import { DialogButton } from "../ui/dialog.tsx";
import { Field, listIn, type Values } from "../ui/form.tsx";
import { Card, Facts, PageHead, Tags, Time } from "../ui/parts.tsx";
import { Fault, Loaded } from "../ui/states.tsx";
import { BaseField, HostsField, NO_BASE } from "./tenant-fields.tsx";

function Export({ id }: { id: string }): VNode {
  const { api } = useScope();
  const task = useTask();
  async function save(): Promise<void> {
    const lines: string[] = [];
    for await (const { entries } of api.pages<ExportPage>("/export")) {
      lines.push(entries.map((entry) => `${JSON.stringify(entry)}\n`).join(""));
    }
    download(`${id}.jsonl`, new Blob(lines));
  }
  return (
    <Card
      title="Export"
      about="Its settings, policies, approvals, sessions and subjects. The audit log has an export of its own."
    >
      <Fault error={task.error} />
      <div class="row">
        <button type="button" aria-busy={task.busy} onClick={() => task.run(save)}>
          Export the tenant
        </button>
      </div>
    </Card>
  );
}

function Delete({ id }: { id: string }): VNode {
  const { api, announce } = useScope();
  async function remove({ typed }: Values): Promise<void> {
    if (typed !== id) throw new Error(`Type ${id} to delete this tenant.`);
    for (let done = false; !done; ) ({ done } = await api.call<Deletion>("DELETE", ""));
    announce(`${id} is deleted.`);
    location.hash = linkTo([ALL_TENANTS]);
  }
  return (
    <Card title="Delete" about="With its keys, policies, sessions, subjects, approvals and audit log.">
      <div class="row">
        <DialogButton label="Delete the tenant" title={`Delete ${id}?`} confirm="Delete" danger run={remove}>
          <p>Its agents are refused from now on. This cannot be undone, so export first what has to be kept.</p>
          <Field label="The tenant's id">
            <input name="typed" required autocomplete="off" />
          </Field>
        </DialogButton>
      </div>
    </Card>
  );
}

export function Settings(): VNode {
  const { api, isOperator, announce } = useScope();
  const tenant = useLoad(() => api.get<TenantView>(""), []);

  async function change({ hosts, base }: Values): Promise<void> {
    await api.call("PUT", "", { allowedHosts: listIn(hosts) ?? [], base: base === NO_BASE ? null : base });
    announce("The settings are saved.");
    tenant.reload();
  }

  return (
    <>
      <PageHead title="Settings" about="What the operator has set for this tenant.">
        {isOperator && tenant.data && (
          <DialogButton
            label="Change"
            look="primary"
            title={`Settings of ${tenant.data.id}`}
            confirm="Save"
            run={change}
          >
            <HostsField hosts={tenant.data.allowedHosts} />
            <BaseField current={tenant.data.base} />
          </DialogButton>
        )}
      </PageHead>
      <Loaded from={tenant}>
        {({ id, createdAt, allowedHosts, base, jurisdiction, deleting }) => (
          <>
            {deleting && <p class="notice bad">Its deletion has begun and is not done. Delete it again to finish.</p>}
            <Card title={id}>
              <Facts
                of={{
                  Created: <Time at={createdAt} />,
                  "Allowed hosts": <Tags counts={allowedHosts.map((host) => [host])} />,
                  "Base policy": base ?? "None",
                  Jurisdiction: jurisdiction ?? "None",
                }}
              />
            </Card>
            <Export id={id} />
            {isOperator && <Delete id={id} />}
          </>
        )}
      </Loaded>
    </>
  );
}
