import { createHmac } from "node:crypto";
import type { IssuedKey, KeyList } from "../../shared/api/keys.ts";
import type { Deployment, StoredPolicy } from "../../shared/api/policies.ts";
import type { CredentialList, TenantView } from "../../shared/api/tenants.ts";
import type { Secrets, StateFolder } from "../local/state-folder.ts";
import { warn } from "../output.ts";
import { starterPolicy } from "../policy/starter.ts";
import { type Admin, route } from "./admin.ts";

const APPLIED_FILE = "applied.json";

/** What the last run was given. It is not applied twice, which would undo later changes through the admin API. */
interface Applied {
  policy?: { digest: string; version: number };
  key?: { digest: string; id: string };
}

/** It brings the whole detector with it. */
const loadNeeds = (): Promise<typeof import("../policy/needs.ts")> => import("../policy/needs.ts");

/** Stores each credential that a policy names from the variable of that name. Returns those still missing. */
export async function storeCredentials(tenant: Admin, source: unknown): Promise<string[]> {
  const names = (await loadNeeds()).credentialsNamedBy(source);
  for (const name of names) {
    const value = process.env[name]?.trim();
    if (value) await tenant.call("PUT", route`/credentials/${name}`, { value });
  }
  const { credentials } = await tenant.call<CredentialList>("GET", "/credentials");
  return names.filter((name) => !credentials.some((stored) => stored.name === name));
}

export function warnOfMissing(credentials: string[]): void {
  if (credentials.length === 0) return;
  const fix = "Set each as a variable and start again, or store it with weir credentials set.";
  warn(`The policy names credentials that are not set: ${credentials.join(", ")}. ${fix}`);
}

export interface Provisioned {
  policyVersion: number;
  upstreams: string[];
  missingCredentials: string[];
}

async function ensureKey(tenant: Admin, secret: string, digest: string, last: Applied["key"]): Promise<Applied["key"]> {
  const { keys } = await tenant.call<KeyList>("GET", "/keys");
  const stored = keys.find(({ id }) => id === last?.id);
  if (last?.digest === digest) {
    if (!stored || stored.rotatedAt)
      warn("WEIR_KEY was revoked or rotated, and stays so. Issue a key with weir keys create.");
    return last;
  }
  const { id } = await tenant.call<IssuedKey>("POST", "/keys", { name: "WEIR_KEY", secret });
  if (stored && stored.id !== id) await tenant.call("DELETE", route`/keys/${stored.id}`);
  return { digest, id };
}

interface PolicyToApply {
  folder: StateFolder;
  policy?: unknown;
  /** Adds what is deployed with the policy but is no part of it, and so no reason to apply it again. */
  complete?(policy: unknown): unknown;
}

/** Keyed by the tenant's birth, so that nothing counts as applied to a tenant that was made anew. */
const digestFor = ({ id, createdAt }: TenantView, value: unknown): string =>
  createHmac("sha256", `${id} ${createdAt}`).update(JSON.stringify(value)).digest("base64url");

/** Deploys a policy, and notes that it has been applied. */
export async function applyPolicy(
  tenant: Admin,
  { folder, policy, complete }: PolicyToApply,
  known?: TenantView,
): Promise<Deployment> {
  const view = known ?? (await tenant.call<TenantView>("GET", ""));
  const applied = folder.read<Applied>(APPLIED_FILE) ?? {};
  const deployment = await tenant.call<Deployment>("POST", "/policy", { policy: complete?.(policy) ?? policy });
  if (deployment.changed && applied.policy && view.policyVersion > applied.policy.version) {
    warn(
      `The policy file has changed, and replaces version ${view.policyVersion}, which was deployed after it. Roll back to have that again.`,
    );
  }
  folder.write(APPLIED_FILE, { ...applied, policy: { digest: digestFor(view, policy), version: deployment.version } });
  return deployment;
}

/** Makes a tenant ready for calls: its policy, credentials and agent key. With no policy, the live one stays. */
export async function provision(
  admin: Admin,
  id: string,
  { folder, secrets, policy, complete }: PolicyToApply & { secrets: Secrets },
): Promise<Provisioned> {
  const tenant = admin.tenant(id);
  // Loading goes on while the Worker answers its first call.
  const [view] = await Promise.all([tenant.call<TenantView>("PUT", "", {}), loadNeeds()]);
  const wanted = policy ?? (view.policyVersion === 0 ? starterPolicy() : undefined);
  if (wanted && digestFor(view, wanted) !== folder.read<Applied>(APPLIED_FILE)?.policy?.digest) {
    await applyPolicy(tenant, { folder, policy: wanted, complete }, view);
  }
  const applied = folder.read<Applied>(APPLIED_FILE) ?? {};
  const live = await tenant.call<StoredPolicy>("GET", "/policy");
  if (policy && live.version !== applied.policy?.version) {
    warn(
      `Version ${live.version} of the policy was deployed after this file, and stays live. To go back: weir rules deploy`,
    );
  }
  applied.key = await ensureKey(tenant, secrets.WEIR_KEY, digestFor(view, secrets.WEIR_KEY), applied.key);
  folder.write(APPLIED_FILE, applied);
  return {
    policyVersion: live.version,
    upstreams: Object.keys(live.policy.upstreams ?? {}),
    missingCredentials: await storeCredentials(tenant, live.policy),
  };
}
