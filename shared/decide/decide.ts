import type { Units } from "../budget/price.ts";
import { refOf, type TenantKeys } from "../crypto/keyring.ts";
import { MAX_FINDINGS_PER_CALL, MAX_PASSAGES_PER_SESSION } from "../limits.ts";
import { labelOf, withLabelsOf } from "../placeholders/placeholder.ts";
import { Refusal, type RefusalData } from "../refusal.ts";
import type { Call, Origin, Overrun, Passage, Rewrite, Slot, Summary, Verdict } from "./call.ts";
import { type Excerpt, excerptOf } from "./excerpt.ts";
import { findOccurrences, type Occurrence } from "./occurrences.ts";
import { type Disclosure, planPassage } from "./plan.ts";
import { otherSubject, overBudget } from "./refusals.ts";
import { replyValuesOf } from "./reply-values.ts";
import type { Entry, Memo, SessionState } from "./state.ts";
import { Tally } from "./tally.ts";
import type { Terms } from "./terms.ts";

export interface Decision {
  verdict: Verdict;
  /** Placeholders that the session does not know, and the subject's vault might. */
  unresolved: Set<string>;
  /** The values whose placeholders the recipient is given. */
  pseudonymized: Set<Entry>;
  /** Names what is charged, so that a retry or a grant can be matched to it. */
  disclosure(): string;
}

const TENANT_SCOPE = "tenant";
/** The most value hashes that one audit record lists. */
const MAX_RECORDED_VALUES = 1000;

const MAX_EXCERPTS = 3;

const labelSets = new WeakMap<Terms, ReadonlySet<string>>();

export function labelsOf(terms: Terms): ReadonlySet<string> {
  const labels = labelSets.get(terms) ?? new Set(Object.keys(terms.ladders).map(labelOf));
  labelSets.set(terms, labels);
  return labels;
}

/**
 * Turns findings, terms and session state into a verdict, and notes in `draft` what the session would learn and pay.
 * Passages are walked in order and each sees only what came before, so a longer conversation starts the same way.
 */
export function decide(draft: SessionState, call: Call, keys: TenantKeys): Decision {
  // The retry of a call that was charged pays by value, which is nothing more.
  const retried = call.attempt?.retry === true && draft.hasUsed(call.attempt.id);
  return new Walk(draft, retried ? { ...call, terms: { ...call.terms, chargeOccurrences: false } } : call, keys).run();
}

class Walk {
  readonly #state: SessionState;
  readonly #call: Call;
  readonly #keys: TenantKeys;
  readonly #labels: ReadonlySet<string>;
  readonly #tally = new Tally();
  readonly #counts = new Map<string, number>();
  readonly #found = new Set<Entry>();
  readonly #unresolved = new Set<string>();
  readonly #pseudonymized = new Set<Entry>();
  readonly #charges: string[] = [];
  readonly #sessionLeft: Units;
  readonly #left: Units;
  #cost: Units = 0;
  /** What counts against the budget: the cost, or for inputs that are priced apart, the dearest. */
  #demand: Units = 0;
  #occurrences = 0;
  #degraded = false;
  #opened = false;
  #refusal: RefusalData | undefined;
  /** Of the last values that were charged. They are made only if someone is to look. */
  #excerpts: (() => Excerpt)[] = [];

  constructor(state: SessionState, call: Call, keys: TenantKeys) {
    this.#state = state;
    this.#call = call;
    this.#keys = keys;
    this.#labels = withLabelsOf(labelsOf(call.terms), state.types);
    this.#sessionLeft = Math.max(0, call.terms.limit + state.granted - state.spent);
    this.#left = Math.min(this.#sessionLeft, call.subjectLeft ?? this.#sessionLeft);
  }

  run(): Decision {
    return {
      verdict: this.#verdict(),
      unresolved: this.#unresolved,
      pseudonymized: this.#pseudonymized,
      disclosure: () => this.#disclosure(),
    };
  }

