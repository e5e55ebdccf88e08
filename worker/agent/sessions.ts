import type { SessionView } from "../../shared/api/sessions.ts";
import { Refusal } from "../../shared/base/refusal.ts";
import { otherSubject } from "../../shared/decide/refusals.ts";
import type { Exchange } from "../gateway/exchange.ts";
import { refFor } from "../gateway/naming.ts";
import { ownerOf, sessionObject } from "../sessions/objects.ts";
import { unwrap } from "../tenants/storage.ts";

/** No call is decided here, so nothing else would stop one end user's request from reaching another's session. */
async function ownSession({ env, tenant, record }: Exchange, id: string): Promise<SessionView> {
  record.session = refFor(tenant, "session", id);
  const view = await unwrap(sessionObject(env, tenant.id, record.session).view(ownerOf(tenant)));
  if (!view)
    throw new Refusal("not_found", "There is no such session. It starts with its first call, and may have expired.");
  if (view.subject !== undefined && record.subject === undefined) {
    throw new Refusal("forbidden", "This session belongs to a subject. Send its x-weir-subject.");
  }
  if (view.subject !== undefined && view.subject !== record.subject) throw Refusal.from(otherSubject);
  record.budgetRemaining = view.budget.remaining;
  return view;
}

const answer = (exchange: Exchange, { ref: _, subject: __, ...shown }: SessionView): Response => exchange.json(shown);

export const readSession = async (exchange: Exchange, id: string): Promise<Response> =>
  answer(exchange, await ownSession(exchange, id));

/** Closing erases the session's vault, and its id takes no more calls. */
export async function closeSession(exchange: Exchange, id: string): Promise<Response> {
  const view = await ownSession(exchange, id);
  if (view.status === "frozen")
    throw new Refusal("conflict", "This session is frozen, so only an operator can close it.");
  if (exchange.dryRun) return answer(exchange, view);
  if (view.status === "open") {
    await unwrap(sessionObject(exchange.env, exchange.tenant.id, view.ref).amend({ status: "closed" }));
  }
  return answer(exchange, { ...view, status: "closed", values: {} });
}
