import type { VNode } from "preact";
import type { SubjectErased } from "../../shared/api/sessions.ts";
import type { CallRecord } from "../../shared/features/audit/record.ts";
import { path } from "../api.ts";
import { download } from "../download.ts";
import { counted, number } from "../format.ts";
import { useLoad, useTask } from "../load.ts";
import { useScope } from "../scope.ts";
import { DialogButton } from "../ui/dialog.tsx";
import { Badge, Card, PageHead, RefLink, Stats } from "../ui/parts.tsx";
import { Empty, Fault, Loaded, Paged } from "../ui/states.tsx";
import { Table } from "../ui/table.tsx";
import { EVIDENCE } from "./evidence.tsx";
import { Flows, useFlows } from "./flows.tsx";
import { CALLS, useRecords } from "./records.tsx";
import { type Held, loadHeld, subjectFile } from "./subject-file.ts";

const MAX_SESSIONS_SHOWN = 60;

const SessionLinks = ({ title, refs }: { title: string; refs: string[] }): VNode | null =>
  refs.length === 0 ? null : (
    <div>
      <p class="muted small">{title}</p>
      <span class="tags">
        {refs.slice(0, MAX_SESSIONS_SHOWN).map((ref) => (
          <RefLink key={ref} kind="session" to={ref} />
        ))}
        {refs.length > MAX_SESSIONS_SHOWN && `and ${number(refs.length - MAX_SESSIONS_SHOWN)} more`}
      </span>
    </div>
  );

function Holdings({ held, onRecord }: { held: Held; onRecord: string[] }): VNode {
  const { sessions, otherSessions, consents, evidence } = held;
  const gone = onRecord.filter((ref) => !sessions.includes(ref) && !otherSessions.includes(ref));
  return (
    <>
      <div class="grid two">
        <Card title="Sessions">
          {sessions.length + otherSessions.length + gone.length === 0 && <p class="muted">None.</p>}
          <SessionLinks title="Holding their data" refs={sessions} />
          <SessionLinks title="Not theirs, but holding values from their records" refs={otherSessions} />
          <SessionLinks title="Only on record" refs={gone} />
        </Card>
        <Card title="Consents">
          {consents.length === 0 && <p class="muted">None has been recorded.</p>}
          {consents.map(({ purpose, status }) => (
            <p key={purpose} class="row">
              {purpose === "*" ? "Every purpose" : purpose}{" "}
              <span class="push">
                <Badge of={status} />
              </span>
            </p>
          ))}
        </Card>
      </div>
      {evidence.length > 0 && (
        <Card title="Evidence" about="What was registered about them. Its content is never shown.">
          <Table label="Evidence" rows={evidence} columns={EVIDENCE.filter(([title]) => title !== "Subject")} />
        </Card>
      )}
    </>
  );
}

export function Subject({ subject }: { subject: string }): VNode {
  const { api, isAdmin, link, announce } = useScope();
  const held = useLoad(() => loadHeld(api, subject), []);
  const flows = useFlows({ subjectRef: subject });
  const calls = useRecords<CallRecord>({ subjectRef: subject });
  const exporting = useTask();
  const [{ data: state }, { data: went }] = [held, flows];

  const recipients = new Set(went?.flows.filter(({ fate }) => fate === "disclosed").map(({ upstream }) => upstream));

  async function erase(): Promise<void> {
    let sessions = 0;
    for (let done = false; !done; ) {
      const turn = await api.call<SubjectErased>("DELETE", path`/subjects/${subject}`);
      sessions += turn.erasedSessions;
      done = turn.done;
    }
    announce(`The subject is erased, with ${counted(sessions, "session")}.`);
    held.reload();
  }

  const about = (
    <>
      <a href={link(["subjects"])}>Subjects</a> / <span class="mono">{subject}</span>
    </>
  );
  return (
    <>
      <PageHead title="Subject" about={about}>
        {state && went && (
          <button
            type="button"
            aria-busy={exporting.busy}
            onClick={() =>
              exporting.run(async () => download(`weir-subject-${subject}.json`, await subjectFile(api, state, went)))
            }
          >
            Export
          </button>
        )}
        {isAdmin && (
          <DialogButton label="Erase" title="Erase this subject?" confirm="Erase subject" danger run={erase}>
            <p>
              Their sessions, memory, evidence, consents and budget are erased, and so are the values kept for their
              batches, uploads and replies. This cannot be undone.
            </p>
            {state && state.otherSessions.length > 0 && (
              <SessionLinks
                title="These sessions are not theirs, and go on. They lose the values from their records, and withhold those records from now on."
                refs={state.otherSessions}
              />
            )}
            <p>Their audit records stay, and hold no content. What was disclosed stays with those who received it.</p>
          </DialogButton>
        )}
      </PageHead>
      <Fault error={exporting.error} />
      {state && went && (
        <Stats
          of={[
            ["Calls", number(went.calls)],
            ["Disclosed to", number(recipients.size), recipients.size === 1 ? "destination" : "destinations"],
            ["Values in memory", number(state.keptValues)],
            ["Kept for later", number(state.stashes), "uploads, replies"],
            [
              "Budget spent",
              state.budget ? number(state.budget.spent) : "–",
              state.budget && `of ${number(state.budget.limit)}`,
            ],
          ]}
        />
      )}
      <Flows title="Where their data went" from={flows} />
      <Loaded from={held}>{(data) => <Holdings held={data} onRecord={went?.sessions ?? []} />}</Loaded>
      <Paged
        from={calls}
        empty={<Empty title="No calls on record">Check the id: it must be exactly as the agent sent it.</Empty>}
      >
        {(rows) => <Table label="Calls" rows={rows} columns={CALLS} keyOf={({ hash }) => hash} />}
      </Paged>
    </>
  );
}
