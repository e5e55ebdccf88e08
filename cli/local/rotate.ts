import { Admin } from "../admin/admin.ts";
import { beginRotation, finishRotation, rewrapAll } from "../admin/master-secret.ts";
import { requireUnused, withPrivateRuntime } from "./runtime.ts";
import { randomSecret, type StateFolder } from "./state-folder.ts";

export async function rotateLocally(folder: StateFolder): Promise<number> {
  await requireUnused(folder);
  // Nobody else can reach this runtime, so any token will do.
  const secrets = { ...beginRotation(folder), WEIR_ADMIN_TOKEN: randomSecret() };
  const tenants = await withPrivateRuntime(folder, secrets, (url) =>
    rewrapAll(new Admin(url, secrets.WEIR_ADMIN_TOKEN)),
  );
  finishRotation(folder);
  return tenants;
}
