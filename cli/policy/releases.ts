import type { Deployment, StoredPolicy, VersionList } from "../../shared/api/policies.ts";
import { queryString } from "../../shared/api/query.ts";
import { connectTenant, type Target } from "../admin/connect.ts";
import { report, table, timeOf, warn } from "../output.ts";

export interface ReleaseOptions extends Target {
  base?: number;
}

function showRelease(release: Deployment): void {
  for (const warning of release.warnings) warn(`${warning} Store it with weir credentials set.`);
  report(release, `Version ${release.version} ${release.changed ? "is live." : "was live already."}`);
}

export async function deployPolicy(path: string, { base, ...target }: ReleaseOptions): Promise<void> {
  const { fetchBase, loadPolicy } = await import("./load.ts");
  const tenant = await connectTenant(target);
  const { source } = await loadPolicy(path, { base: await fetchBase(tenant) });
  showRelease(await tenant.call("POST", "/policy", { policy: source, baseVersion: base }));
}

export async function rollBack(version: number | undefined, { base, ...target }: ReleaseOptions): Promise<void> {
  showRelease(await (await connectTenant(target)).call("POST", "/policy/rollback", { version, baseVersion: base }));
}

export async function listVersions({ limit, ...target }: Target & { limit: number }): Promise<void> {
  showVersions(await (await connectTenant(target)).call("GET", `/policy/versions${queryString({ limit })}`));
}

export function showVersions(list: VersionList): void {
  const rows = list.versions.map(({ version, createdAt, author }) => ({
    version: version === list.live ? `${version} (live)` : version,
    deployed: timeOf(createdAt),
    by: author,
  }));
  report(list, table(rows, "No policy has been deployed yet. Deploy one: weir rules deploy"));
}

export async function showPolicy(version: number | undefined, target: Target): Promise<void> {
  const path = version ? `/policy/versions/${version}` : "/policy";
  const stored = await (await connectTenant(target)).call<StoredPolicy>("GET", path);
  report(stored, JSON.stringify(stored.policy, null, 2));
}
