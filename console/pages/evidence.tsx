import type { VNode } from "preact";
import type { EvidenceList } from "../../shared/api/evidence.ts";
import type { EvidenceUse } from "../../shared/features/evidence/use.ts";
import type { EvidenceView } from "../../shared/features/evidence/view.ts";
import { ifMissing, path } from "../api.ts";
import { words } from "../format.ts";
import { useListPages } from "../load.ts";
import { useScope } from "../scope.ts";
import { Badge, Card, RefLink, Tags, Time } from "../ui/parts.tsx";
import { Paged } from "../ui/states.tsx";
import { type Column, Table } from "../ui/table.tsx";

const tagsOf = (names: string[]): VNode => <Tags counts={[...new Set(names)].map((name) => [name])} />;

export const EVIDENCE: Column<EvidenceView>[] = [
  ["Id", ({ id }) => <code>{id}</code>],
  ["Subject", ({ subject }) => <RefLink kind="subject" to={subject} />],
  ["Purposes", ({ purpose, secondaryPurposes }) => tagsOf([purpose, ...secondaryPurposes])],
  ["Holds", ({ types, tags }) => tagsOf([...types, ...tags])],
  ["Consent", ({ consents }) => tagsOf(consents.map(({ purpose, status }) => `${purpose}: ${status}`))],
  ["Expires", ({ expiresAt }) => (expiresAt === undefined ? undefined : <Time at={expiresAt} />)],
];

export function Evidence({ session }: { session: string }): VNode {
  const { api } = useScope();
  const pages = useListPages(
    async () => (await api.get<EvidenceList>(path`/sessions/${session}/evidence`).catch(ifMissing))?.evidence ?? [],
  );
  return (
    <Card title="Evidence" about="What was registered for a purpose. Its content is never shown.">
      <Paged from={pages} empty={<p class="muted">This session holds no evidence.</p>}>
        {(rows) => <Table label="Evidence" rows={rows} columns={EVIDENCE} />}
      </Paged>
    </Card>
  );
}

const USES: Column<EvidenceUse>[] = [
  ["Evidence", ({ id }) => <code>{id}</code>],
  ["In", ({ place }) => words(place)],
  ["To", ({ to }) => to],
  ["Action", ({ action }) => <Badge of={action} />],
  ["Conflict", ({ rule }) => rule && words(rule)],
];

export const EvidenceUses = ({ uses }: { uses: EvidenceUse[] }): VNode => (
  <Table label="Uses of evidence" rows={uses} columns={USES} />
);
