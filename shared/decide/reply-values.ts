import { DISPLAY_SINK } from "../policy/effective.ts";
import { price } from "../policy/price.ts";
import type { Call, ReplyValue } from "./call.ts";
import { weightOf } from "./options.ts";
import type { Entry, SessionState } from "./state.ts";

function whereItReturns(entry: Entry, state: SessionState, { keyId, policy }: Call): ReplyValue["returns"] {
  const { type, origin, source, placeholder } = entry;
  const shown =
    type !== "secret" && !policy.neverRestored.includes(type) && !(type === "internal_host" && origin !== "user");
  if (!state.owns(keyId, placeholder)) {
    return shown && source !== undefined && policy.revealed.includes(type) ? "forPrice" : "never";
  }
  if (type === "secret") return "namedTools";
  return shown ? "everywhere" : "arguments";
}

/** What a model's reply to this key may restore, and the secrets that it must keep out. */
export function replyValuesOf(state: SessionState, call: Call): ReplyValue[] {
  const { policy } = call;
  const values: ReplyValue[] = [];
  for (const entry of state.entriesSince(call.valuesSince ?? 0)) {
    const { placeholder, value, type, rule } = entry;
    const returns = whereItReturns(entry, state, call);
    if (returns === "never" && type !== "secret" && type !== "internal_host") continue;
    const full = returns === "forPrice" ? price(weightOf(policy, entry), policy.displayCoefficient, "allow") : 0;
    const paid = full === 0 || policy.chargeOccurrences ? 0 : state.paid(DISPLAY_SINK, placeholder);
    values.push({ placeholder, value, type, rule, returns, price: Math.max(0, full - paid) });
  }
  return values;
}
