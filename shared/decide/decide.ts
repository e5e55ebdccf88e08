import type { TenantKeys } from "../base/crypto.ts";
import { MAX_FINDINGS_PER_CALL, MAX_PARTS_PER_CALL, MAX_PASSAGES_PER_SESSION } from "../base/limits.ts";
import { Refusal, type RefusalData } from "../base/refusal.ts";
import type { EffectivePolicy } from "../policy/effective.ts";
import { shareDisclosed, type Units } from "../policy/price.ts";
import type { Origin, Rewrite, Segment } from "../read/types.ts";
import { gatherParts } from "./accounts.ts";
import { remarkOnCoarse } from "./actions/generalize.ts";
import { textAround } from "./actions/wording.ts";
import { nameForApproval, wasAskedAbout } from "./asked.ts";
import type { Call, Decision, Overrun, Passage, Summary } from "./call.ts";
import type { Asked, Entry, SentPassage } from "./changes.ts";
import { withNamedChoices } from "./choices.ts";
import { fieldNamer } from "./field-names.ts";
import { formOf, type Writer } from "./forms.ts";
import { scopeFor } from "./learn.ts";
import { Ledger } from "./ledger.ts";
import { NoteCarrier } from "./note.ts";
import { findOccurrences, type Occurrence, type Placed, type Surroundings, segmentAt } from "./occurrences.ts";
import { ladderOf } from "./options.ts";
import { labelOf, redactionOf, withLabelsOf } from "./placeholders/placeholder.ts";
import { type Funds, Plan, restores } from "./plan.ts";
import { otherSubject, overBudget } from "./refusals.ts";
import { replyValuesOf } from "./reply-values.ts";
import { Report } from "./report.ts";
import { resentIn, sentBefore } from "./resent.ts";
import { RewriteWriter } from "./rewrite-writer.ts";
import { SignedPassages, signedId } from "./signed.ts";
import { StandInChooser } from "./stand-ins/chooser.ts";
import type { SessionState } from "./state.ts";
import { Holders } from "./vault/holders.ts";
import type { Row } from "./vault/vault.ts";

export interface DecisionDetails {
  decision: Decision;
  /** Placeholders that the session does not know, and the subject's vault might. */
  unresolved: Set<string>;
  /** What the placeholders that the recipient is given stand for. */
  pseudonymized(): Entry[];
  /** Names what is charged, so that a retry or a grant can be matched to it. */
  disclosure(): string;
}

