import { refOf } from "../../../shared/base/crypto.ts";
import type { EarlierHosts, Mentions } from "../../../shared/reply/mentions.ts";
import { putInStash, readStash, toStash } from "../../objects/stash/client.ts";
import type { CallContext } from "../../pipeline/context.ts";

/** The latest are kept. A pasted list of thousands of links should not be written again on every turn. */
const MAX_KEPT_HOSTS = 500;

const stashName = ({ key }: CallContext, session: string): string => `hosts ${key.id} ${session}`;

/** A call that continues a stored reply does not repeat the prompts before it, so their hosts are kept as keyed hashes. */
export async function hostsNamedEarlier(call: CallContext, session: string): Promise<EarlierHosts> {
  const kept = await readStash(call.env, call.tenant, stashName(call, session));
  const refs = kept?.split(" ") ?? [];
  return { refs, has: (host) => refs.includes(refOf(call.tenant.keys, "host", host)) };
}

export async function keepNamedHosts(call: CallContext, session: string, mentions: Mentions): Promise<void> {
  const named = [...mentions.hosts].slice(-MAX_KEPT_HOSTS).map((host) => refOf(call.tenant.keys, "host", host));
  const refs = [...new Set([...(mentions.earlier?.refs ?? []), ...named])].slice(-MAX_KEPT_HOSTS);
  if (refs.length > 0) await putInStash(call.env, toStash(call.tenant, stashName(call, session), refs.join(" ")));
}
