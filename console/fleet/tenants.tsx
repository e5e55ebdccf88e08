import type { VNode } from "preact";
import type { TenantList } from "../../shared/api/tenants.ts";
import { ifMissing } from "../api.ts";
import { usePages } from "../load.ts";
import { linkTo } from "../location.ts";
import { useScope } from "../scope.ts";
import { DialogButton } from "../ui/dialog.tsx";
import { Field, listIn, NAME_HINT, NAME_INPUT, optionsOf, type Values } from "../ui/form.tsx";
import { PageHead } from "../ui/parts.tsx";
import { Empty, Paged } from "../ui/states.tsx";
import { BaseField, HostsField, NO_BASE } from "./tenant-fields.tsx";

const ROWS_PER_PAGE = 60;
const JURISDICTIONS = { "": "None", eu: "European Union", us: "United States", fedramp: "FedRAMP" };

export function Tenants(): VNode {
  const { api } = useScope();
  const pages = usePages(async (cursor) => {
    const page = await api.get<TenantList>("/tenants", { cursor, limit: ROWS_PER_PAGE });
    return { items: page.tenants, next: page.cursor };
  }, []);

  async function create({ id = "", hosts, base, jurisdiction }: Values): Promise<void> {
    if (await api.tenant(id).get("").catch(ifMissing)) throw new Error(`The tenant ${id} exists already.`);
    await api
      .tenant(id)
      .call("PUT", "", { allowedHosts: listIn(hosts), base: base === NO_BASE ? null : base, jurisdiction });
    location.hash = linkTo([id]);
  }

  const empty = <Empty title="No tenants yet">Create one for each team or customer that needs rules of its own.</Empty>;
  return (
    <>
      <PageHead title="Tenants" about="Each has its own policy, keys, sessions and audit log.">
        <DialogButton label="New tenant" look="primary" title="New tenant" confirm="Create" run={create}>
          <Field label="Id" hint={NAME_HINT}>
            <input name="id" {...NAME_INPUT} />
          </Field>
          <HostsField />
          <BaseField />
          <Field label="Jurisdiction" hint="Where Cloudflare keeps its objects. It cannot be changed later.">
            <select name="jurisdiction">{optionsOf(JURISDICTIONS)}</select>
          </Field>
        </DialogButton>
      </PageHead>
      <Paged from={pages} empty={empty}>
        {(tenants) => (
          <div class="tenants">
            {tenants.map(({ id }) => (
              <a key={id} class="card clip" href={linkTo([id])}>
                {id}
              </a>
            ))}
          </div>
        )}
      </Paged>
    </>
  );
}
