import { refOf } from "../../../shared/base/crypto.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import type { ReadPassage } from "../../../shared/read/passage.ts";
import { SessionClient } from "../../objects/session/client.ts";
import type { CallContext } from "../../pipeline/context.ts";
import { openingOf } from "../../pipeline/decide.ts";

// What the provider keeps holds the placeholders of the session that sent it, and may hold its evidence. A call in another
// session needs both, so that session starts as a copy of the first.

/** What the source has that a copy would need, if anything. */
async function heldBy({ env, tenant, subject }: CallContext, source: string): ReturnType<SessionClient["keepOpen"]> {
  const held = await new SessionClient(env, tenant, source).keepOpen();
  if (held?.subject && subject && held.subject !== subject)
    throw new Refusal("forbidden", "The cache or stored reply holds the data of another subject.");
  return held;
}

/** Says whether the call's session can restore the stored reply's placeholders. */
export async function takeOverStored(call: CallContext, source: string): Promise<boolean> {
  const { env, tenant, session, dryRun } = call;
  if (session === undefined || session === source || dryRun) return true;
  const held = await heldBy(call, source);
  const own = new SessionClient(env, tenant, session);
  if (!held || (await own.inherit(source))) return true;
  // Forks of one session, however far apart, share its scope and so its placeholders.
  return held.scope !== undefined && (await own.keepOpen())?.scope === held.scope;
}

export const storedElsewhere = (): Refusal =>
  new Refusal(
    "conflict",
    "The stored reply was made in another session, and this one is already under way, so it cannot restore that reply's values. Send the reply's own x-weir-session, a new one, or none.",
  );

/** The session of a call that uses a cache. Each conversation has its own, so that they share no budget, subject or new value. */
export async function sessionDrawingOn(
  call: CallContext,
  source: string,
  passages: readonly ReadPassage[],
): Promise<string | undefined> {
  const { env, tenant, key, subject, session, dryRun } = call;
  if (session === source || dryRun) return session ?? source;
  if (!(await heldBy(call, source))) return session;
  const own = session ?? refOf(tenant.keys, "session", `\n${key.id} ${subject} ${openingOf(passages)} ${source}`);
  if (await new SessionClient(env, tenant, own).inherit(source)) return own;
  throw new Refusal(
    "conflict",
    "The cache was made in another session, and this one is already under way, so it cannot restore the cache's values. Use the cache from a session's first call on, or create it in this session.",
  );
}
