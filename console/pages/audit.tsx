import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { AuditQuery, Verification } from "../../shared/api/audit.ts";
import type { AuditEntry, AuditRecord, ChangeRecord } from "../../shared/features/audit/entry.ts";
import type { CallRecord } from "../../shared/features/audit/record.ts";
import { download } from "../download.ts";
import { counted, named, number, words } from "../format.ts";
import { useTask } from "../load.ts";
import { useScope } from "../scope.ts";
import { Choice } from "../ui/form.tsx";
import { Badge, PageHead, RefLink, Tags, Time } from "../ui/parts.tsx";
import { Empty, Fault, Paged } from "../ui/states.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { AuditFilters, linkedFilter } from "./audit-filters.tsx";
import { CallDetails, FoundTypes, useRecords } from "./records.tsx";

const KINDS = { call: "Calls", change: "Changes" };

const CALLS: Column<AuditEntry<CallRecord>>[] = [
  ["Time", ({ record }) => <Time at={record.at} />],
  [
    "Destination",
    ({ record }) => (
      <>
        {record.upstream} <span class="muted">{named(record.operation)}</span>
      </>
    ),
  ],
  ["Verdict", ({ record }) => <Badge of={record.verdict} />],
  ["Found", ({ record }) => <FoundTypes findings={record.findings} />],
  ["Session", ({ record }) => record.session && <RefLink kind="session" to={record.session} />],
  ["Cost", ({ record }) => number(record.cost), "number"],
  ["Details", (entry) => <CallDetails entry={entry} />, "actions"],
];

const CHANGES: Column<AuditEntry<ChangeRecord>>[] = [
  ["Time", ({ record }) => <Time at={record.at} />],
  ["Change", ({ record }) => words(record.change)],
  ["By", ({ record }) => <code>{record.keyId}</code>],
  [
    "Details",
    ({ record }) => <Tags counts={Object.entries(record.details).map(([name, value]) => [`${name}: ${value}`])} />,
  ],
];

interface SearchProps<Kind extends AuditRecord> {
  kind: keyof typeof KINDS;
  columns: Column<AuditEntry<Kind>>[];
  initial?: AuditQuery;
}

function Search<Kind extends AuditRecord>({ kind, columns, initial = {} }: SearchProps<Kind>): VNode {
  const [filters, setFilters] = useState(initial);
  const records = useRecords<Kind>({ kind, ...filters });
  const empty = (
    <Empty title="No record matches">
      The log holds hashes, so a value or an id must be given exactly as it was sent. A call takes a moment to appear.
    </Empty>
  );
  function search(asked: AuditQuery): void {
    setFilters(asked);
    records.reload();
  }
  return (
    <>
      <AuditFilters ofCalls={kind === "call"} initial={initial} onSearch={search} />
      <Paged from={records} empty={empty}>
        {(rows) => <Table label={KINDS[kind]} rows={rows} columns={columns} keyOf={({ hash }) => hash} />}
      </Paged>
    </>
  );
}

const Verified = ({ result: { ok, records, problems } }: { result: Verification }): VNode => (
  <div class={ok ? "notice good" : "notice bad"} role="alert">
    <div>
      {ok ? "The log is intact" : "The log is damaged"}: {counted(records, "record")} checked.
      {problems.map(({ shard, seq, message }) => (
        <p key={`${shard} ${seq} ${message}`}>
          Shard {shard}, record {seq}: {message}
        </p>
      ))}
    </div>
  </div>
);

export function Audit(): VNode {
  const { api, place } = useScope();
  const [kind, setKind] = useState<keyof typeof KINDS>("call");
  const [verification, setVerification] = useState<Verification>();
  const [verifying, exporting] = [useTask(), useTask()];
  const verify = async (): Promise<void> => setVerification(await api.call<Verification>("POST", "/audit/verify", {}));
  const save = async (): Promise<void> =>
    download("weir-audit.jsonl", await (await api.send("GET", "/audit/export")).blob());
  return (
    <>
      <PageHead title="Audit" about="A record of every call and change. Records hold no content.">
        <Choice label="Kind of record" options={KINDS} value={kind} onChange={setKind} />
        <button type="button" aria-busy={verifying.busy} onClick={() => verifying.run(verify)}>
          Verify
        </button>
        <button type="button" aria-busy={exporting.busy} onClick={() => exporting.run(save)}>
          Export all
        </button>
      </PageHead>
      <Fault error={verifying.error ?? exporting.error} />
      {verification && !verifying.busy && !verifying.error && <Verified result={verification} />}
      {kind === "call" ? (
        <Search key={kind} kind={kind} columns={CALLS} initial={linkedFilter(place.query)} />
      ) : (
        <Search key={kind} kind={kind} columns={CHANGES} />
      )}
    </>
  );
}
