import { SessionClient } from "../objects/session/client.ts";
import { putInStash, type Stashed } from "../objects/stash/client.ts";
import { subjectObject } from "../objects/subject/client.ts";
import type { CallContext } from "./context.ts";

/** Stashes something that may be personal, and lists it with whoever will be asked to erase it. */
export function stashWithOwner({ env, tenant, session, subject }: CallContext, stashed: Stashed): Promise<void> {
  if (session !== undefined) return new SessionClient(env, tenant, session).stash(stashed);
  return subject === undefined ? putInStash(env, stashed) : subjectObject(env, tenant.id, subject).stash(stashed);
}
