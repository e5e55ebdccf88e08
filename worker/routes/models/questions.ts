import type { AskedKind } from "../../../shared/detect/types.ts";
import { putInStash, readStash, toStash } from "../../objects/stash/client.ts";
import type { CallContext } from "../../pipeline/context.ts";

const POINTER = "@";

const stashName = (id: string): string => `asked ${id}`;

/** A call that continues a stored reply does not repeat its question, so the kinds of value that it asked for are kept. */
export const keepQuestion = ({ env, tenant }: CallContext, id: string, asked: readonly AskedKind[]): Promise<void> =>
  putInStash(env, toStash(tenant, stashName(id), asked.join(" ")));

/** A conversation points to its latest reply. Its own copy would have to be cleared by a write that races with the next question. */
export const keepLatestReply = ({ env, tenant }: CallContext, conversation: string, id: string): Promise<void> =>
  putInStash(env, toStash(tenant, stashName(conversation), POINTER + id));

export async function askedByStored({ env, tenant }: CallContext, id: string): Promise<AskedKind[] | undefined> {
  const read = (name: string): Promise<string | undefined> => readStash(env, tenant, stashName(name));
  const kept = await read(id);
  const asked = kept?.startsWith(POINTER) ? await read(kept.slice(POINTER.length)) : kept;
  return asked?.split(" ") as AskedKind[] | undefined;
}
