import { Refusal } from "../../../shared/base/refusal.ts";
import type { Action } from "../../../shared/policy/common-schema.ts";
import { DISPLAY } from "../../../shared/policy/effective.ts";
import { textDocument } from "../../../shared/read/document.ts";
import type { PendingWrite } from "../../../shared/reply/context.ts";
import type { RestoredLine } from "../../../shared/reply/restored-lines.ts";
import { SessionClient } from "../../objects/session/client.ts";
import { putInStash, readStash, toStash } from "../../objects/stash/client.ts";
import { refFor } from "../../objects/tenant/caller.ts";
import { type CallContext, later } from "../../pipeline/context.ts";
import { discloseOrThrow } from "../../pipeline/disclose.ts";
import { markLines } from "../../pipeline/forks.ts";
import { stashWithOwner } from "../../pipeline/owned-stash.ts";
import { storeRestored } from "../../pipeline/restored.ts";
import { keepCachedRequest } from "./cached-request.ts";
import { keepMentions } from "./earlier-mentions.ts";
import { keepForFetching } from "./fetched-later.ts";
import { keepLatestReply, keepQuestion } from "./questions.ts";
import type { Turn } from "./turn.ts";

/** Each is a call to an object. A conversation needs one for each signed block that had a secret in it. */
const MAX_RECALLS = 200;

/** A header cannot hold a line break, so no caller can name this session by itself. */
const chainName = (id: string): string => `\nchain ${id}`;

/** The session of the stored reply or conversation that a call carries on from. */
export async function sessionBehind({ env, tenant }: CallContext, id: string): Promise<string> {
  const own = refFor(tenant, "session", chainName(id));
  return (await readStash(env, tenant, chainName(id))) ?? own;
}

/** The session in which a cache or a compaction was made, if it had one or needed one. Each use keeps the way to it open for longer. */
export async function sessionThatMade(call: CallContext, id: string): Promise<string | undefined> {
  const { env, tenant } = call;
  const session = await readStash(env, tenant, chainName(id));
  if (session !== undefined) later(call, putInStash(env, toStash(tenant, chainName(id), session)));
  return session;
}

export async function recall({ env, tenant }: CallContext, names: string[]): Promise<Map<string, string>> {
  const wanted = [...new Set(names)];
  if (wanted.length > MAX_RECALLS) {
    throw new Refusal(
      "too_large",
      `The history has over ${MAX_RECALLS} signed blocks with redactions. Leave out older ones.`,
    );
  }
  const kept = await Promise.all(
    wanted.map(async (name) => [name, await readStash(env, tenant, `kept ${name}`)] as const),
  );
  return new Map(kept.flatMap(([name, text]) => (text === undefined ? [] : [[name, text] as const])));
}

async function link({ call: { env, tenant, session }, unsaved }: Turn, id: string, shared?: true): Promise<void> {
  if (session !== undefined) return putInStash(env, toStash(tenant, chainName(id), session));
  // With nothing learned or spent, the empty session that a later call would open is the same.
  if (!unsaved?.changes.some(([kind]) => kind !== "scope")) return;
  const own = refFor(tenant, "session", chainName(id));
  await new SessionClient(env, tenant, own).adopt(unsaved.limit, unsaved.changes);
  if (shared) await putInStash(env, toStash(tenant, chainName(id), own));
}

/** Keeps all that a later call needs which names `id`. */
function keepStored(turn: Turn, { id, shared }: PendingWrite & { kind: "link" }): Promise<unknown> {
  const { call, options } = turn;
  const { asked, mentions } = options;
  return Promise.all([
    link(turn, id, shared),
    mentions && keepMentions(call, call.session ?? refFor(call.tenant, "session", chainName(id)), mentions),
    asked?.cached && keepCachedRequest(call, id, options),
    !shared && keepForFetching(call, id, options),
    !shared && asked?.conversation && keepLatestReply(call, asked.conversation, id),
  ]);
}

/** What the model wrote may be personal, so it is left with whoever will be asked to erase it. */
const keep = (call: CallContext, name: string, text: string): Promise<void> =>
  stashWithOwner(call, toStash(call.tenant, `kept ${name}`, text));

/** A session has the values until it expires, so its reply need not wait. */
async function keepLines(call: CallContext, lines: RestoredLine[]): Promise<void> {
  markLines(
    call,
    lines.map(({ text }) => text),
  );
  const missed = lines.filter(({ spans }) => spans.length > 0);
  if (missed.length === 0) return;
  const stored = storeRestored(call, missed);
  if (call.session === undefined) await stored;
  else later(call, stored);
}

async function payForReveals(call: CallContext, placeholders: string[]): Promise<void> {
  // The values are already in the text, so no coarser form will do: if another call has spent the budget, this throws.
  const inFull = Object.fromEntries([...call.tenant.policy.types].map((type): [string, Action[]] => [type, ["allow"]]));
  const destination = { ...DISPLAY, actions: [inFull], policyPath: "replies.reveal" };
  await discloseOrThrow(call, { destination, documents: [textDocument(placeholders.join(" "), "assistant", {})] });
}

/** Makes durable what the text just rewritten depends on, and empties the list. */
export async function writePending(turn: Turn, pendingWrites: PendingWrite[]): Promise<void> {
  const due = pendingWrites.splice(0);
  if (turn.call.dryRun) return;
  const placeholders = due.flatMap((write) => (write.kind === "reveal" ? [write.placeholder] : []));
  const lines = due.flatMap((write) => (write.kind === "line" ? [write.line] : []));
  await Promise.all([
    lines.length > 0 && keepLines(turn.call, lines),
    placeholders.length > 0 && payForReveals(turn.call, placeholders),
    ...due.map((write) => {
      if (write.kind === "link") return keepStored(turn, write);
      if (write.kind === "question") return keepQuestion(turn.call, write.id, write.asked);
      return write.kind === "keep" && keep(turn.call, write.name, write.value);
    }),
  ]);
}
