import { pagesOf } from "../../shared/api/pages.ts";
import type { Rewrap } from "../../shared/api/tenants.ts";
import { Failure } from "../failure.ts";
import { randomSecret, type Secrets, type StateFolder } from "../local/state-folder.ts";
import { counted, progress } from "../output.ts";
import type { Admin } from "./admin.ts";

/** Moves every tenant to the Worker's current master secret, and says how many there were. */
export async function rewrapAll(admin: Admin): Promise<number> {
  let tenants = 0;
  for await (const page of pagesOf((cursor) => admin.call<Rewrap>("POST", "/master-secret/rewrap", { cursor }))) {
    tenants += page.tenants;
    progress(`Moved ${counted(tenants, "tenant")}`);
  }
  return tenants;
}

/** Stores a new master secret beside the old one. A rotation that was interrupted is taken up, not begun again. */
export function beginRotation(folder: StateFolder): Secrets {
  const stored = folder.storedSecrets();
  if (!stored.WEIR_MASTER_SECRET || process.env.WEIR_MASTER_SECRET) {
    const steps = "Give the gateway a new WEIR_MASTER_SECRET and the old one as WEIR_PREVIOUS_MASTER_SECRET";
    throw new Failure(
      "usage",
      `${folder.path} does not keep the master secret. ${steps}, then run weir master-secret rewrap.`,
    );
  }
  if (!stored.WEIR_PREVIOUS_MASTER_SECRET) {
    stored.WEIR_PREVIOUS_MASTER_SECRET = stored.WEIR_MASTER_SECRET;
    stored.WEIR_MASTER_SECRET = randomSecret();
    folder.storeSecrets(stored);
  }
  return stored as Secrets;
}

export function finishRotation(folder: StateFolder): void {
  folder.storeSecrets({ ...folder.storedSecrets(), WEIR_PREVIOUS_MASTER_SECRET: undefined });
}
