import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { KeyInput, KeyView } from "../../shared/api/keys.ts";
import { Field, listIn, optionsOf, type Values } from "../ui/form.tsx";

const ROLES = {
  agent: "Agent: calls upstreams",
  reviewer: "Reviewer: reads the audit log and rules on approvals",
  admin: "Admin: manages this tenant",
};

export const keyInputOf = ({ name = "", role, upstreams, purposes, profile, reveal, rate }: Values): KeyInput => ({
  name,
  role: role as KeyView["role"] | undefined,
  upstreams: listIn(upstreams),
  purposes: listIn(purposes),
  profile,
  reveal: reveal ? true : undefined,
  callsPerMinute: rate ? Number(rate) : undefined,
});

/** A key's role is chosen once, so the form of an `existing` key leaves it out. */
export function KeyForm({ existing }: { existing?: KeyView }): VNode {
  const [role, setRole] = useState<string>(existing?.role ?? "agent");
  // An empty list allows nothing. A lone comma keeps it so, where an empty field would allow all.
  const listed = (names?: string[]): string | undefined => names && (names.join(", ") || ",");
  return (
    <>
      <Field label="Name">
        <input name="name" required maxLength={200} autocomplete="off" defaultValue={existing?.name} />
      </Field>
      {!existing && (
        <Field label="Role">
          <select name="role" onChange={({ currentTarget }) => setRole(currentTarget.value)}>
            {optionsOf(ROLES)}
          </select>
        </Field>
      )}
      {role === "agent" && (
        <>
          <div class="pair">
            <Field label="Upstreams" hint="With commas between them.">
              <input name="upstreams" placeholder="All" defaultValue={listed(existing?.upstreams)} />
            </Field>
            <Field label="Purposes" hint="With commas between them.">
              <input name="purposes" placeholder="All" defaultValue={listed(existing?.purposes)} />
            </Field>
            <Field label="Profile">
              <input name="profile" placeholder="None" defaultValue={existing?.profile} />
            </Field>
            <Field label="Calls a minute">
              <input
                name="rate"
                type="number"
                min={1}
                placeholder="No limit"
                defaultValue={existing?.callsPerMinute?.toString()}
              />
            </Field>
          </div>
          <label class="row">
            <input name="reveal" type="checkbox" defaultChecked={existing?.reveal} />
            May turn placeholders into values for display
          </label>
        </>
      )}
    </>
  );
}
