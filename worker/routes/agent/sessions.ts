import type { SessionView } from "../../../shared/api/sessions.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import { otherSubject } from "../../../shared/decide/refusals.ts";
import { SessionClient } from "../../objects/session/client.ts";
import type { CallContext } from "../../pipeline/context.ts";
import { respondItself } from "../../pipeline/finish.ts";
import type { Message } from "../../pipeline/serve.ts";

const clientOf = ({ env, tenant, session }: CallContext): SessionClient =>
  new SessionClient(env, tenant, session as string);

/** No call is decided here, so nothing else would stop one end user's request from reaching another's session. */
async function ownSession(call: CallContext): Promise<SessionView> {
  const view = await clientOf(call).view();
  if (!view)
    throw new Refusal("not_found", "There is no such session. It starts with its first call, and may have expired.");
  if (view.subject !== undefined && call.subject === undefined) {
    throw new Refusal("forbidden", "This session belongs to a subject. Send its x-weir-subject.");
  }
  if (view.subject !== undefined && view.subject !== call.subject) throw Refusal.from(otherSubject);
  call.recorder.describe({ budgetRemaining: view.budget.remaining });
  return view;
}

const answer = (call: CallContext, { ref: _, subject: __, ...shown }: SessionView): Message => ({
  call,
  disclosures: [],
  write: () => respondItself(call, JSON.stringify(shown)),
});

export const readSession = async (call: CallContext): Promise<Message> => answer(call, await ownSession(call));

/** Closing erases the session's vault, and its id takes no more calls. */
export async function closeSession(call: CallContext): Promise<Message> {
  const view = await ownSession(call);
  if (view.status === "frozen")
    throw new Refusal("conflict", "This session is frozen, so only an operator can close it.");
  if (call.dryRun) return answer(call, view);
  if (view.status === "open") await clientOf(call).amend({ status: "closed" });
  return answer(call, { ...view, status: "closed", values: {} });
}
