import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { BasePreview, Rollout, StoredBase } from "../../shared/api/bases.ts";
import type { Problem } from "../../shared/api/common.ts";
import type { VersionList, VersionView } from "../../shared/api/policies.ts";
import { readPolicyFile } from "../../shared/policy/file.ts";
import { ApiError, path, stepsOf } from "../api.ts";
import { counted, json } from "../format.ts";
import { useLoad, useTask } from "../load.ts";
import { useScope } from "../scope.ts";
import { Dialog } from "../ui/dialog.tsx";
import { Badge, Card, PageHead, Time } from "../ui/parts.tsx";
import { PolicyEditor } from "../ui/policy-editor.tsx";
import { Fault, Loaded } from "../ui/states.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { Preview } from "./preview.tsx";

/** A change that has been previewed: a new policy, or a stored version. */
interface Proposal {
  preview: BasePreview;
  policy: unknown;
  version?: number;
}

function Editor({
  live,
  versions,
  onRelease,
}: {
  live: StoredBase;
  versions: VersionView[];
  onRelease(): void;
}): VNode {
  const { api, announce } = useScope();
  const route = path`/bases/${live.name}`;
  const draftItem = `weir-base-draft ${live.name}`;
  // A draft remembers the version that it began from, so that it cannot undo a later one unseen.
  const [draft, setDraft] = useState<{ text: string; from: number }>(
    JSON.parse(sessionStorage.getItem(draftItem) ?? "null") ?? { text: json(live.policy), from: live.version },
  );
  const [proposal, setProposal] = useState<Proposal>();
  const task = useTask();
  const file = readPolicyFile(draft.text);
  const [refused, setRefused] = useState<Problem[]>([]);
  const located = refused.map((problem) => file.locate({ ...problem, steps: stepsOf(problem.path) }));

  function edit(text: string): void {
    sessionStorage.setItem(draftItem, JSON.stringify({ ...draft, text }));
    setDraft({ ...draft, text });
    setRefused([]);
  }

  async function preview(policy: unknown, version?: number): Promise<void> {
    setProposal({ policy, version, preview: await api.call<BasePreview>("POST", `${route}/preview`, { policy }) });
  }

  async function previewDraft(): Promise<void> {
    if (file.problems.length > 0) return;
    await preview(file.source).catch((error) => {
      if (!(error instanceof ApiError && error.problems.length > 0)) throw error;
      setRefused(error.problems);
    });
  }

  async function previewVersion(version: number): Promise<void> {
    await preview((await api.get<StoredBase>(`${route}/versions/${version}`)).policy, version);
  }

  async function rollOut({ policy, version, preview }: Proposal): Promise<void> {
    const body = { ...(version ? { version } : { policy }), baseVersion: preview.live };
    const done = await api.call<Rollout>("POST", version ? `${route}/rollback` : route, body);
    if (!version) sessionStorage.removeItem(draftItem);
    announce(`Version ${done.version} is live for ${counted(done.checked, "tenant")}.`);
    onRelease();
  }

  const action = ({ version }: VersionView): VNode =>
    version === live.version ? (
      <Badge of="live" />
    ) : (
      <button type="button" class="quiet" onClick={() => task.run(() => previewVersion(version))}>
        Roll back to this
      </button>
    );
  const columns: Column<VersionView>[] = [
    ["Version", ({ version }) => version],
    ["Deployed", ({ createdAt }) => <Time at={createdAt} />],
    ["By", ({ author }) => author],
    ["Actions", action, "actions"],
  ];
  return (
    <>
      <Card title="Policy" about='A policy like any other. List in "locked" what tenants may tighten but not loosen.'>
        {draft.from !== live.version && (
          <p class="notice">
            This draft began from version {draft.from}, and version {live.version} is live now. The preview compares it
            with that.
          </p>
        )}
        <PolicyEditor
          label="Base policy"
          text={draft.text}
          problems={file.problems.length > 0 ? file.problems : located}
          onInput={edit}
        />
        <Fault error={task.error} />
        <div class="row end">
          <button type="button" class="primary" aria-busy={task.busy} onClick={() => task.run(previewDraft)}>
            Preview
          </button>
        </div>
      </Card>
      <Table label="Versions" rows={versions} columns={columns} />
      {proposal && (
        <Dialog
          wide
          title={proposal.version ? `Make version ${proposal.version} live?` : "Roll this out?"}
          confirm={proposal.version ? "Roll back" : "Roll out"}
          run={proposal.preview.failures.length === 0 ? () => rollOut(proposal) : undefined}
          onClose={() => setProposal(undefined)}
        >
          <Preview of={proposal.preview} />
        </Dialog>
      )}
    </>
  );
}

export function Base({ name }: { name: string }): VNode {
  const { api } = useScope();
  const route = path`/bases/${name}`;
  const base = useLoad(() => Promise.all([api.get<StoredBase>(route), api.get<VersionList>(`${route}/versions`)]), []);
  return (
    <>
      <PageHead
        title={name}
        about="A change is checked against every tenant that uses it, and goes live for all at once."
      />
      <Loaded from={base}>
        {([live, { versions }]) => (
          <Editor key={live.version} live={live} versions={versions} onRelease={base.reload} />
        )}
      </Loaded>
    </>
  );
}