  #verdict(): Verdict {
    const [state, call] = [this.#state, this.#call];
    if (call.subject && state.subject && call.subject !== state.subject) return this.#refuse(otherSubject);
    if (call.subject && !state.subject) state.apply(["subject", call.subject]);
    if (!state.scope) state.apply(["scope", call.scope]);

    const rewrites: Rewrite[] = [];
    for (const passage of call.passages) {
      const memo = call.terms.history === undefined ? undefined : state.memo(call.terms.history, passage.id);
      if (passage.signed) rewrites.push("");
      else if (memo) rewrites.push(this.#replay(memo));
      else if (passage.slots) rewrites.push(this.#decidePassage(passage, passage.slots));
      else return { kind: "incomplete" };
      this.#opened ||= passage.origin !== "system";
    }
    if (this.#refusal) return this.#refuse(this.#refusal);
    if (this.#demand > this.#left && !this.#useGrant()) {
      const budget = this.#left < this.#sessionLeft ? "subject" : "session";
      const overrun = { disclosure: this.#disclosure(), excerpts: this.#excerpts.map((make) => make()) };
      return this.#refuse(overBudget(call.terms, this.#demand, this.#left, budget), overrun);
    }

    if (this.#cost > 0) state.apply(["spent", this.#cost]);
    if (this.#cost > 0 && call.attempt) state.apply(["used", call.attempt.id]);
    const replyValues = call.terms.kind === "model" ? replyValuesOf(state, call) : [];
    const { costlyAbove } = call.terms;
    const becameCostly = call.inSession && state.spent > costlyAbove && state.spent - this.#cost <= costlyAbove;
    const costly = becameCostly ? this.#excerpts.map((make) => make()) : undefined;
    return { kind: "passed", summary: this.#summary(this.#cost), rewrites, replyValues, costly };
  }

  #useGrant(): boolean {
    const { grant } = this.#call;
    if (!grant || grant.disclosure !== this.#disclosure() || this.#state.hasUsed(grant.id)) return false;
    this.#state.apply(["used", grant.id]);
    const { terms } = this.#call;
    const shortfall = this.#state.spent + this.#demand - terms.limit - this.#state.granted;
    if (shortfall > 0) this.#state.apply(["granted", shortfall]);
    return true;
  }

  #replay(memo: Memo): Rewrite {
    for (const placeholder of memo.values) this.#count(this.#state.entryBehind(placeholder) as Entry);
    if (this.#call.terms.chargeOccurrences) this.#charge(memo.cost, false);
    return memo.rewrite;
  }

  #decidePassage({ id, origin, rules }: Passage, slots: Slot[]): Rewrite {
    const [state, call, keys] = [this.#state, this.#call, this.#keys];
    const { terms } = call;
    const around = { state, keys, terms, origin, labels: this.#labels, scope: this.#scopeFor(origin) };
    const occurrences = findOccurrences(slots, around);
    this.#occurrences += occurrences.length;
    if (this.#occurrences > MAX_FINDINGS_PER_CALL) {
      throw new Refusal("too_large", `The call holds more than ${MAX_FINDINGS_PER_CALL} findings. Send it in parts.`);
    }

    // Embeddings of one text must not depend on its neighbours in the batch.
    const apart = origin === "document" && !call.inSession;
    const spent = apart ? 0 : this.#cost;
    const paid = (entry: Entry): Units => (apart ? 0 : state.paid(terms.recipient, entry.placeholder));
    const funds = {
      left: this.#left - spent,
      conservative: Math.max(0, this.#sessionLeft - spent) < terms.conservativeBelow,
      paid,
    };
    const plan = planPassage(slots, occurrences, call, keys, funds);
    this.#refusal ??= plan.refusal;

    const values: string[] = [];
    for (const { entry, marker } of occurrences) {
      if (entry && !marker) values.push(this.#count(entry));
      else if (entry) this.#pseudonymized.add(entry);
      else if (marker?.kind === "placeholder") this.#unresolved.add(marker.canonical);
    }
    let [cost, fullCost] = [0, 0];
    for (const disclosure of plan.disclosures) {
      this.#record(disclosure, slots, occurrences);
      cost += disclosure.cost;
      fullCost += disclosure.option.price * disclosure.occurrences.length;
    }
    this.#charge(cost, apart);

    const rewrite = rules === "" && plan.edits.length === 0 ? "" : JSON.stringify([rules, plan.edits]);
    if (terms.history === undefined) return rewrite;
    if (state.memoCount >= MAX_PASSAGES_PER_SESSION) {
      throw new Refusal("too_large", `A session holds at most ${MAX_PASSAGES_PER_SESSION} messages. Start a new one.`);
    }
    state.apply(["memo", terms.history, id, { rewrite, values, cost: fullCost }]);
    return rewrite;
  }

  /** Shared prompts and vectors need the same placeholder in every session; memory needs it in every later one. */
  #scopeFor(origin: Origin): string {
    if (origin === "document" || (origin === "system" && !this.#opened)) return TENANT_SCOPE;
    const { subject, scope } = this.#state;
    return this.#call.terms.sink === "memory" && subject ? subject : (scope as string);
  }

  /** Counts a value that the call spells out. Whoever sends a value may have it back. */
  #count({ type, placeholder }: Entry): string {
    const { keyId, terms } = this.#call;
    this.#counts.set(type, (this.#counts.get(type) ?? 0) + 1);
    if (terms.kind !== "agent" && !this.#state.owns(keyId, placeholder))
      this.#state.apply(["owner", keyId, placeholder]);
    return placeholder;
  }

  #charge(cost: Units, apart: boolean): void {
    this.#cost += cost;
    this.#demand = apart ? Math.max(this.#demand, cost) : this.#demand + cost;
  }

  #record(disclosure: Disclosure, slots: Slot[], all: Occurrence[]): void {
    const { entry, option, occurrences, field, cost } = disclosure;
    const { recipient, kind } = this.#call.terms;
    const { type, rule, placeholder } = entry;
    const direction = kind === "agent" || kind === "display" ? "reply" : "request";
    this.#tally.add({ direction, type, rule, action: option.action, field }, occurrences.length, cost);
    this.#found.add(entry);
    this.#degraded ||= disclosure.degraded;
    const restored = occurrences.filter((occurrence) => occurrence.marker).length;
    if (restored > 0) this.#counts.set(type, (this.#counts.get(type) ?? 0) + restored);
    if (option.action === "pseudonymize") this.#pseudonymized.add(entry);
    if (cost === 0) return;

    this.#charges.push(`${placeholder}${cost}`);
    if (option.price > this.#state.paid(recipient, placeholder)) {
      this.#state.apply(["paid", recipient, placeholder, option.price]);
    }
    const excerpt = (): Excerpt => {
      const [{ slot, start, end }] = occurrences;
      const inSlot = all.filter((other) => other.slot === slot);
      const spans = inSlot.map((other) => ({ ...other, type: other.entry?.type ?? "secret" }));
      return excerptOf(slots[slot].text, spans, { start, end, type });
    };
    this.#excerpts = [...this.#excerpts.slice(1 - MAX_EXCERPTS), excerpt];
  }

  #disclosure(): string {
    const { keyId, terms } = this.#call;
    return refOf(
      this.#keys,
      "disclosure",
      [this.#state.scope, keyId, terms.recipient, this.#cost, ...this.#charges].join(),
    );
  }

  #refuse(refusal: RefusalData, overrun?: Overrun): Verdict {
    return { kind: "refused", summary: { ...this.#summary(0), cost: this.#cost }, refusal, overrun };
  }

  #summary(charged: Units): Summary {
    return {
      cost: charged,
      remaining: Math.max(0, this.#sessionLeft - charged),
      degraded: this.#degraded,
      counts: Object.fromEntries(this.#counts),
      findings: this.#tally.rows(),
      values: [...this.#found].slice(0, MAX_RECORDED_VALUES).map(({ value }) => refOf(this.#keys, "value", value)),
    };
  }
}
