import type { VNode } from "preact";
import type { SessionView } from "../../shared/api/sessions.ts";
import type { AuditEntry } from "../../shared/features/audit/entry.ts";
import type { CallRecord } from "../../shared/features/audit/record.ts";
import { resultOf } from "../../shared/features/audit/result.ts";
import { ifMissing, path } from "../api.ts";
import { named, number } from "../format.ts";
import { useLoad } from "../load.ts";
import { useScope } from "../scope.ts";
import { Meter, Ranking } from "../ui/charts.tsx";
import { Badge, Card, Facts, PageHead, RefLink, Tags, Time } from "../ui/parts.tsx";
import { Empty, Loaded, Paged } from "../ui/states.tsx";
import { Evidence } from "./evidence.tsx";
import { CallDetails, FoundTypes, useRecords } from "./records.tsx";
import { SessionActions } from "./session-actions.tsx";

function CallerLimits({ view }: { view: SessionView }): VNode {
  const { limit, spent, granted, remaining } = view.budget;
  return (
    <>
      <Card title="Budget">
        <p class="figure">
          {number(remaining)} <small>of {number(limit + granted)} left</small>
        </p>
        <Meter value={spent} of={limit + granted} tone={remaining > 0 ? "accent" : "bad"} />
        <Facts
          of={{
            Status: <Badge of={view.status} />,
            Spent: number(spent),
            Granted: granted > 0 ? number(granted) : undefined,
            Subject: view.subject && <RefLink kind="subject" to={view.subject} />,
            Began: <Time at={view.createdAt} />,
            Expires: <Time at={view.expiresAt} />,
          }}
        />
      </Card>
      <Card title="Values in the vault">
        <Ranking of={Object.entries(view.values)} />
      </Card>
    </>
  );
}

function Step({ entry }: { entry: AuditEntry<CallRecord> }): VNode {
  const { at, upstream, operation, cost, budgetRemaining, findings, evidence = [] } = entry.record;
  const uses = new Set(evidence.map(({ id, action }) => `${id}: ${action}`));
  return (
    <li>
      <div class="row">
        <b>{upstream}</b>
        <span class="muted">{named(operation)}</span>
        <Badge of={resultOf(entry.record)} />
        <span class="muted small push">
          <Time at={at} />
        </span>
      </div>
      <div class="row">
        {findings.length > 0 ? <FoundTypes findings={findings} /> : <span class="muted">Nothing new was found</span>}
        {uses.size > 0 && <Tags counts={[...uses].map((use) => [use])} />}
        <div class="row push">
          <span>
            Cost {number(cost)}
            {budgetRemaining !== undefined && <span class="muted"> · {number(budgetRemaining)} left</span>}
          </span>
          <CallDetails entry={entry} />
        </div>
      </div>
    </li>
  );
}

export function Session({ session }: { session: string }): VNode {
  const { api, isAdmin, link } = useScope();
  const state = useLoad(
    async () => ({ view: await api.get<SessionView>(path`/sessions/${session}`).catch(ifMissing) }),
    [],
  );
  const calls = useRecords<CallRecord>({ sessionRef: session, order: "oldest" });
  const view = state.data?.view;
  const gone = (
    <Empty title="Nothing is held">
      This session has expired, was erased or never began. If it was frozen or closed when it was erased, its calls stay
      refused.
    </Empty>
  );
  const about = (
    <>
      <a href={link(["sessions"])}>Sessions</a> / <span class="mono">{session}</span>
    </>
  );
  return (
    <>
      <PageHead title="Session" about={about}>
        {isAdmin && view && <SessionActions view={view} onChange={state.reload} />}
      </PageHead>
      <div class="grid aside">
        <Loaded from={state}>{() => (view ? <CallerLimits view={view} /> : gone)}</Loaded>
        <div class="stack">
          <Card title="Timeline" about="Oldest first. History that the session has seen is not counted again.">
            <Paged from={calls} empty={<p class="muted">The audit log has no call of this session.</p>}>
              {(entries) => (
                <ol class="timeline">
                  {entries.map((entry) => (
                    <Step key={entry.hash} entry={entry} />
                  ))}
                </ol>
              )}
            </Paged>
          </Card>
          {view && <Evidence key={view.status} session={session} />}
        </div>
      </div>
    </>
  );
}
