import { sharedCache } from "../../../shared/base/memory.ts";
import type { Env } from "../../platform/env.ts";
import type { Tenant } from "./caller.ts";
import { tenantObject } from "./client.ts";
import type { AccessToken } from "./token-store.ts";

const BYTES_PER_TOKEN = 300;

const cache = sharedCache<string, { token: AccessToken; source: string | undefined }>(
  "lookups",
  ({ token, source = "" }) => BYTES_PER_TOKEN + source.length + token.secrets.join().length,
);

/** The access token of a renewing credential, with no I/O while it lasts. `rejected` is one that got a 401. */
export async function accessToken(env: Env, tenant: Tenant, name: string, rejected?: string): Promise<AccessToken> {
  const key = `${tenant.keys.hashing} ${name}`;
  const source = tenant.credentials.get(name);
  const known = cache.get(key);
  if (known && known.source === source && known.token.value !== rejected && Date.now() < known.token.renewAt) {
    return known.token;
  }
  const token = await tenantObject(env, tenant.id).token(tenant.id, name, rejected);
  cache.set(key, { token, source });
  return token;
}
