import { refOf, seal, unseal } from "../../shared/base/crypto.ts";
import type { Env } from "../env.ts";
import type { Tenant } from "../tenants/caller.ts";
import { fromStorage } from "../tenants/storage.ts";

const lockerName = (tenant: Tenant, name: string): string => `${tenant.id}/${refOf(tenant.keys, "locker", name)}`;

/** Keeps a text for as long as an idle session lasts. */
export async function putInLocker(env: Env, tenant: Tenant, name: string, text: string): Promise<void> {
  const locker = lockerName(tenant, name);
  const expiresAt = Date.now() + tenant.policy.settings.sessions.idleSeconds * 1000;
  await fromStorage(
    env.LOCKERS.getByName(locker).put(new Uint8Array(seal(tenant.keys.sealing, locker, text)), expiresAt),
  );
}

export async function readLocker(env: Env, tenant: Tenant, name: string): Promise<string | undefined> {
  const locker = lockerName(tenant, name);
  const sealed = await fromStorage(env.LOCKERS.getByName(locker).read());
  return sealed && unseal(tenant.keys.sealing, locker, sealed);
}
