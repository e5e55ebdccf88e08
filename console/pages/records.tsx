import type { VNode } from "preact";
import type { AuditPage, AuditQuery } from "../../shared/api/audit.ts";
import type { FindingTally } from "../../shared/decide/tally.ts";
import type { AuditEntry, AuditRecord } from "../../shared/features/audit/entry.ts";
import type { CallRecord } from "../../shared/features/audit/record.ts";
import { fateOf, resultOf, wasSent } from "../../shared/features/audit/result.ts";
import { named, number, sum, words } from "../format.ts";
import { type Paging, usePages } from "../load.ts";
import { useScope } from "../scope.ts";
import { DialogButton } from "../ui/dialog.tsx";
import { Badge, Facts, RefLink, Tags, Time } from "../ui/parts.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { EvidenceUses } from "./evidence.tsx";

const ROWS_PER_PAGE = 25;
const MAX_VALUES_SHOWN = 24;

export function useRecords<Kind extends AuditRecord>(query: AuditQuery): Paging<AuditEntry<Kind>> {
  const { api } = useScope();
  return usePages(
    async (cursor) => {
      const page = await api.call<AuditPage<Kind>>("POST", "/audit/query", { ...query, cursor, limit: ROWS_PER_PAGE });
      return { items: page.entries, next: page.cursor };
    },
    [JSON.stringify(query)],
  );
}

export function FoundTypes({ findings }: { findings: FindingTally[] }): VNode {
  const byType = [...Map.groupBy(findings, ({ type }) => type)];
  return <Tags counts={byType.map(([type, rows]) => [type, sum(rows.map(({ count }) => count))])} />;
}

type Entry = AuditEntry<CallRecord>;

const findingColumns = (record: CallRecord): Column<FindingTally>[] => [
  ["Fate", (row) => <Badge of={fateOf(row, record)} />],
  ["Type", ({ type }) => type],
  ["Rule", ({ rule }) => <code>{rule}</code>],
  ["Field", ({ field }) => field || undefined],
  [record.observed ? "If enforced" : wasSent(record) ? "Action" : "If sent", ({ action }) => words(action)],
  ["Count", ({ count }) => number(count), "number"],
  ["Cost", ({ cost }) => number(cost), "number"],
];

export const CALLS: Column<Entry>[] = [
  ["Time", ({ record }) => <Time at={record.at} />],
  [
    "Destination",
    ({ record }) => (
      <>
        {record.upstream} <span class="muted">{record.model ?? named(record.operation)}</span>
      </>
    ),
  ],
  ["Result", ({ record }) => <Badge of={resultOf(record)} />],
  ["Found", ({ record }) => <FoundTypes findings={record.findings} />],
  ["Session", ({ record }) => record.session && <RefLink kind="session" to={record.session} />],
  ["Cost", ({ record }) => number(record.cost), "number"],
  ["Details", (entry) => <CallDetails entry={entry} />, "actions"],
];

const Matches = ({ matches = [] }: Entry): VNode => (
  <span class="tags">
    {matches.length === 0 && <span class="muted">Not recorded</span>}
    {[...new Set(matches.map(({ fate }) => fate))].map((fate) => (
      <Badge key={fate} of={fate} />
    ))}
    {matches.length > 0 && matches.every(({ resent }) => resent) && <span class="muted">in history</span>}
  </span>
);

export const VALUE_CALLS = CALLS.toSpliced(
  3,
  1,
  ["This value", (entry) => <Matches {...entry} />],
  ["Subject", ({ record }) => record.subject && <RefLink kind="subject" to={record.subject} />],
);

/** The history of a session is not counted again, so the table of findings leaves it out. */
function resentIn({ groups = [] }: CallRecord): VNode | undefined {
  const kinds = new Set(groups.filter(({ resent }) => resent).map(({ type, fate }) => `${type}: ${fate}`));
  return kinds.size > 0 ? <Tags counts={[...kinds].map((kind) => [kind])} /> : undefined;
}

function Cause({ record }: Pick<Entry, "record">): VNode | null {
  const { message, code, observed } = record;
  const result = resultOf(record);
  const cause = message ?? (code && words(code));
  if (result === "refused" || (result === "failed" && cause)) return <p class="notice bad">{cause}</p>;
  if (!observed && result !== "dry_run") return null;
  const truth =
    result === "dry_run"
      ? "This was a dry run: nothing was sent."
      : "Nothing was enforced: it went out with its real values.";
  return (
    <p class="notice">
      {truth} {cause && `Otherwise it would have been refused. ${cause}`}
    </p>
  );
}

export function CallDetails({ entry: { record, shard, seq } }: { entry: AuditEntry<CallRecord> }): VNode {
  const { findings, tokens, durationMs, price } = record;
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
      <Cause record={record} />
      <Facts
        of={{
          Result: <Badge of={resultOf(record)} />,
          Verdict: words(record.verdict),
          Outcome: record.status ? `${words(record.outcome)}, HTTP ${record.status}` : words(record.outcome),
          Code: record.code,
          Time: <Time at={record.at} />,
          Took: durationMs === undefined ? undefined : `${number(durationMs)} ms`,
          Operation: record.operation,
          Model: record.model,
          Tokens:
            tokens &&
            Object.entries(tokens)
              .map(([kind, count]) => `${number(count)} ${kind}`)
              .join(", "),
          Sink: record.sink,
          Purpose: record.purpose,
          Cost: number(record.cost),
          "Would have cost": price === undefined ? undefined : number(price),
          "Policy version": record.policyVersion,
          Base: record.base,
          Key: <code>{record.keyId}</code>,
          Request: <code>{record.requestId}</code>,
          Trace: record.traceId && <code>{record.traceId}</code>,
          Session: record.session && <RefLink kind="session" to={record.session} />,
          Subject: record.subject && <RefLink kind="subject" to={record.subject} />,
          "Value refs": values.length > 0 ? valueLinks : undefined,
          "Resent in history": resentIn(record),
          Unscanned: record.unscanned,
          Withheld: record.withheld,
          Unrestored: record.unrestored,
          Retries: record.retries,
          Chain: `Record ${number(seq)} of shard ${shard}`,
        }}
      />
      {findings.length > 0 && <Table label="Findings" rows={findings} columns={findingColumns(record)} />}
      {record.evidence && <EvidenceUses uses={record.evidence} />}
    </DialogButton>
  );
}
