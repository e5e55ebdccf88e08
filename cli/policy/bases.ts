import type { BaseList, BasePreview, Rollout, StoredBase } from "../../shared/api/bases.ts";
import type { VersionList } from "../../shared/api/policies.ts";
import { queryString } from "../../shared/api/query.ts";
import { route } from "../admin/admin.ts";
import { connect, type Target } from "../admin/connect.ts";
import { colors, counted, failUnless, printable, report, table, timeOf } from "../output.ts";
import { showDifference } from "./diff.ts";
import { loadBase } from "./load.ts";
import { type ReleaseOptions, showVersions } from "./releases.ts";

const whose = ({ tenants, examples }: { tenants: number; examples: string[] }): string =>
  colors.dim(
    `    for ${examples.join(", ")}${tenants > examples.length ? ` and ${tenants - examples.length} more` : ""}`,
  );

const section = (title: string, lines: string[]): string[] => (lines.length > 0 ? [`\n${title}`, ...lines] : []);

const describe = ({ changes, overruled, failures, truncated }: BasePreview): string[] => [
  ...section(
    "Settings:",
    changes.flatMap((change) => [...showDifference(change), whose(change)]),
  ),
  ...section(
    "Tenants' own settings that a lock overrules:",
    overruled.flatMap((entry) => [`  ${printable(entry.path)}`, whose(entry)]),
  ),
  ...section(
    "It cannot roll out until these are mended:",
    failures.flatMap((failure) => [`  ${printable(`${failure.path}: ${failure.message}`)}`, whose(failure)]),
  ),
  ...(truncated ? ["\nOnly the most common entries are listed."] : []),
];

function showRollout(name: string, rollout: Rollout): void {
  const { version, changed, checked } = rollout;
  const summary = `Version ${version} of ${name} is live. It changed ${changed} of ${counted(checked, "tenant")}.`;
  report(rollout, [summary, ...describe(rollout)]);
}

export async function diffBase(name: string, path: string, target: Target): Promise<void> {
  const { written: policy } = await loadBase(path);
  const preview = await connect(target).call<BasePreview>("POST", route`/bases/${name}/preview`, { policy });
  report(preview, [
    `${path} would change ${preview.changed} of ${counted(preview.checked, "tenant")}.`,
    ...describe(preview),
  ]);
  failUnless(preview.failures.length === 0);
}

export async function deployBase(name: string, path: string, { base, ...target }: ReleaseOptions): Promise<void> {
  const { written: policy } = await loadBase(path);
  showRollout(name, await connect(target).call("POST", route`/bases/${name}`, { policy, baseVersion: base }));
}

export async function rollBackBase(
  name: string,
  version: number | undefined,
  { base, ...target }: ReleaseOptions,
): Promise<void> {
  showRollout(name, await connect(target).call("POST", route`/bases/${name}/rollback`, { version, baseVersion: base }));
}

export async function listBases(target: Target): Promise<void> {
  const list = await connect(target).call<BaseList>("GET", "/bases");
  const rows = list.bases.map(({ updatedAt, ...base }) => ({ ...base, changed: timeOf(updatedAt) }));
  report(list, table(rows, "There is no base policy yet. Add one: weir bases deploy NAME FILE"));
}

export async function listBaseVersions(name: string, { limit, ...target }: Target & { limit: number }): Promise<void> {
  showVersions(await connect(target).call<VersionList>("GET", route`/bases/${name}/versions` + queryString({ limit })));
}

export async function showBase(name: string, version: number | undefined, target: Target): Promise<void> {
  const path = version ? route`/bases/${name}/versions/${version}` : route`/bases/${name}`;
  const stored = await connect(target).call<StoredBase>("GET", path);
  report(stored, JSON.stringify(stored.policy, null, 2));
}

export async function deleteBase(name: string, target: Target): Promise<void> {
  await connect(target).call("DELETE", route`/bases/${name}`);
  report({ deleted: name }, `Deleted the base policy ${name}.`);
}
