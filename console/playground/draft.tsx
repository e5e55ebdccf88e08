import type { VNode } from "preact";
import type { Problem } from "../../shared/api/common.ts";
import type { Deployment, StoredPolicy } from "../../shared/api/policies.ts";
import { ApiError, stepsOf } from "../api.ts";
import { deployed } from "../pages/policy.tsx";
import { PolicyDiff } from "../pages/policy-diff.tsx";
import { useScope } from "../scope.ts";
import { DialogButton } from "../ui/dialog.tsx";
import { PolicyEditor } from "../ui/policy-editor.tsx";
import type { DraftPolicy } from "./use-draft.ts";

interface Props {
  draft: DraftPolicy;
  live?: StoredPolicy;
  /** What the Worker found wrong with it. */
  refused: Problem[];
  reloadLive(): void;
}

export function Draft({ draft, live, refused, reloadLive }: Props): VNode {
  const { api, announce } = useScope();
  const { file, text } = draft;
  const liveVersion = live?.version ?? 0;
  const locate = (problem: Problem): ReturnType<typeof file.locate> =>
    file.locate({ ...problem, steps: stepsOf(problem.path) });
  const problems = file.problems.length > 0 ? file.problems : refused.map(locate);
  const overtaken = draft.begunOn !== liveVersion && (
    <p class="notice">
      Version {liveVersion} went live after you began this draft. Deploying the draft undoes its changes, unless you
      copy them in.
    </p>
  );

  async function deploy(): Promise<void> {
    try {
      announce(
        deployed(await api.call<Deployment>("POST", "/policy", { policy: file.source, baseVersion: liveVersion })),
      );
      draft.discard();
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 409)) throw error;
      // A draft that was not edited would otherwise follow the new version.
      draft.edit(text);
      throw new Error(
        "Nothing was deployed, because another version went live meanwhile. Your draft is kept, and is now compared with that one.",
        { cause: error },
      );
    } finally {
      reloadLive();
    }
  }

  return (
    <section class="card stack">
      <header class="row">
        <div>
          <h2>Draft policy</h2>
          <p class="muted small">It applies on this page only, and stays in this tab until you deploy or discard it.</p>
        </div>
        <div class="row push">
          {draft.isEdited && (
            <DialogButton
              label="Discard"
              look="quiet"
              title="Discard this draft?"
              confirm="Discard draft"
              danger
              run={async () => draft.discard()}
            >
              <p>Your changes are lost. The live policy stays as it is.</p>
            </DialogButton>
          )}
          {file.problems.length === 0 && (
            <DialogButton label="Deploy draft" title="Make this draft live?" confirm="Deploy" wide run={deploy}>
              <p>It will apply to every agent of this tenant.</p>
              {overtaken}
              <PolicyDiff before={live?.policy} after={file.source} />
            </DialogButton>
          )}
        </div>
      </header>
      {overtaken}
      <PolicyEditor label="Draft policy" text={text} problems={problems} onInput={draft.edit} />
    </section>
  );
}
