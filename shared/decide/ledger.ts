import { refOf, type TenantKeys } from "../base/crypto.ts";
import { shareDisclosed, type Units } from "../policy/price.ts";
import type { Call } from "./call.ts";
import type { Entry, SentPassage } from "./changes.ts";
import { scopeFor } from "./learn.ts";
import type { Occurrence } from "./occurrences.ts";
import { idOf, labelOf, placeholderOf } from "./placeholders/placeholder.ts";
import type { ChosenForm } from "./plan.ts";
import { SHOWN_PARTS } from "./reply-values.ts";
import type { SessionState } from "./state.ts";
import type { Holders } from "./vault/holders.ts";
import { RowSet } from "./vault/row-set.ts";
import type { Row } from "./vault/vault.ts";

/** Notes in a draft who owns each of a call's values and what was paid for it, and which placeholders the call gives out. */
export class Ledger {
  /** Placeholders that the session does not know. */
  readonly unresolved = new Set<string>();
  readonly #state: SessionState;
  readonly #call: Call;
  readonly #holders: Holders;
  readonly #given = new RowSet();
  /** What each value has cost in each passage. */
  readonly #charges = new Map<SentPassage, Map<Row, Units>>();

  constructor(state: SessionState, call: Call, holders: Holders) {
    this.#state = state;
    this.#call = call;
    this.#holders = holders;
  }

  /** Whoever spells out a value may have it back, whole or in parts. */
  claim(row: Row): void {
    const state = this.#state;
    const { keyId, policy } = this.#call;
    if (policy.kind === "agent" || state.owns(keyId, row)) return;
    state.own(keyId, row);
    for (const [part] of state.vault.parts(row)) state.own(keyId, part);
  }

  record({ occurrence, action, account, price, cost }: ChosenForm, sent: SentPassage): void {
    const { row, marker, continues } = occurrence;
    const state = this.#state;
    const { recipient, kind } = this.#call.policy;
    if (!marker) {
      this.claim(row);
      sent.values.push(row);
      sent.disclosed ??= [];
      if (shareDisclosed(action) > 0) sent.disclosed.push(row);
    }
    if (action === "pseudonymize") this.#given.add(row);
    if (price === 0) return;
    if (!continues) sent.cost += price;
    state.pay(recipient, account, price);
    // A reply prices what it shows one placeholder at a time.
    if (kind === "display") for (const [part] of state.vault.parts(row)) state.pay(SHOWN_PARTS, part, price);
    if (cost === 0) return;
    const charges = this.#charges.get(sent) ?? new Map<Row, Units>();
    this.#charges.set(sent, charges.set(account, (charges.get(account) ?? 0) + cost));
  }

  /** For a marker that passes as it is. */
  notePassing({ row, marker }: Occurrence): void {
    if (row !== undefined) this.#given.add(row);
    else if (marker?.kind === "placeholder") this.unresolved.add(marker.canonical);
  }

  /** What the placeholders that the recipient is given stand for. */
  entriesGiven(): Entry[] {
    const state = this.#state;
    const { vault } = state;
    const entries = new Map<Row, Entry>();
    for (const row of this.#given) {
      const whole: Row | undefined = vault.hasId(row) ? this.#holders.of(row)[0] : row;
      const partOf = whole === undefined ? undefined : vault.text(whole);
      for (const [part] of vault.parts(row)) {
        if (!entries.has(part) && !vault.isErased(part)) entries.set(part, { ...state.entryAt(part), partOf });
      }
    }
    return [...entries.values()];
  }

  /** Names what is charged. */
  disclosure(keys: TenantKeys, total: Units): string {
    const { keyId, policy } = this.#call;
    return refOf(keys, "disclosure", [this.#state.scope, keyId, policy.recipient, total, ...this.charges(keys)].join());
  }

  /** Each value with its cost. Rulings are stored under these, so a value goes by the id of its whole text, as in 0.1.0. */
  charges(keys: TenantKeys): string[] {
    const state = this.#state;
    const { policy } = this.#call;
    const nameOf = ([row, cost]: [Row, Units]): string => {
      const { type, origin } = state.vault.kind(row);
      const id = idOf(keys, scopeFor(origin, false, state, policy), type, state.vault.text(row), 0);
      return `${placeholderOf(labelOf(type), id)}${cost}`;
    };
    return [...this.#charges.values()].flatMap((passage) => Array.from(passage, nameOf));
  }
}
