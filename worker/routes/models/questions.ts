import type { AskedKind } from "../../../shared/detect/types.ts";
import { putInStash, readStash, toStash } from "../../objects/stash/client.ts";
import type { CallContext } from "../../pipeline/context.ts";

const stashName = (id: string): string => `asked ${id}`;

/** A call that continues a stored reply does not repeat its question, so the kinds of value that it asked for are kept. */
export const keepQuestion = ({ env, tenant }: CallContext, id: string, asked: readonly AskedKind[]): Promise<void> =>
  putInStash(env, toStash(tenant, stashName(id), asked.join(" ")));

export const askedByStored = async ({ env, tenant }: CallContext, id: string): Promise<AskedKind[] | undefined> =>
  (await readStash(env, tenant, stashName(id)))?.split(" ") as AskedKind[] | undefined;
