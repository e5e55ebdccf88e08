import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { BaseList } from "../../shared/api/bases.ts";
import { useLoad } from "../load.ts";
import { useScope } from "../scope.ts";
import { Field, optionsOf } from "../ui/form.tsx";
import { Loaded } from "../ui/states.tsx";

export const HostsField = ({ hosts = [] }: { hosts?: string[] }): VNode => (
  <Field label="Allowed hosts" hint="Where its own admins may point an upstream, with commas between them.">
    <input name="hosts" defaultValue={hosts.join(", ")} placeholder="api.openai.com, *.example.com" />
  </Field>
);

/** Its value is `NO_BASE` for none. A form that is sent before it has loaded has no value, and changes nothing. */
export const NO_BASE = "-";

export function BaseField({ current = NO_BASE }: { current?: string }): VNode {
  const { root } = useScope();
  const [chosen, choose] = useState(current);
  const list = useLoad(() => root.get<BaseList>("/bases"), []);
  return (
    <Loaded from={list}>
      {({ bases }) => (
        <Field label="Base policy" hint="Its own policy extends this one.">
          <select name="base" value={chosen} onChange={(event) => choose(event.currentTarget.value)}>
            {optionsOf({ [NO_BASE]: "None", ...Object.fromEntries(bases.map(({ name }) => [name, name])) })}
          </select>
        </Field>
      )}
    </Loaded>
  );
}
