import type { VNode } from "preact";
import type { BasePreview } from "../../shared/api/bases.ts";
import { counted, number } from "../format.ts";
import { type Column, Table } from "../ui/table.tsx";

type Affected = { path: string; tenants: number; examples: string[] };

const SETTING: Column<Affected> = ["Setting", ({ path }) => <code>{path}</code>];
const TENANTS: Column<Affected> = [
  "Tenants",
  ({ tenants, examples }) =>
    examples.join(", ") + (tenants > examples.length ? ` and ${number(tenants - examples.length)} more` : ""),
];

const shown = (value: unknown): VNode | undefined =>
  value === undefined ? undefined : <code>{JSON.stringify(value)}</code>;

function Section<Row>({ title, rows, columns }: { title: string; rows: Row[]; columns: Column<Row>[] }): VNode | null {
  if (rows.length === 0) return null;
  return (
    <>
      <h3>{title}</h3>
      <Table label={title} rows={rows} columns={columns} />
    </>
  );
}

export const Preview = ({ of }: { of: BasePreview }): VNode => (
  <>
    {of.failures.length > 0 ? (
      <p class="notice bad">This cannot roll out, since it would break some tenants.</p>
    ) : (
      <p>
        This changes {number(of.changed)} of {counted(of.checked, "tenant")}.
      </p>
    )}
    <Section
      title="What would break"
      rows={of.failures}
      columns={[SETTING, ["Cause", ({ message }) => message], TENANTS]}
    />
    <Section
      title="What changes"
      rows={of.changes}
      columns={[SETTING, ["Before", ({ before }) => shown(before)], ["After", ({ after }) => shown(after)], TENANTS]}
    />
    <Section title="Tenants' own settings that a lock overrules" rows={of.overruled} columns={[SETTING, TENANTS]} />
    {of.truncated && <p class="muted">Only the most common entries are listed.</p>}
  </>
);
