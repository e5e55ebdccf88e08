import { refOf, seal, unseal } from "../../../shared/base/crypto.ts";
import type { Env } from "../../platform/env.ts";
import type { Client } from "../../platform/rpc.ts";
import { objectOf } from "../fleet/address.ts";
import type { Tenant } from "../tenant/caller.ts";
import type { StashObject } from "./stash-object.ts";

/** A text on its way into a stash. */
export interface Stashed {
  /** The object's name. */
  stash: string;
  sealed: Uint8Array;
  expiresAt: number;
}

export function stashObject(env: Env, stash: string): Client<StashObject> {
  const [tenant, ref] = stash.split("/");
  return objectOf(env, "LOCKERS", tenant, ref);
}

export const stashNamed = (tenant: Tenant, name: string): string =>
  `${tenant.id}/${refOf(tenant.keys, "locker", name)}`;

/** Seals a text that is to be kept for as long as an idle session lasts. */
export function toStash(tenant: Tenant, name: string, text: string): Stashed {
  const stash = stashNamed(tenant, name);
  const expiresAt = Date.now() + tenant.policy.settings.sessions.idleSeconds * 1000;
  return { stash, sealed: new Uint8Array(seal(tenant.keys.sealing, stash, text)), expiresAt };
}

/** Only for a text that holds nothing personal. Any other is stashed by its session or subject, which can then erase it. */
export const putInStash = (env: Env, { stash, sealed, expiresAt }: Stashed): Promise<void> =>
  stashObject(env, stash).put(sealed, expiresAt);

export async function readStash(env: Env, tenant: Tenant, name: string): Promise<string | undefined> {
  const stash = stashNamed(tenant, name);
  const sealed = await stashObject(env, stash).read();
  return sealed && unseal(tenant.keys.sealing, stash, sealed);
}
