import type { Env } from "../env.ts";
import { ownerOf, sessionObject } from "../sessions/objects.ts";
import type { Answer } from "../tenants/answer.ts";
import type { Tenant } from "../tenants/caller.ts";
import { unwrap } from "../tenants/storage.ts";
import type { Task, Tasks } from "./keeper.ts";

/** Has a session's keeper do one task. */
export function askKeeper<Name extends keyof Tasks>(
  env: Env,
  tenant: Tenant,
  session: string,
  name: Name,
  given: Tasks[Name]["given"],
): Promise<Tasks[Name]["result"]> {
  const pending: Promise<unknown> = sessionObject(env, tenant.id, session).evidence(ownerOf(tenant), {
    name,
    given,
  } as Task);
  return unwrap(pending as Promise<Answer<Tasks[Name]["result"]>>);
}
