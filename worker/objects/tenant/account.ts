import type { KeyRights, KeyView } from "../../../shared/api/keys.ts";
import type { TenantKeys } from "../../../shared/base/crypto.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import type { Env } from "../../platform/env.ts";
import { openWithMaster, sealWithMaster } from "../../platform/secrets.ts";
import type { BaseRef } from "../fleet/base-store.ts";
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
  base?: BaseRef;
  /** As of its last deploy. A base may have changed it since: see `retentionDaysOf`. */
  retentionDays: number;
}

export const homeIn = (account: Account): Home => account.home ?? FIRST_HOME;

export const accountKey = (id: string): string => `tenant:${id}`;

export const sealAccount = (env: Env, account: Account): Uint8Array =>
  sealWithMaster(env, "accounts", accountKey(account.id), JSON.stringify(account));

export function openAccount(env: Env, id: string, sealed: Uint8Array): Account {
  const account: Account = JSON.parse(openWithMaster(env, "accounts", accountKey(id), sealed));
  if (account.format === ACCOUNT_FORMAT) return account;
  throw new Refusal(
    "misconfigured",
    "A later release of Weir stored the tenant's settings. Deploy that release again.",
  );
}
