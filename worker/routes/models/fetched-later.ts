import { MAX_KEPT_CHARS } from "../../../shared/protocols/signed.ts";
import type { ReplyOptions } from "../../../shared/reply/context.ts";
import { ShownLines } from "../../../shared/reply/escaping/shown.ts";
import { Mentions } from "../../../shared/reply/mentions.ts";
import { readStash, toStash } from "../../objects/stash/client.ts";
import type { CallContext } from "../../pipeline/context.ts";
import { stashWithOwner } from "../../pipeline/owned-stash.ts";
import { mentionedEarlier } from "./earlier-mentions.ts";
import { packOptions, unpackOptions } from "./packed-options.ts";

const stashName = ({ key }: CallContext, id: string): string => `background ${key.id} ${id}`;

/** Any other reply comes out the same without its request. */
const needsRequest = ({ asked, values }: ReplyOptions): boolean =>
  Boolean(asked?.background || (values?.size && (asked?.toolSchemas?.size || asked?.outputSchema)));

/** A stored reply is fetched by a call with no body, so its request's schemas are kept. */
export async function keepForFetching(call: CallContext, id: string, options: ReplyOptions): Promise<void> {
  if (!needsRequest(options)) return;
  // A request with thousands of links leaves only its schemas.
  const json = [options, { asked: options.asked }]
    .map((each) => JSON.stringify(packOptions(each, false)))
    .find(({ length }) => length <= MAX_KEPT_CHARS);
  if (json) await stashWithOwner(call, toStash(call.tenant, stashName(call, id), json));
}

/** What the stored reply `id` is judged by when it is fetched. */
export async function optionsOfStored(call: CallContext, id: string, session: string): Promise<ReplyOptions> {
  const [kept, earlier] = await Promise.all([
    readStash(call.env, call.tenant, stashName(call, id)),
    mentionedEarlier(call, [session]),
  ]);
  const options = unpackOptions(JSON.parse(kept ?? "{}"), earlier);
  options.shown ??= ShownLines.unknown();
  options.mentions ??= new Mentions([], false, earlier);
  options.mentions.anyPlaceholder = true;
  return options;
}
