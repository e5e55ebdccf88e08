import { Refusal } from "../../shared/base/refusal.ts";
import type { Action } from "../../shared/policy/common-schema.ts";
import { type Destination, DISPLAY_SINK } from "../../shared/policy/effective.ts";
import { textDocument } from "../../shared/read/document.ts";
import type { PendingWrite } from "../../shared/reply/context.ts";
import { putInLocker, readLocker } from "../sessions/lockers.ts";
import { ownerOf, sessionObject } from "../sessions/objects.ts";
import { unwrap } from "../tenants/storage.ts";
import { disclose } from "./disclose.ts";
import type { Exchange } from "./exchange.ts";
import { refFor } from "./naming.ts";

export const DISPLAY: Destination = {
  kind: "display",
  recipient: DISPLAY_SINK,
  sink: DISPLAY_SINK,
  actions: [],
  policyPath: `sinks.${DISPLAY_SINK}`,
};

/** Each is a call to an object. A conversation needs one for each signed block that had a secret in it. */
const MAX_RECALLS = 200;

/** A header cannot hold a line break, so no caller can name this session by itself. */
const chainName = (id: string): string => `\nchain ${id}`;

/** The session of the stored reply or conversation that a call carries on from. */
export async function sessionBehind({ env, tenant }: Exchange, id: string): Promise<string> {
  const own = refFor(tenant, "session", chainName(id));
  return (await readLocker(env, tenant, chainName(id))) ?? own;
}

export async function recall({ env, tenant }: Exchange, names: string[]): Promise<Map<string, string>> {
  const wanted = [...new Set(names)];
  if (wanted.length > MAX_RECALLS) {
    throw new Refusal(
      "too_large",
      `The history has over ${MAX_RECALLS} signed blocks with redactions. Leave out older ones.`,
    );
  }
  const kept = await Promise.all(
    wanted.map(async (name) => [name, await readLocker(env, tenant, `kept ${name}`)] as const),
  );
  return new Map(kept.flatMap(([name, text]) => (text === undefined ? [] : [[name, text] as const])));
}

async function link({ env, tenant, record, unsaved }: Exchange, id: string): Promise<void> {
  if (record.session !== undefined) return putInLocker(env, tenant, chainName(id), record.session);
  // With nothing learned or spent, the empty session that a later call would open is the same.
  if (!unsaved?.changes.some(([kind]) => kind !== "scope")) return;
  const ref = refFor(tenant, "session", chainName(id));
  await unwrap(sessionObject(env, tenant.id, ref).adopt(ownerOf(tenant), ref, unsaved.limit, unsaved.changes));
}

async function payForReveals(exchange: Exchange, placeholders: string[]): Promise<void> {
  // The values are already in the text, so no coarser form will do: if another call has spent the budget, this throws.
  const inFull = Object.fromEntries(
    [...exchange.tenant.policy.types].map((type): [string, Action[]] => [type, ["allow"]]),
  );
  const destination = { ...DISPLAY, actions: [inFull], policyPath: "replies.reveal" };
  await disclose(exchange, destination, [textDocument(placeholders.join(" "), "assistant", {})]);
}

/** Makes durable what the text just rewritten depends on, and empties the list. */
export async function discharge(exchange: Exchange, pendingWrites: PendingWrite[]): Promise<void> {
  const due = pendingWrites.splice(0);
  const placeholders = due.flatMap((duty) => (duty.kind === "reveal" ? [duty.placeholder] : []));
  await Promise.all([
    placeholders.length > 0 && payForReveals(exchange, placeholders),
    ...due.map((duty) => {
      if (duty.kind === "link") return link(exchange, duty.id);
      return duty.kind === "keep" && putInLocker(exchange.env, exchange.tenant, `kept ${duty.name}`, duty.value);
    }),
  ]);
}
