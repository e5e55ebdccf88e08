import type { Refusal } from "../../shared/base/refusal.ts";
import { verdictOf } from "../../shared/features/audit/summarize.ts";
import type { Decided } from "../objects/session/client.ts";
import type { Caller } from "../objects/tenant/caller.ts";
import type { CallContext } from "./context.ts";

/** In observe mode a call is read, decided and recorded as usual, and then goes as it was sent. */
export const isObserving = ({ tenant }: Caller): boolean => tenant.policy.settings.mode === "observe";

/** Refuses by policy. In observe mode that is only recorded. */
export function refuseByPolicy(call: CallContext, refusal: Refusal): void {
  if (!isObserving(call)) throw refusal;
  call.recorder.refused(refusal);
}

/** Observe mode lets through whatever only the policy would have stopped. */
export const goesAsSent = (call: CallContext, decided: Decided): boolean =>
  isObserving(call) && (decided.kind === "passed" || verdictOf(decided.refusal.code) !== "refused");

/** Whether hooks may keep a call waiting, for a person or for another model. */
export const mayBeHeld = (call: CallContext): boolean => !call.dryRun && !isObserving(call);
