import { canonicalOf } from "../detect/known/canonical.ts";
import { isMadeUp } from "../detect/secrets/examples.ts";
import type { Segment } from "../read/types.ts";
import type { Call, Passage } from "./call.ts";
import { knownIn, type Surroundings } from "./occurrences.ts";
import { ladderOf, priceOf } from "./options.ts";
import { holdsPlaceholder } from "./placeholders/placeholder.ts";
import { sentBefore } from "./resent.ts";
import type { Holders } from "./vault/holders.ts";
import type { Row, Vault } from "./vault/vault.ts";

// Signed reasoning has to return as it was written, and models make up names and keys in it, so no detector reads it. But
// a model that saw more than this upstream may can have written it:
//
//     call 1, to an upstream that gets emails    U1(address)                 the thinking T1 quotes the address
//     call 2, to one that does not               U1(address) T1(address) U2  T1 has to go

/** With fewer characters, a number or a password may be a lucky guess. */
const MIN_TELLING_CHARS = 9;
const STOCK_NAME = /^(?:John|Jane) (?:Doe|Smith)$/i;

/** A model could not have hit on it, as it could on a first name, a diagnosis or `10.0.0.1`. */
function isTelling(row: Row, vault: Vault): boolean {
  const { role, type } = vault.kind(row);
  const text = vault.text(row);
  if (type === "person") return vault.partCount(row) > 1 && !STOCK_NAME.test(text);
  if (type === "secret" && isMadeUp(text)) return false;
  return (
    role === "value" && text.length >= MIN_TELLING_CHARS && /[\d@]/.test(text) && type !== "ip" && type !== "health"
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
function hiddenValuesIn(segments: Segment[], around: Surroundings, call: Call, holders: Holders): Row[] {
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
function betrays(hidden: Row[], segments: Segment[], vault: Vault, wasAsked: boolean): boolean {
  const mayHaveGuessed = wasAsked || segments.some(({ text }) => holdsPlaceholder(text));
  return hidden.some((row) => vault.kind(row).origin !== "assistant" && (!mayHaveGuessed || isTelling(row, vault)));
}

/** An unsigned passage with the same text has the same id, and is rewritten otherwise. */
export const signedId = ({ id }: Passage): string => `signed ${id}`;

/** Follows the walk over a call, and judges those of its signed passages that are new. */
export class SignedPassages {
  readonly #call: Call;
  readonly #holders: Holders;
  readonly #around: () => Surroundings;
  /** Each with the hidden values that it held when the vault had this size. */
  readonly #kept: { passage: Passage; hidden: Row[]; vaultSize: number }[] = [];
  /** An earlier call sent this recipient the last turn that is not the model's. */
  #wasAsked = false;
  #nextUnsigned = 0;

  constructor(call: Call, holders: Holders, around: () => Surroundings) {
    this.#call = call;
    this.#holders = holders;
    this.#around = around;
  }

  /** Takes each passage in turn. Some clients add to a message after it has been answered, so any part of a turn will do. */
  follow(index: number, wasSent: boolean): void {
    const { passages } = this.#call;
    const { origin } = passages[index];
    if (origin === "user" || origin === "tool")
      this.#wasAsked = wasSent || (this.#wasAsked && passages[index - 1].origin !== "assistant");
  }

  /** Whether it goes as it is. If not, it is decided like any other passage, which breaks its signature. */
  keeps(index: number): boolean {
    const passage = this.#call.passages[index];
    const { vault } = this.#around().state;
    const hidden = this.#hiddenIn(passage);
    const isBetrayed = hidden.length > 0 && betrays(hidden, passage.segments ?? [], vault, this.#wasAsked);
    if (isBetrayed && !this.#wentUnnoted(index)) return false;
    this.#kept.push({ passage, hidden, vaultSize: vault.size });
    return true;
  }

  /** Those that were kept, with the hidden values that leave in them. A later passage may have made one known. */
  intact(): [id: string, values: Row[]][] {
    return this.#kept.map(({ passage, hidden, vaultSize }) => [
      signedId(passage),
      vaultSize === this.#around().state.vault.size ? hidden : this.#hiddenIn(passage),
    ]);
  }

  #hiddenIn({ segments = [] }: Passage): Row[] {
    return hiddenValuesIn(segments, this.#around(), this.#call, this.#holders);
  }

  /** Earlier releases did not note signed passages. One that stands amid what was sent has gone, and stays as it went. */
  #wentUnnoted(index: number): boolean {
    const call = this.#call;
    this.#nextUnsigned = Math.max(this.#nextUnsigned, index);
    while (call.passages[this.#nextUnsigned]?.signed) this.#nextUnsigned++;
    const next = call.passages.at(this.#nextUnsigned);
    return this.#wasAsked && next?.origin === "assistant" && Boolean(sentBefore(this.#around().state, call, next.id));
  }
}
