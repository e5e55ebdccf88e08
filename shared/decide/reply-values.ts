import { Column } from "../base/column.ts";
import { Interned } from "../base/interned.ts";
import { isInternalAddress } from "../detect/identifiers/network.ts";
import { DISPLAY_SINK } from "../policy/effective.ts";
import { price } from "../policy/price.ts";
import type { Call, ReplyValue } from "./call.ts";
import { weightOf } from "./options.ts";
import type { SessionState } from "./state.ts";
import { areSameKind, type Kind, type Row } from "./vault/vault.ts";

/** What thousands of reply values share. */
export type ReplyKind = Omit<ReplyValue, "placeholder" | "value"> & Pick<Kind, "label" | "role">;

/** Reply values in columns, as they travel from a session to the Worker. */
export interface PackedReplyValues {
  kinds: ReplyKind[];
  texts: string[];
  /** An encoded column. For each text: its kind, and the halves of its id or 0. */
  numbers: string;
  standIns: [text: string, placeholder: string][];
  /** The secrets that the model may have seen as they are. */
  seenSecrets?: [value: string, rule: string][];
}

export const areSameReplyKind = (a: ReplyKind, b: ReplyKind): boolean =>
  a.returns === b.returns && a.price === b.price && areSameKind(a, b);

const NO_REPLY_VALUES: PackedReplyValues = { kinds: [], texts: [], numbers: "", standIns: [] };

/** Under this name a session notes the parts that the end user has been shown. No recipient's name has a space. */
export const SHOWN_PARTS = "shown parts";

function isInternal(row: Row, { vault }: SessionState): boolean {
  const { type } = vault.kind(row);
  return isInternalAddress(type, type === "ip" ? vault.text(row) : "");
}

function whereItReturns(row: Row, state: SessionState, { keyId, policy }: Call): ReplyValue["returns"] {
  if (state.vault.isErased(row)) return "erased";
  const { type, origin, source } = state.vault.kind(row);
  const isKept = origin !== "user" && isInternal(row, state);
  const shown = type !== "secret" && !policy.neverRestored.includes(type) && !isKept;
  if (!state.owns(keyId, row)) {
    return shown && source !== undefined && policy.revealed.includes(type) ? "forPrice" : "never";
  }
  if (type === "secret") return "namedTools";
  return shown ? "everywhere" : "arguments";
}

function priceOfShowing(row: Row, state: SessionState, { policy }: Call): number {
  const full = price(weightOf(policy, state.vault.kind(row)), policy.displayCoefficient, "allow");
  const paid = Math.max(state.paid(SHOWN_PARTS, row), state.paid(DISPLAY_SINK, state.vault.firstSpelling(row)));
  return policy.chargeOccurrences ? full : Math.max(0, full - paid);
}

/** What a model's reply to this key may restore, and the secrets that it must keep out. */
export function replyValuesOf(state: SessionState, call: Call): PackedReplyValues {
  if (call.policy.kind !== "model") return NO_REPLY_VALUES;
  const { vault } = state;
  const kinds = new Interned(areSameReplyKind);
  const numbers = new Column();
  const texts: string[] = [];
  const standIns: PackedReplyValues["standIns"] = [];
  const seenSecrets: PackedReplyValues["seenSecrets"] = [];
  const showsSecrets = call.policy.ladders.secret?.includes("allow");
  for (const row of state.rowsSince(call.valuesSince ?? 0)) {
    const { role, type, rule, label, origin, source } = vault.kind(row);
    const ownStandIns = state.standIns.allOf(row);
    for (const text of ownStandIns) standIns.push([text, vault.placeholder(row)]);
    const isSecret = type === "secret" && role === "value" && !vault.isErased(row);
    if (isSecret && (showsSecrets || state.paid(call.policy.recipient, row) > 0))
      seenSecrets.push([vault.text(row), rule]);
    const returns = whereItReturns(row, state, call);
    const needsText = returns !== "never" || type === "secret" || isInternal(row, state);
    // A reply must still recognise a stand-in, and a placeholder that a tool's result brought.
    if (!needsText && ownStandIns.length === 0 && (source === undefined || !vault.hasId(row))) continue;
    const price = returns === "forPrice" ? priceOfShowing(row, state, call) : 0;
    numbers.push(kinds.numberOf(rule, { role, type, rule, label, origin, source, returns, price }));
    for (const half of vault.idHalves(row)) numbers.push(half);
    texts.push(needsText ? vault.text(row) : "");
  }
  return { kinds: kinds.items, texts, numbers: numbers.encode(), standIns, seenSecrets };
}
