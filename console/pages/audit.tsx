import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { AuditQuery, CollectorStatus, Verification } from "../../shared/api/audit.ts";
import type { AuditEntry, ChangeRecord } from "../../shared/features/audit/entry.ts";
import { ifMissing } from "../api.ts";
import { download } from "../download.ts";
import { counted, words } from "../format.ts";
import { useLoad, useTask } from "../load.ts";
import { useScope } from "../scope.ts";
import { Choice } from "../ui/form.tsx";
import { PageHead, Tags, Time } from "../ui/parts.tsx";
import { Empty, Fault, Paged } from "../ui/states.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { AuditFilters, useSearch } from "./audit-filters.tsx";
import { Flows, useFlows } from "./flows.tsx";
import { CALLS, useRecords, VALUE_CALLS } from "./records.tsx";

const KINDS = { call: "Calls", change: "Changes" };

const CHANGES: Column<AuditEntry<ChangeRecord>>[] = [
  ["Time", ({ record }) => <Time at={record.at} />],
  ["Change", ({ record }) => words(record.change)],
  ["By", ({ record }) => record.person ?? <code>{record.keyId}</code>],
  [
    "Details",
    ({ record }) => <Tags counts={Object.entries(record.details).map(([name, value]) => [`${name}: ${value}`])} />,
  ],
];

function ValueFlows({ query: { value, valueRef, from, to }, round }: { query: AuditQuery; round: number }): VNode {
  return <Flows title="Where this value went" from={useFlows({ value, valueRef, from, to }, round)} />;
}

function Search({ query, onSearch }: { query: AuditQuery; onSearch(query: AuditQuery): void }): VNode {
  const { kind = "call" } = query;
  const [round, setRound] = useState(0);
  const records = useRecords(query);
  const isOfValue = Boolean(query.value ?? query.valueRef);
  const columns = (kind === "change" ? CHANGES : isOfValue ? VALUE_CALLS : CALLS) as Column<AuditEntry>[];
  const empty = (
    <Empty title="No record matches">
      A value is found in any spelling, but an id must be exactly as it was sent. A call takes a moment to appear.
    </Empty>
  );
  function search(asked: AuditQuery): void {
    onSearch({ ...asked, kind });
    setRound(round + 1);
    records.reload();
  }
  return (
    <>
      <AuditFilters initial={query} onSearch={search} />
      {isOfValue && records.data?.items.length !== 0 && <ValueFlows query={query} round={round} />}
      <Paged from={records} empty={empty}>
        {(rows) => <Table label={KINDS[kind]} rows={rows} columns={columns} keyOf={({ hash }) => hash} />}
      </Paged>
    </>
  );
}

function CollectorFault(): VNode | null {
  const { api } = useScope();
  const { data } = useLoad(() => api.get<CollectorStatus>("/audit/collector").catch(ifMissing), []);
  return data?.fault ? (
    <p class="notice">
      {data.fault} Weir keeps trying, with {counted(data.waiting, "record")} waiting.
    </p>
  ) : null;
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
  const { api } = useScope();
  const [query, search] = useSearch();
  const { kind = "call" } = query;
  const [verification, setVerification] = useState<Verification>();
  const [verifying, exporting] = [useTask(), useTask()];
  const verify = async (): Promise<void> => setVerification(await api.call<Verification>("POST", "/audit/verify", {}));
  const save = async (): Promise<void> =>
    download("weir-audit.jsonl", await (await api.send("GET", "/audit/export")).blob());
  return (
    <>
      <PageHead title="Audit" about="A record of every call and change. Records hold no content.">
        <Choice label="Kind of record" options={KINDS} value={kind} onChange={(chosen) => search({ kind: chosen })} />
        <button type="button" aria-busy={verifying.busy} onClick={() => verifying.run(verify)}>
          Verify
        </button>
        <button type="button" aria-busy={exporting.busy} onClick={() => exporting.run(save)}>
          Export all
        </button>
      </PageHead>
      <Fault error={verifying.error ?? exporting.error} />
      {verification && !verifying.busy && !verifying.error && <Verified result={verification} />}
      <CollectorFault />
      <Search key={kind} query={query} onSearch={search} />
    </>
  );
}
