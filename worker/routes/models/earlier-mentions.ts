import { refOf } from "../../../shared/base/crypto.ts";
import type { EarlierMentions, Mentions } from "../../../shared/reply/mentions.ts";
import { putInStash, readStash, toStash } from "../../objects/stash/client.ts";
import type { CallContext } from "../../pipeline/context.ts";

// A call that continues a stored reply does not repeat the prompts before it. So the hosts that they named, and their text
// that looks like Weir's own, are kept as keyed hashes.

/** The latest are kept. A pasted list of thousands of links should not be written again on every turn. */
const MAX_KEPT_REFS = 500;

const stashName = ({ key }: CallContext, session: string): string => `hosts ${key.id} ${session}`;

export const refsOfMarkers = ({ tenant }: CallContext, { markers }: Mentions): string[] =>
  [...markers].slice(-MAX_KEPT_REFS).map((marker) => refOf(tenant.keys, "marker", marker));

/** `cached` are the refs of a cache's markers. */
export async function mentionedEarlier(
  call: CallContext,
  sessions: (string | undefined)[],
  cached: string[] = [],
): Promise<EarlierMentions> {
  const { env, tenant } = call;
  const names = [...new Set(sessions)].flatMap((session) => (session ? [stashName(call, session)] : []));
  const kept = await Promise.all(names.map((name) => readStash(env, tenant, name)));
  const refsOn = (line: number): string[] => kept.flatMap((text) => text?.split("\n")[line]?.match(/\S+/g) ?? []);
  const [hostRefs, markerRefs] = [refsOn(0), [...cached, ...refsOn(1)]];
  return {
    hostRefs,
    markerRefs,
    names: (host) => hostRefs.includes(refOf(tenant.keys, "host", host)),
    holds: (marker) => markerRefs.length > 0 && markerRefs.includes(refOf(tenant.keys, "marker", marker)),
  };
}

const latest = (earlier: readonly string[] | undefined, own: string[]): string =>
  [...new Set([...(earlier ?? []), ...own])].slice(-MAX_KEPT_REFS).join(" ");

export async function keepMentions(call: CallContext, session: string, mentions: Mentions): Promise<void> {
  const { env, tenant } = call;
  const hosts = [...mentions.hosts].slice(-MAX_KEPT_REFS).map((host) => refOf(tenant.keys, "host", host));
  const { hostRefs, markerRefs } = mentions.earlier ?? {};
  const lines = [latest(hostRefs, hosts), latest(markerRefs, refsOfMarkers(call, mentions))];
  if (lines.some(Boolean)) await putInStash(env, toStash(tenant, stashName(call, session), lines.join("\n")));
}
