import type { BasePreview, Rollout } from "../../../shared/api/bases.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import { parseBase } from "../../../shared/policy/base/base.ts";
import { checkPolicy } from "../../../shared/policy/check.ts";
import type { PublishedBase } from "../../objects/fleet/base-store.ts";
import { fleetObject } from "../../objects/fleet/client.ts";
import type { BaseWithMembers } from "../../objects/fleet/fleet-object.ts";
import { noteHome } from "../../objects/fleet/homes.ts";
import { adoptBase } from "../../objects/fleet/live-base.ts";
import { tenantObject } from "../../objects/tenant/client.ts";
import type { Env } from "../../platform/env.ts";
import { letCallsIn } from "../../platform/turns.ts";
import { InvalidInput } from "../errors.ts";

/** Inside a row's 2 MB. */
const MAX_BASE_BYTES = 1_000_000;
const TENANTS_AT_ONCE = 10;
/** The hold on a base is renewed after this many tenants. */
const TENANTS_PER_HOLD = 100;
const MAX_EXAMPLES = 5;
const MAX_LISTED_ENTRIES = 200;

/** Counts the tenants that each distinct entry is true of. */
class TenantCounts<Entry extends object> {
  readonly #entries = new Map<string, Entry & { tenants: number; examples: string[] }>();

  add(tenant: string, entries: Entry[]): void {
    for (const entry of entries) {
      const key = JSON.stringify(entry);
      const counted = this.#entries.get(key) ?? { ...entry, tenants: 0, examples: [] };
      this.#entries.set(key, counted);
      if (counted.tenants++ < MAX_EXAMPLES) counted.examples.push(tenant);
    }
  }

  get isCut(): boolean {
    return this.#entries.size > MAX_LISTED_ENTRIES;
  }

  get commonest(): (Entry & { tenants: number; examples: string[] })[] {
    return [...this.#entries.values()].sort((a, b) => b.tenants - a.tenants).slice(0, MAX_LISTED_ENTRIES);
  }
}

export function checkedText(source: unknown): string {
  const text = JSON.stringify(source);
  if (new TextEncoder().encode(text).length > MAX_BASE_BYTES) {
    throw new Refusal("too_large", "A base policy may take 1 MB. Keep long word lists in the tenants' own policies.");
  }
  const result = parseBase(source, checkPolicy);
  if (!result.ok) throw new InvalidInput("The base policy", result.problems);
  return text;
}

/** Each tenant's own object does its check, so that its policy stays in its jurisdiction and the work is spread. */
export async function preview(
  env: Env,
  { live, members }: BaseWithMembers,
  text: string,
  renewHold?: () => Promise<void>,
): Promise<BasePreview> {
  const changes = new TenantCounts<{ path: string }>();
  const overruled = new TenantCounts<{ path: string }>();
  const failures = new TenantCounts<{ path: string; message: string }>();
  let [checked, changed] = [0, 0];
  for (let at = 0; at < members.length; at += TENANTS_AT_ONCE) {
    if (at > 0 && at % TENANTS_PER_HOLD === 0) await renewHold?.();
    await letCallsIn();
    const some = members.slice(at, at + TENANTS_AT_ONCE);
    const trials = await Promise.all(
      some.map(({ tenant, home }) => {
        noteHome(tenant, home);
        return tenantObject(env, tenant).tryBase(tenant, live as PublishedBase, text);
      }),
    );
    for (const [index, trial] of trials.entries()) {
      if (!trial) continue;
      const { tenant } = some[index];
      checked++;
      if (trial.changes.length > 0) changed++;
      changes.add(tenant, trial.changes);
      overruled.add(
        tenant,
        trial.overruled.map(({ path }) => ({ path })),
      );
      failures.add(
        tenant,
        trial.failures.map(({ path, message }) => ({ path, message })),
      );
    }
  }
  return {
    live: live?.version ?? 0,
    checked,
    changed,
    changes: changes.commonest,
    overruled: overruled.commonest,
    failures: failures.commonest,
    truncated: changes.isCut || overruled.isCut || failures.isCut || undefined,
  };
}

interface BaseRelease {
  name: string;
  source: unknown;
  /** Of a stored version, which is checked like a new one: tenants may have changed since. */
  version?: number;
  baseVersion?: number;
  author: string;
}

/**
 * Checks a base against all of its tenants, and then makes it live for all with one write. The base is held meanwhile,
 * so that no tenant deploys a policy that only the old version was checked against.
 */
export async function rollOut(env: Env, { name, source, version, baseVersion, author }: BaseRelease): Promise<Rollout> {
  const text = checkedText(source);
  const fleet = fleetObject(env);
  const hold = crypto.randomUUID();
  const held = await fleet.holdBase(name, hold, baseVersion);
  try {
    const result = await preview(env, held, text, () => fleet.renewHold(name, hold));
    const problems = result.failures.map(({ path, message, tenants, examples }) => {
      const others = tenants > examples.length ? ` and ${tenants - examples.length} more` : "";
      return { path, message: `${message} (for ${examples.join(", ")}${others})` };
    });
    if (problems.length > 0) throw new InvalidInput("With its tenants' policies, the base policy", problems);
    return { ...result, version: adoptBase(await fleet.releaseBase(name, hold, version ?? text, author)).version };
  } finally {
    await fleet.dropHold(name, hold);
  }
}
