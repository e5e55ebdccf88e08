import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Deployment, StoredPolicy, VersionList, VersionView } from "../../shared/api/policies.ts";
import { path } from "../api.ts";
import { json } from "../format.ts";
import { useLoad, usePages } from "../load.ts";
import { useScope } from "../scope.ts";
import { DialogButton } from "../ui/dialog.tsx";
import { Choice } from "../ui/form.tsx";
import { Badge, PageHead, Time } from "../ui/parts.tsx";
import { Empty, Loaded, Paged } from "../ui/states.tsx";
import { PolicyDiff } from "./policy-diff.tsx";

const ROWS_PER_PAGE = 10;
const VIEWS = { parent: "Changes", live: "Against live", whole: "Whole" };

export const deployed = ({ version, warnings }: Deployment): string =>
  [`Version ${version} is live.`, ...warnings].join(" ");

function Version({ of, live, onRelease }: { of: VersionView; live: number; onRelease(): void }): VNode {
  const { api, announce } = useScope();
  const { version, parent } = of;
  const [view, setView] = useState<keyof typeof VIEWS>("parent");
  const base = { parent, live, whole: 0 }[view];
  const read = async (wanted: number): Promise<unknown> =>
    wanted > 0 ? (await api.get<StoredPolicy>(path`/policy/versions/${wanted}`)).policy : undefined;
  const pair = useLoad(() => Promise.all([read(base), read(version)]), [base, version]);

  async function rollBack(): Promise<void> {
    announce(deployed(await api.call<Deployment>("POST", "/policy/rollback", { version, baseVersion: live })));
    onRelease();
  }

  return (
    <section class="card stack">
      <header class="row">
        <h2>Version {version}</h2>
        <div class="row push">
          <Choice label="View" options={VIEWS} value={view} onChange={setView} />
          {version !== live && (
            <DialogButton
              label="Roll back to this"
              title={`Make version ${version} live?`}
              confirm="Roll back"
              danger
              run={rollBack}
            >
              <p>
                It replaces version {live} for every agent of this tenant, once it has passed the checks of a deploy.
              </p>
            </DialogButton>
          )}
        </div>
      </header>
      <Loaded from={pair}>
        {([before, after]) =>
          before ? <PolicyDiff before={before} after={after} /> : <pre class="code">{json(after)}</pre>
        }
      </Loaded>
    </section>
  );
}

export function Policy(): VNode {
  const { api, link } = useScope();
  const [picked, pick] = useState<number>();
  const pages = usePages(async (before) => {
    const { live, versions } = await api.get<VersionList>("/policy/versions", { before, limit: ROWS_PER_PAGE });
    const oldest = versions.at(-1)?.version ?? 1;
    return { items: versions.map((version) => ({ ...version, live })), next: oldest > 1 ? oldest : undefined };
  }, []);
  const versions = pages.data?.items ?? [];
  const shown = versions.find(({ version, live }) => version === (picked ?? live)) ?? versions[0];
  const empty = (
    <Empty title="No policy yet">
      Write one with <code>weir init</code> and publish it with <code>weir rules deploy</code>, or deploy a draft from
      the <a href={link(["playground"])}>playground</a>.
    </Empty>
  );
  return (
    <>
      <PageHead
        title="Policy"
        about={`Every deploy is a version that never changes.${shown ? ` Version ${shown.live} is live.` : ""}`}
      />
      <div class={shown ? "grid aside" : undefined}>
        <Paged from={pages} empty={empty}>
          {() => (
            <div class="versions">
              {versions.map(({ version, live, createdAt, author }) => (
                <button
                  key={version}
                  type="button"
                  aria-pressed={version === shown.version}
                  onClick={() => pick(version)}
                >
                  <span class="row">
                    <b>Version {version}</b>
                    {version === live && <Badge of="live" />}
                  </span>
                  <span class="muted small">
                    <Time at={createdAt} /> · {author}
                  </span>
                </button>
              ))}
            </div>
          )}
        </Paged>
        {shown && <Version of={shown} live={shown.live} onRelease={pages.reload} />}
      </div>
    </>
  );
}
