import type { VNode } from "preact";
import type { AuditPage, AuditQuery } from "../../shared/api/audit.ts";
import type { FindingTally } from "../../shared/decide/tally.ts";
import type { AuditEntry, AuditRecord } from "../../shared/features/audit/entry.ts";
import type { CallRecord } from "../../shared/features/audit/record.ts";
import { number, sum, words } from "../format.ts";
import { type Paging, usePages } from "../load.ts";
import { useScope } from "../scope.ts";
import { DialogButton } from "../ui/dialog.tsx";
import { Badge, Facts, RefLink, Tags, Time } from "../ui/parts.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { EvidenceUses } from "./evidence.tsx";

const PAGE_SIZE = 25;
const MAX_VALUES_SHOWN = 24;

export function useRecords<Kind extends AuditRecord>(query: AuditQuery): Paging<AuditEntry<Kind>> {
  const { api } = useScope();
  return usePages(
    async (cursor) => {
      const page = await api.call<AuditPage<Kind>>("POST", "/audit/query", { ...query, cursor, limit: PAGE_SIZE });
      return { items: page.entries, next: page.cursor };
    },
    [JSON.stringify(query)],
  );
}

export function FoundTypes({ findings }: { findings: FindingTally[] }): VNode {
  const byType = [...Map.groupBy(findings, ({ type }) => type)];
  return <Tags counts={byType.map(([type, rows]) => [type, sum(rows.map(({ count }) => count))])} />;
}

const FINDINGS: Column<FindingTally>[] = [
  ["In", ({ direction }) => words(direction)],
  ["Type", ({ type }) => type],
  ["Rule", ({ rule }) => <code>{rule}</code>],
  ["Field", ({ field }) => field || undefined],
  ["Action", ({ action }) => words(action)],
  ["Count", ({ count }) => number(count), "number"],
  ["Cost", ({ cost }) => number(cost), "number"],
];

export function CallDetails({ entry: { record, shard, seq } }: { entry: AuditEntry<CallRecord> }): VNode {
  const { findings } = record;
  const values = [...new Set(record.values)];
  const valueLinks = (
    <span class="tags">
      {values.slice(0, MAX_VALUES_SHOWN).map((ref) => (
        <RefLink key={ref} kind="value" to={ref} />
      ))}
      {values.length > MAX_VALUES_SHOWN && `and ${number(values.length - MAX_VALUES_SHOWN)} more`}
    </span>
  );
  return (
    <DialogButton label="Details" look="quiet" title={`Call to ${record.upstream}`} wide>
      <Facts
        of={{
          Verdict: <Badge of={record.verdict} />,
          Outcome: `${words(record.outcome)}, HTTP ${record.status}`,
          Code: record.code,
          Mode: record.observed && "Observed only",
          Time: <Time at={record.at} />,
          Operation: record.operation,
          Sink: record.sink,
          Purpose: record.purpose,
          Cost: number(record.cost),
          "Policy version": record.policyVersion,
          Key: <code>{record.keyId}</code>,
          Request: <code>{record.requestId}</code>,
          Trace: record.traceId && <code>{record.traceId}</code>,
          Session: record.session && <RefLink kind="session" to={record.session} />,
          Subject: record.subject && <RefLink kind="subject" to={record.subject} />,
          "Value refs": values.length > 0 ? valueLinks : undefined,
          Unscanned: record.unscanned,
          Withheld: record.withheld,
          Unrestored: record.unrestored,
          Retries: record.retries,
          Chain: `Record ${number(seq)} of shard ${shard}`,
        }}
      />
      {findings.length > 0 && <Table label="Findings" rows={findings} columns={FINDINGS} />}
      {record.evidence && <EvidenceUses uses={record.evidence} />}
    </DialogButton>
  );
}
