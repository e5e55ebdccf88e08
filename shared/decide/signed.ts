import { canonicalOf } from "../detect/known/canonical.ts";
import type { Segment } from "../read/types.ts";
import type { Call } from "./call.ts";
import { knownIn, type Surroundings } from "./occurrences.ts";
import { ladderOf, priceOf } from "./options.ts";
import { holdsPlaceholder } from "./placeholders/placeholder.ts";
import type { Holders } from "./vault/holders.ts";
import type { Row, Vault } from "./vault/vault.ts";

// Signed reasoning has to return as it was written, and models make up names and keys in it, so no detector reads it. But
// a model that saw more than this upstream may can have written it:
//
//     call 1, to an upstream that gets emails    U1(address)                 the thinking T1 quotes the address
//     call 2, to one that does not               U1(address) T1(address) U2  T1 has to go

/** With fewer characters, a number or a password may be a lucky guess. */
const MIN_TELLING_LENGTH = 9;

/** A model could not have hit on it, as it could on a first name, a diagnosis or `10.0.0.1`. */
function isTelling(row: Row, vault: Vault): boolean {
  const { role, type } = vault.kind(row);
  if (type === "person") return vault.partCount(row) > 1;
  const text = vault.text(row);
  return (
    role === "value" && text.length >= MIN_TELLING_LENGTH && /[\d@]/.test(text) && type !== "ip" && type !== "health"
  );
}

function isGiven(row: Row, segment: Segment, { state }: Surroundings, call: Call, holders: Holders): boolean {
  const kind = state.vault.kind(row);
  const price = priceOf("allow", kind, call.policy);
  if (price === 0) return ladderOf(kind, segment, "assistant", call)[0] === "allow";
  const isPaid = (value: Row): boolean => state.paid(call.policy.recipient, state.vault.firstSpelling(value)) >= price;
  return isPaid(row) || (state.vault.isShared(row) && holders.of(row).some(isPaid));
}

/** The known values in a signed text that its recipient has not been given. Nothing is learned from it. */
export function hiddenValuesIn(segments: Segment[], around: Surroundings, call: Call, holders: Holders): Row[] {
  const { vault } = around.state;
  const hidden = new Set<Row>();
  const seen = new Set<Row>();
  for (const segment of segments) {
    for (const { start, end, type } of knownIn(segment, around)) {
      const text = segment.text.slice(start, end);
      const canonical = canonicalOf(type, text);
      const spelled =
        vault.valueRow(text) ?? vault.canonicalRow(canonical, type, false) ?? vault.canonicalRow(canonical, type, true);
      const row = spelled === undefined ? undefined : vault.firstSpelling(spelled);
      if (row === undefined || seen.has(row)) continue;
      seen.add(row);
      if (!isGiven(row, segment, around, call, holders)) hidden.add(row);
    }
  }
  return [...hidden];
}

/**
 * Whether these values show that the text's author saw what is hidden. A guessable one does not, if the author seems to have
 * read through Weir: the recipient `wasAsked` what the text answers, or the text has a placeholder.
 */
export function betrays(hidden: Row[], segments: Segment[], vault: Vault, wasAsked: boolean): boolean {
  const mayHaveGuessed = wasAsked || segments.some(({ text }) => holdsPlaceholder(text));
  return hidden.some((row) => vault.kind(row).origin !== "assistant" && (!mayHaveGuessed || isTelling(row, vault)));
}
