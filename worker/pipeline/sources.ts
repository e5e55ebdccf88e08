import { DAY_SECONDS } from "../../shared/policy/common-schema.ts";
import { putInStash, readStash, type Stashed, toStash } from "../objects/stash/client.ts";
import { Rows } from "../objects/stash/rows-client.ts";
import type { CallContext } from "./context.ts";
import { stashWithOwner } from "./owned-stash.ts";
import type { Route } from "./route.ts";

// Results come hours after their requests, under another name and with no session. Links lead back:
//
//     files/OUTPUT  ->  batches/B  ->  files/INPUT  ->  the stash with a row for each line
//
// A link holds nothing personal. The stash does, so it is listed with the session or subject, and erased with them.

/** A provider may take two days over a batch. */
const MIN_KEPT_SECONDS = 3 * DAY_SECONDS;
/** For so long Weir remembers that it has read a file, which a provider may keep for good. */
const READ_SECONDS = 365 * DAY_SECONDS;
const MAX_LINKS = 3;

/** What the evidence in a file allows. */
export interface FileLimits {
  /** A hash of the one purpose that it may serve. */
  onlyFor?: string;
  /** The refs of those whom it is about. */
  subjects?: string[];
  expiresAt?: number;
}

/** What Weir has read and sent under a name. */
export interface Source extends FileLimits {
  kind: "batch" | "file";
  /** The name of its stash, if it has one. */
  stash?: string;
  /** Something in it passed unread. */
  unread?: boolean;
}

export type Link = Source | { from: string };

function lasting({ tenant }: CallContext, name: string, value: object, seconds?: number): Stashed {
  const keptSeconds = seconds ?? Math.max(tenant.policy.settings.sessions.idleSeconds, MIN_KEPT_SECONDS);
  return { ...toStash(tenant, name, JSON.stringify(value)), expiresAt: Date.now() + keptSeconds * 1000 };
}

const linkName = (route: Route, resource: string): string => `link ${route.name} ${resource}`;

export const putLink = (call: CallContext, route: Route, resource: string, link: Link): Promise<void> =>
  putInStash(
    call.env,
    lasting(call, linkName(route, resource), link, "kind" in link && link.kind === "file" ? READ_SECONDS : undefined),
  );

/** Starts or prolongs a stash whose rows hold nothing personal, and last as long as what Weir knows of a file. */
export const keepForAYear = (call: CallContext, name: string): Promise<void> =>
  putInStash(call.env, lasting(call, name, {}, READ_SECONDS));

export async function sourceOf(
  { env, tenant }: CallContext,
  route: Route,
  resource: string,
): Promise<Source | undefined> {
  let link: Link | undefined = { from: resource };
  for (let followed = 0; link && "from" in link; followed++) {
    const text: string | undefined =
      followed < MAX_LINKS ? await readStash(env, tenant, linkName(route, link.from)) : undefined;
    link = text === undefined ? undefined : JSON.parse(text);
  }
  return link;
}

/** Starts a stash of rows, which only this key will be able to open. `about` is kept with it. */
export async function newRows(call: CallContext, name: string, about?: object, seconds?: number): Promise<Rows> {
  await stashWithOwner(call, lasting(call, name, { keyId: call.key.id, subject: call.subject, about }, seconds));
  return new Rows(call.env, call.tenant, name);
}

/** Nothing comes back for another key or subject, nor once the rows have expired or been erased. */
export async function openRows<About>(
  call: CallContext,
  name: string | undefined,
): Promise<{ rows: Rows; about: About; subject?: string } | undefined> {
  const { env, tenant, key } = call;
  if (name === undefined) return undefined;
  const { keyId, subject, about } = JSON.parse((await readStash(env, tenant, name)) ?? "{}");
  if (keyId !== key.id || (subject && call.subject && subject !== call.subject)) return undefined;
  return { rows: new Rows(env, tenant, name), about, subject };
}
