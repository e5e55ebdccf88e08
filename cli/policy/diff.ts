import type { StoredPolicy } from "../../shared/api/policies.ts";
import type { TenantView } from "../../shared/api/tenants.ts";
import { parseOver } from "../../shared/policy/base/base.ts";
import { type Difference, differences } from "../../shared/policy/differences.ts";
import { connectTenant, type Target } from "../admin/connect.ts";
import { colors, counted, failUnless, printable, report } from "../output.ts";
import { type Comparison, compareCalls, type Outcome, type Side } from "./compare-calls.ts";
import { fetchBase, loadPolicy } from "./load.ts";

interface DiffOptions extends Target {
  calls?: string;
  upstream?: string;
  fail?: boolean;
}

export const showDifference = ({ path, before, after }: Difference): string[] => [
  `  ${printable(path)}`,
  ...(before === undefined ? [] : [colors.red(`    - ${printable(JSON.stringify(before))}`)]),
  ...(after === undefined ? [] : [colors.green(`    + ${printable(JSON.stringify(after))}`)]),
];

const describe = ({ verdict, cost, findings }: Outcome): string =>
  printable(`${verdict}, cost ${cost}: ${findings.join(", ") || "nothing found"}`);

const showCalls = ({ total, changed }: Comparison): string[] => [
  `\n${changed.length} of ${counted(total, "call")} would change${changed.length > 0 ? ":" : "."}`,
  ...changed.flatMap(({ line, before, after }) => [
    `  line ${line}`,
    colors.red(`    - ${describe(before)}`),
    colors.green(`    + ${describe(after)}`),
  ]),
];

export async function diffRules(path: string, options: DiffOptions): Promise<void> {
  const tenant = await connectTenant(options);
  const base = await fetchBase(tenant);
  const draft = await loadPolicy(path, { base });
  const { policyVersion: version } = await tenant.call<TenantView>("GET", "");
  const written = version > 0 ? (await tenant.call<StoredPolicy>("GET", "/policy")).policy : {};
  // With presets and defaults filled in, a change of preset shows as what it does.
  const live = parseOver(base, written);
  const [before, after] = live.ok ? [live.policy, draft.settings] : [written, draft.source];
  const settings = differences({ ...before, $schema: undefined }, { ...after, $schema: undefined });
  const sideOf = (source: { upstreams?: unknown }): Side => ({
    source,
    upstreams: Object.keys({ ...base?.policy.upstreams, ...(source.upstreams as object) }),
  });
  const calls = options.calls
    ? await compareCalls(tenant, options.calls, [sideOf(written), sideOf(draft.source)], options.upstream)
    : undefined;
  report({ version, settings, calls }, [
    settings.length > 0
      ? `Settings, from version ${version} to ${path}:`
      : `${path} has the settings of version ${version}.`,
    ...settings.flatMap(showDifference),
    ...(calls ? showCalls(calls) : []),
  ]);
  if (options.fail) failUnless((calls?.changed ?? settings).length === 0);
}
