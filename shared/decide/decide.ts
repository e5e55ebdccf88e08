import { refOf, type TenantKeys } from "../base/crypto.ts";
import { MAX_FINDINGS_PER_CALL, MAX_PASSAGES_PER_SESSION } from "../base/limits.ts";
import { Refusal, type RefusalData } from "../base/refusal.ts";
import type { EffectivePolicy } from "../policy/effective.ts";
import type { Units } from "../policy/price.ts";
import type { Origin, Rewrite, Segment } from "../read/types.ts";
import type { Call, Decision, Overrun, Passage, Summary } from "./call.ts";
import { type Excerpt, excerptOf } from "./excerpt.ts";
import { findOccurrences, type Occurrence } from "./occurrences.ts";
import { labelOf, withLabelsOf } from "./placeholders/placeholder.ts";
import { type Disclosure, planPassage } from "./plan.ts";
import { otherSubject, overBudget } from "./refusals.ts";
import { replyValuesOf } from "./reply-values.ts";
import type { Entry, SentPassage, SessionState } from "./state.ts";
import { Tally } from "./tally.ts";

export interface DecisionDetails {
  decision: Decision;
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

const labelSets = new WeakMap<EffectivePolicy, ReadonlySet<string>>();

export function labelsOf(policy: EffectivePolicy): ReadonlySet<string> {
  const labels = labelSets.get(policy) ?? new Set(Object.keys(policy.ladders).map(labelOf));
  labelSets.set(policy, labels);
  return labels;
}

/**
 * Turns findings, policy and session state into a decision, and notes in `draft` what the session would learn and pay.
 * Passages are walked in order and each sees only what came before, so a longer conversation starts the same way.
 */
export function decide(draft: SessionState, call: Call, keys: TenantKeys): DecisionDetails {
  // The retry of a call that was charged pays by value, which is nothing more.
  const retried = call.attempt?.retry === true && draft.hasUsed(call.attempt.id);
  return new Walk(
    draft,
    retried ? { ...call, policy: { ...call.policy, chargeOccurrences: false } } : call,
    keys,
  ).run();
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
    this.#labels = withLabelsOf(labelsOf(call.policy), state.types);
    this.#sessionLeft = Math.max(0, call.policy.limit + state.granted - state.spent);
    this.#left = Math.min(this.#sessionLeft, call.subjectLeft ?? this.#sessionLeft);
  }

  run(): DecisionDetails {
    return {
      decision: this.#decision(),
      unresolved: this.#unresolved,
      pseudonymized: this.#pseudonymized,
      disclosure: () => this.#disclosure(),
    };
  }

