import type { KeyRights } from "../../../shared/api/keys.ts";
import { newKey } from "../../../shared/base/crypto.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import { isAllowed, type NamedHost } from "../../../shared/policy/hosts.ts";
import { policySchema } from "../../../shared/policy/schema.ts";
import type { BaseRef } from "../fleet/base-store.ts";
import type { Home } from "../fleet/homes.ts";
import { notLive } from "../fleet/versions.ts";
import { ACCOUNT_FORMAT, type Account, type StoredKey } from "./account.ts";

/** A checked policy on its way to going live. */
export interface PolicyRelease {
  author: string;
  byOperator: boolean;
  baseVersion?: number;
  /** The base that it was checked against, and the name of the one that the tenant had then. */
  base?: BaseRef;
  formerBase?: string;
  destinations: NamedHost[];
  retentionDays: number;
}

export type AccountChange =
  | { kind: "configure"; allowedHosts?: string[] }
  | { kind: "begin-deletion" }
  | { kind: "set-credential"; name: string; value: string }
  | { kind: "delete-credential"; name: string }
  | { kind: "add-key"; key: StoredKey }
  | { kind: "update-key"; id: string; name: string; rights: KeyRights }
  | { kind: "rotate-key"; id: string; digest: string; graceSeconds: number }
  | { kind: "revoke-key"; id: string }
  | { kind: "release"; version: number; release: PolicyRelease };

export const newAccount = (id: string, home: Home, now: number): Account => ({
  format: ACCOUNT_FORMAT,
  id,
  revision: 0,
  createdAt: now,
  home,
  keys: { hashing: newKey(), sealing: newKey() },
  allowedHosts: [],
  operatorHosts: [],
  accessKeys: [],
  credentials: [],
  credentialsRevision: 0,
  policyVersion: 0,
  retentionDays: policySchema.shape.audit.parse(undefined).retentionDays,
});

export function requireNotDeleting({ deleting }: Account): void {
  if (deleting) throw new Refusal("conflict", "This tenant is being deleted. Send DELETE again until it is done.");
}

/** The fields of an account that a change replaces. */
export function effectOf(change: AccountChange, account: Account, now: number): Partial<Account> {
  if (change.kind !== "configure" && change.kind !== "begin-deletion") requireNotDeleting(account);
  switch (change.kind) {
    case "begin-deletion":
      return { deleting: true, accessKeys: [], credentials: [], credentialsRevision: account.credentialsRevision + 1 };
    case "configure":
      return { allowedHosts: change.allowedHosts ?? account.allowedHosts };
    case "set-credential":
    case "delete-credential":
      return changeCredential(account, change.name, "value" in change ? change.value : undefined, now);
    case "add-key":
      return addKey(account, change.key);
    case "update-key":
      return replaceKey(account, change.id, (key) => [{ ...key, name: change.name, rights: change.rights }]);
    case "rotate-key":
      return replaceKey(account, change.id, (key) => {
        const until = now + change.graceSeconds * 1000;
        const retiring = until > now ? { digest: key.digest, until } : undefined;
        return [{ ...key, digest: change.digest, retiring, rotatedAt: now }];
      });
    case "revoke-key":
      return replaceKey(account, change.id, () => []);
    case "release":
      return { ...admit(account, change.release), policyVersion: change.version, base: change.release.base };
  }
}

function changeCredential(account: Account, name: string, value: string | undefined, now: number): Partial<Account> {
  const old = account.credentials.find((credential) => credential.name === name);
  if (!old && value === undefined) throw new Refusal("not_found", "The tenant has no credential of that name.");
  if (old?.value === value) return {};
  const credentials = account.credentials.filter((credential) => credential !== old);
  if (value !== undefined) credentials.push({ name, value, updatedAt: now });
  return { credentials, credentialsRevision: account.credentialsRevision + 1 };
}

/** A secret that is given again keeps its key's id, and with it the key's sessions. */
function addKey(account: Account, added: StoredKey): Partial<Account> {
  const same = account.accessKeys.find((key) => key.digest === added.digest);
  if (!same) return { accessKeys: [...account.accessKeys, added] };
  return replaceKey(account, same.id, (key) => [{ ...key, name: added.name, role: added.role, rights: added.rights }]);
}

function replaceKey(account: Account, id: string, replace: (key: StoredKey) => StoredKey[]): Partial<Account> {
  if (!account.accessKeys.some((key) => key.id === id)) {
    throw new Refusal("not_found", "The tenant has no key with that id.");
  }
  return { accessKeys: account.accessKeys.flatMap((key) => (key.id === id ? replace(key) : key)) };
}

function admit(
  account: Account,
  { baseVersion, formerBase, byOperator, destinations, retentionDays }: PolicyRelease,
): Partial<Account> {
  if (baseVersion !== undefined && baseVersion !== account.policyVersion) {
    throw notLive(account.policyVersion, baseVersion);
  }
  if (formerBase !== account.base?.name) {
    throw new Refusal("conflict", "The operator has just changed the tenant's base policy. Try again.");
  }
  const unlisted = destinations.filter(({ host }) => !isAllowed(host, account.allowedHosts));
  if (byOperator) return { retentionDays, operatorHosts: unlisted.map(({ host }) => host) };
  const refused = unlisted.find(({ host }) => !account.operatorHosts.includes(host));
  if (!refused) return { retentionDays };
  const cause = `${refused.path} names a host that this tenant may not call.`;
  throw new Refusal("forbidden", `${cause} Ask the operator to add it to the tenant's allowedHosts.`);
}