/** What deciding one passage writes with, and to. */
interface PassageOutput extends Pick<Writer, "standInFor"> {
  writer: RewriteWriter;
  sent: SentPassage;
}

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
  readonly #note: NoteCarrier;
  readonly #holders: Holders;
  readonly #ledger: Ledger;
  readonly #report: Report;
  readonly #standIns: StandInChooser;
  /** The passages with values that were sent before, by their ids. */
  readonly #replayed = new Map<string, SentPassage>();
  readonly #signed: SignedPassages;
  readonly #sessionLeft: Units;
  readonly #left: Units;
  readonly #name: string | undefined;
  readonly #asked: Asked | undefined;
  #cost: Units = 0;
  /** What counts against the budget: the cost, or for inputs that are priced apart, the dearest. */
  #demand: Units = 0;
  #occurrences = 0;
  #parts = 0;
  #opened = false;
  #refusal: RefusalData | undefined;

  constructor(state: SessionState, call: Call, keys: TenantKeys) {
    this.#state = state;
    this.#call = call;
    this.#keys = keys;
    this.#note = new NoteCarrier(call.policy.note === true);
    this.#labels = withLabelsOf(labelsOf(call.policy), state.types);
    this.#report = new Report(state.vault, call);
    this.#holders = new Holders(state.vault);
    this.#ledger = new Ledger(state, call, this.#holders);
    this.#signed = new SignedPassages(call, this.#holders, () => this.#around("assistant"));
    this.#standIns = new StandInChooser(state, keys, call.policy);
    this.#sessionLeft = Math.max(0, call.policy.limit + state.granted - state.spent);
    this.#left = Math.min(this.#sessionLeft, call.subjectLeft ?? this.#sessionLeft);
    this.#name = nameForApproval(call);
    this.#asked = this.#name === undefined ? undefined : state.asked(this.#name);
  }

  run(): DecisionDetails {
    return {
      decision: this.#decision(),
      unresolved: this.#ledger.unresolved,
      pseudonymized: () => this.#ledger.entriesGiven(),
      disclosure: () => this.#disclosure(),
    };
  }

  #decision(): Decision {
    const state = this.#state;
    const call = this.#call;
    if (call.subject && state.subject && call.subject !== state.subject) return this.#refuse(otherSubject);
    if (call.subject && !state.subject) state.apply(["subject", call.subject]);
    if (!state.scope) state.apply(["scope", call.scope]);

    const rewrites: Rewrite[] = [];
    for (const [index, passage] of call.passages.entries()) {
      const id = passage.signed ? signedId(passage) : passage.id;
      const sent = sentBefore(state, call, id);
      if (sent) rewrites.push(this.#replay(id, sent, passage.signed && sent.rewrite === ""));
      else if (!passage.segments) return { kind: "incomplete" };
      else if (passage.signed && this.#signed.keeps(index)) rewrites.push("");
      else rewrites.push(this.#decidePassage(passage.signed ? { ...passage, id } : passage, passage.segments));
      this.#opened ||= passage.origin !== "system";
      this.#signed.follow(index, sent !== undefined);
    }
    this.#recordSigned();
    if (this.#refusal) return this.#refuse(this.#refusal);
    const disclosure = this.#demand > this.#left ? this.#disclosureToGrant() : undefined;
    if (disclosure !== undefined && !this.#useGrant(disclosure)) {
      const budget = this.#left < this.#sessionLeft ? "subject" : "session";
      const overrun = { disclosure, excerpts: this.#report.excerpts() };
      return this.#refuse(overBudget(call.policy, this.#demand, this.#left, budget), overrun);
    }

    if (this.#cost > 0) state.apply(["spent", this.#cost]);
    if (this.#cost > 0 && call.attempt) state.apply(["used", call.attempt.id]);
    const replyValues = replyValuesOf(state, call);
    const { costlyAbove } = call.policy;
    const becameCostly = call.inSession && state.spent > costlyAbove && state.spent - this.#cost <= costlyAbove;
    const costly = becameCostly ? this.#report.excerpts() : undefined;
    return { kind: "passed", summary: this.#summary(this.#cost), rewrites, replyValues, costly };
  }

  /** What a reviewer has been asked about this call, or is to be. */
  #disclosureToGrant(): string {
    if (this.#name === undefined) return this.#disclosure();
    const charges = this.#ledger.charges(this.#keys);
    // Replayed history is charged without being listed.
    const isListed = !this.#call.policy.chargeOccurrences;
    if (this.#asked && isListed && wasAskedAbout(this.#asked, charges)) return this.#asked.disclosure;
    const asked = { left: this.#asked?.left ?? this.#sessionLeft, disclosure: this.#disclosure(), charges };
    if (asked.disclosure !== this.#asked?.disclosure) this.#state.apply(["asked", this.#name, asked]);
    return asked.disclosure;
  }

  #useGrant(disclosure: string): boolean {
    const { grant } = this.#call;
    if (!grant || grant.disclosure !== disclosure || this.#state.hasUsed(grant.id)) return false;
    this.#state.apply(["used", grant.id]);
    const { policy } = this.#call;
    const shortfall = this.#state.spent + this.#demand - policy.limit - this.#state.granted;
    if (shortfall > 0) this.#state.apply(["granted", shortfall]);
    return true;
  }

  #remember(id: string, sent: SentPassage): void {
    const { history } = this.#call.policy;
    if (history === undefined) return;
    if (this.#state.passageCount >= MAX_PASSAGES_PER_SESSION) {
      throw new Refusal("too_large", `A session holds at most ${MAX_PASSAGES_PER_SESSION} messages. Start a new one.`);
    }
    this.#state.apply(["sent", history, id, sent]);
  }

  /** What leaves in signed passages is on record as disclosed. */
  #recordSigned(): void {
    for (const [id, rows] of this.#signed.intact()) {
      for (const row of rows) this.#report.addSigned(row, true);
      this.#remember(id, { rewrite: "", values: rows, disclosed: rows, cost: 0 });
    }
  }

  #replay(id: string, sent: SentPassage, isIntactSigned?: boolean): Rewrite {
    if (sent.values.length > 0) this.#replayed.set(id, sent);
    for (const row of sent.values) {
      // The caller may have got it redacted, so sending it back is no claim to it.
      if (isIntactSigned) this.#report.addSigned(row, false);
      else {
        this.#report.count(row);
        this.#ledger.claim(row);
      }
    }
    if (this.#call.policy.chargeOccurrences) this.#charge(sent.cost, false);
    this.#note.replayed(sent.rewrite);
    return sent.rewrite;
  }

  #around(origin: Origin): Surroundings {
    const state = this.#state;
    const { policy } = this.#call;
    const scope = scopeFor(origin, this.#opened, state, policy);
    const dividesHan = origin !== "document" && !policy.ladders.person?.includes("substitute");
    return { state, keys: this.#keys, policy, origin, labels: this.#labels, scope, dividesHan };
  }

  #occurrencesIn(segments: Segment[], origin: Origin): Occurrence[] {
    const state = this.#state;
    const call = this.#call;
    const { policy } = call;
    const found = findOccurrences(segments, this.#around(origin));
    this.#occurrences += found.length;
    if (this.#occurrences > MAX_FINDINGS_PER_CALL) {
      throw new Refusal("too_large", `The call holds more than ${MAX_FINDINGS_PER_CALL} findings. Send it in parts.`);
    }
    for (const { row } of found) if (row !== undefined) this.#parts += state.vault.partCount(row);
    if (this.#parts > MAX_PARTS_PER_CALL) {
      throw new Refusal(
        "too_large",
        `The call would need more than ${MAX_PARTS_PER_CALL} placeholders. Send less at once.`,
      );
    }
    const hasPrice = (placed: Placed): boolean =>
      restores(call) ||
      (!placed.marker &&
        shareDisclosed(ladderOf(state.vault.kind(placed.row), segmentAt(segments, placed), origin, call)[0]) > 0);
    const isPaid = (value: Row): boolean => state.paid(policy.recipient, state.vault.firstSpelling(value)) > 0;
    return gatherParts(found, segments, state.vault, this.#holders, hasPrice, isPaid);
  }

  #decidePassage(passage: Passage, read: Segment[]): Rewrite {
    const { id, origin, rules } = passage;
    const call = this.#call;
    const segments = origin === "system" || origin === "envelope" ? withNamedChoices(read, call, passage) : read;
    const writer = new RewriteWriter();
    const sent: SentPassage = { rewrite: "", values: [], cost: 0 };
    const cameWithPlaceholders = this.#write(segments, origin, writer, sent);
    sent.rewrite = this.#note.add(passage, writer.finish(rules), cameWithPlaceholders);
    this.#remember(id, sent);
    return sent.rewrite;
  }

  /** Says whether the passage came with placeholders. Its occurrences are garbage by the time that its edits are joined. */
  #write(segments: Segment[], origin: Origin, writer: RewriteWriter, sent: SentPassage): boolean {
    const occurrences = this.#occurrencesIn(segments, origin);
    const standInFor = this.#standIns.forPassage(segments, origin);
    if (occurrences.length > 0) this.#disclose(occurrences, segments, origin, { standInFor, writer, sent });
    return occurrences.some(({ row, marker }) => marker && row !== undefined);
  }

  #fundsFor(apart: boolean): Funds {
    const { conservativeBelow, recipient } = this.#call.policy;
    const spent = apart ? 0 : this.#cost;
    const sessionLeft = this.#asked?.left ?? this.#sessionLeft;
    return {
      left: Math.min(sessionLeft, this.#call.subjectLeft ?? sessionLeft) - spent,
      conservative: Math.max(0, sessionLeft - spent) < conservativeBelow,
      paid: (account) => (apart ? 0 : this.#state.paid(recipient, account)),
    };
  }

  /** Gives each of a passage's values its form, and charges for it. */
  #disclose(occurrences: Occurrence[], segments: Segment[], origin: Origin, output: PassageOutput): void {
    const { vault } = this.#state;
    const call = this.#call;
    // Embeddings of one text must not depend on its neighbours in the batch.
    const apart = origin === "document" && !call.inSession;
    const fieldOf = fieldNamer(segments, occurrences, call.policy.namedFields);
    const plan = new Plan(occurrences, { segments, origin, call, vault, funds: this.#fundsFor(apart), fieldOf });
    const forms = { vault, keys: this.#keys, standInFor: output.standInFor };
    let cost = 0;
    for (const occurrence of occurrences) {
      const { segment, start, end, credential } = occurrence;
      const found = segments[segment].text.slice(start, end);
      const disclosure = plan.disclose(occurrence);
      let text = credential ? redactionOf("credential") : occurrence.declared === "drop" ? "" : found;
      if (disclosure) {
        const around = disclosure.action === "generalize" ? textAround(segments[segment].text, occurrence) : "";
        text = formOf(disclosure.action, disclosure.occurrence.row, forms, around);
        if (plan.mayMislead(disclosure)) text += remarkOnCoarse(found, around);
        this.#ledger.record(disclosure, output.sent);
        this.#report.add(disclosure, fieldOf(segment));
        if (disclosure.cost > 0) this.#report.addExcerpt(occurrence, segments, occurrences);
        cost += disclosure.cost;
      } else this.#ledger.notePassing(occurrence);
      if (text !== found || segments[segment].capped) output.writer.add([segment, start, end, text]);
    }
    this.#refusal ??= plan.refusal;
    this.#charge(cost, apart);
  }

  #charge(cost: Units, apart: boolean): void {
    this.#cost += cost;
    this.#demand = apart ? Math.max(this.#demand, cost) : this.#demand + cost;
  }

  #disclosure(): string {
    return this.#ledger.disclosure(this.#keys, this.#cost);
  }

  #refuse(refusal: RefusalData, overrun?: Overrun): Decision {
    return { kind: "refused", summary: { ...this.#summary(0), cost: this.#cost }, refusal, overrun };
  }

  #summary(charged: Units): Summary {
    const resent = this.#replayed.size > 0 ? resentIn(this.#replayed, this.#state, this.#call) : undefined;
    return this.#report.summary(this.#keys, charged, Math.max(0, this.#sessionLeft - charged), resent);
  }
}