  #decision(): Decision {
    const [state, call] = [this.#state, this.#call];
    if (call.subject && state.subject && call.subject !== state.subject) return this.#refuse(otherSubject);
    if (call.subject && !state.subject) state.apply(["subject", call.subject]);
    if (!state.scope) state.apply(["scope", call.scope]);

    const rewrites: Rewrite[] = [];
    for (const passage of call.passages) {
      const sent = call.policy.history === undefined ? undefined : state.sent(call.policy.history, passage.id);
      if (passage.signed) rewrites.push("");
      else if (sent) rewrites.push(this.#replay(sent));
      else if (passage.segments) rewrites.push(this.#decidePassage(passage, passage.segments));
      else return { kind: "incomplete" };
      this.#opened ||= passage.origin !== "system";
    }
    if (this.#refusal) return this.#refuse(this.#refusal);
    if (this.#demand > this.#left && !this.#useGrant()) {
      const budget = this.#left < this.#sessionLeft ? "subject" : "session";
      const overrun = { disclosure: this.#disclosure(), excerpts: this.#excerpts.map((make) => make()) };
      return this.#refuse(overBudget(call.policy, this.#demand, this.#left, budget), overrun);
    }

    if (this.#cost > 0) state.apply(["spent", this.#cost]);
    if (this.#cost > 0 && call.attempt) state.apply(["used", call.attempt.id]);
    const replyValues = call.policy.kind === "model" ? replyValuesOf(state, call) : [];
    const { costlyAbove } = call.policy;
    const becameCostly = call.inSession && state.spent > costlyAbove && state.spent - this.#cost <= costlyAbove;
    const costly = becameCostly ? this.#excerpts.map((make) => make()) : undefined;
    return { kind: "passed", summary: this.#summary(this.#cost), rewrites, replyValues, costly };
  }

  #useGrant(): boolean {
    const { grant } = this.#call;
    if (!grant || grant.disclosure !== this.#disclosure() || this.#state.hasUsed(grant.id)) return false;
    this.#state.apply(["used", grant.id]);
    const { policy } = this.#call;
    const shortfall = this.#state.spent + this.#demand - policy.limit - this.#state.granted;
    if (shortfall > 0) this.#state.apply(["granted", shortfall]);
    return true;
  }

  #replay(sent: SentPassage): Rewrite {
    for (const placeholder of sent.values) this.#count(this.#state.entryBehind(placeholder) as Entry);
    if (this.#call.policy.chargeOccurrences) this.#charge(sent.cost, false);
    return sent.rewrite;
  }

  #decidePassage({ id, origin, rules }: Passage, segments: Segment[]): Rewrite {
    const [state, call, keys] = [this.#state, this.#call, this.#keys];
    const { policy } = call;
    const around = { state, keys, policy, origin, labels: this.#labels, scope: this.#scopeFor(origin) };
    const occurrences = findOccurrences(segments, around);
    this.#occurrences += occurrences.length;
    if (this.#occurrences > MAX_FINDINGS_PER_CALL) {
      throw new Refusal("too_large", `The call holds more than ${MAX_FINDINGS_PER_CALL} findings. Send it in parts.`);
    }

    // Embeddings of one text must not depend on its neighbours in the batch.
    const apart = origin === "document" && !call.inSession;
    const spent = apart ? 0 : this.#cost;
    const paid = (entry: Entry): Units => (apart ? 0 : state.paid(policy.recipient, entry.placeholder));
    const funds = {
      left: this.#left - spent,
      conservative: Math.max(0, this.#sessionLeft - spent) < policy.conservativeBelow,
      paid,
    };
    const plan = planPassage(segments, occurrences, call, keys, funds);
    this.#refusal ??= plan.refusal;

    const values: string[] = [];
    for (const { entry, marker } of occurrences) {
      if (entry && !marker) values.push(this.#count(entry));
      else if (entry) this.#pseudonymized.add(entry);
      else if (marker?.kind === "placeholder") this.#unresolved.add(marker.canonical);
    }
    let [cost, fullCost] = [0, 0];
    for (const disclosure of plan.disclosures) {
      this.#record(disclosure, segments, occurrences);
      cost += disclosure.cost;
      fullCost += disclosure.option.price * disclosure.occurrences.length;
    }
    this.#charge(cost, apart);

    const rewrite = rules === "" && plan.edits.length === 0 ? "" : JSON.stringify([rules, plan.edits]);
    if (policy.history === undefined) return rewrite;
    if (state.passageCount >= MAX_PASSAGES_PER_SESSION) {
      throw new Refusal("too_large", `A session holds at most ${MAX_PASSAGES_PER_SESSION} messages. Start a new one.`);
    }
    state.apply(["memo", policy.history, id, { rewrite, values, cost: fullCost }]);
    return rewrite;
  }

  /** Shared prompts and vectors need the same placeholder in every session; memory needs it in every later one. */
  #scopeFor(origin: Origin): string {
    if (origin === "document" || (origin === "system" && !this.#opened)) return TENANT_SCOPE;
    const { subject, scope } = this.#state;
    return this.#call.policy.sink === "memory" && subject ? subject : (scope as string);
  }

  /** Counts a value that the call spells out. Whoever sends a value may have it back. */
  #count({ type, placeholder }: Entry): string {
    const { keyId, policy } = this.#call;
    this.#counts.set(type, (this.#counts.get(type) ?? 0) + 1);
    if (policy.kind !== "agent" && !this.#state.owns(keyId, placeholder))
      this.#state.apply(["owner", keyId, placeholder]);
    return placeholder;
  }

  #charge(cost: Units, apart: boolean): void {
    this.#cost += cost;
    this.#demand = apart ? Math.max(this.#demand, cost) : this.#demand + cost;
  }

  #record(disclosure: Disclosure, segments: Segment[], all: Occurrence[]): void {
    const { entry, option, occurrences, field, cost } = disclosure;
    const { recipient, kind } = this.#call.policy;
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
      const [{ segment, start, end }] = occurrences;
      const inSegment = all.filter((other) => other.segment === segment);
      const spans = inSegment.map((other) => ({ ...other, type: other.entry?.type ?? "secret" }));
      return excerptOf(segments[segment].text, spans, { start, end, type });
    };
    this.#excerpts = [...this.#excerpts.slice(1 - MAX_EXCERPTS), excerpt];
  }

  #disclosure(): string {
    const { keyId, policy } = this.#call;
    return refOf(
      this.#keys,
      "disclosure",
      [this.#state.scope, keyId, policy.recipient, this.#cost, ...this.#charges].join(),
    );
  }

  #refuse(refusal: RefusalData, overrun?: Overrun): Decision {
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
