import type { KeyRights, KeyView } from "../../../shared/api/keys.ts";
import { seal, type TenantKeys, unseal } from "../../../shared/base/crypto.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import type { Env } from "../../platform/env.ts";
import { masterKeys } from "../../platform/secrets.ts";
import { FIRST_HOME, type Home } from "../fleet/homes.ts";

export const ACCOUNT_FORMAT = 1;

export interface StoredKey extends Pick<KeyView, "id" | "name" | "role" | "createdAt" | "rotatedAt"> {
  rights: KeyRights;
  digest: string;
  /** The secret before the last rotation, while it is still accepted. */
  retiring?: { digest: string; until: number };
  /** The digest of a secret that the operator chose, which does not name its tenant and so needs a pointer in KV. */
  chosen?: string;
}

/** All there is to a tenant but its policies. It is stored, published and cached as one sealed document. */
export interface Account {
  format: typeof ACCOUNT_FORMAT;
  id: string;
  /** Goes up with every change, so a lagging copy never replaces a newer one. */
  revision: number;
  createdAt: number;
  /** A tenant that release 0.1.0 created has none. */
  home?: Home;
  /** Its deletion has begun. */
  deleting?: true;
  keys: TenantKeys;
  allowedHosts: string[];
  /** Hosts of the operator's last deploy that `allowedHosts` did not cover. */
  operatorHosts: string[];
  accessKeys: StoredKey[];
  credentials: { name: string; value: string; updatedAt: number }[];
  credentialsRevision: number;
  policyVersion: number;
  retentionDays: number;
}

export const homeIn = (account: Account): Home => account.home ?? FIRST_HOME;

export const accountKey = (id: string): string => `tenant:${id}`;

export const sealAccount = (env: Env, account: Account): Uint8Array =>
  seal(masterKeys(env, "accounts")[0], accountKey(account.id), JSON.stringify(account));

export function openAccount(env: Env, id: string, sealed: Uint8Array): Account {
  let cause: unknown;
  for (const key of masterKeys(env, "accounts")) {
    try {
      const account: Account = JSON.parse(unseal(key, accountKey(id), sealed));
      if (account.format === ACCOUNT_FORMAT) return account;
    } catch (error) {
      // It may be sealed under the previous secret.
      cause = error;
    }
  }
  throw new Refusal(
    "misconfigured",
    "The tenant's stored settings cannot be read. If WEIR_MASTER_SECRET was changed, " +
      "set WEIR_PREVIOUS_MASTER_SECRET to its old value and finish the rotation.",
  ).because(cause);
}
