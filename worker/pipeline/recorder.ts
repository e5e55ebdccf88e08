import type { Refusal } from "../../shared/base/refusal.ts";
import type { FindingTally } from "../../shared/decide/tally.ts";
import type { Cause } from "../../shared/documents/types.ts";
import type { CallRecord, Outcome } from "../../shared/features/audit/record.ts";
import { resultOf } from "../../shared/features/audit/result.ts";
import {
  addDecision,
  addFindings,
  addRefusal,
  addUses,
  markUncharged,
  markUnsent,
  verdictOf,
} from "../../shared/features/audit/summarize.ts";
import type { Destination } from "../../shared/policy/effective.ts";
import type { Tokens } from "../../shared/reply/tokens.ts";
import type { Decided } from "../objects/session/client.ts";
import type { Caller } from "../objects/tenant/caller.ts";
import { Stopping } from "./open-calls.ts";

type Facts = Partial<
  Pick<
    CallRecord,
    "upstream" | "operation" | "sink" | "model" | "session" | "subject" | "purpose" | "budgetRemaining" | "price"
  >
>;

const TRACE_ID = /^00-([\da-f]{32})-/;
const PLAIN_NAME = /^[A-Za-z_-]{1,40}$/;
const MAX_DROPPED_NAMES = 20;

const tallyOf = (counts: ReadonlyMap<string, number>): string =>
  [...counts].map(([name, count]) => `${name}=${count}`).join(",");

/** The call did go out, so its verdict stands. */
export const isUpstreamFault = ({ code }: Refusal): boolean =>
  code === "upstream_failed" || code === "upstream_timeout" || code === "unusable_reply";

/** Takes down what happens to one call, for its audit record and its reply's headers. Steps only ever add to it. */
export class Recorder {
  readonly #record: CallRecord;
  /** Findings by type, history included. */
  readonly #counts = new Map<string, number>();
  readonly #withheld = new Map<string, number>();
  readonly #dropped = new Set<string>();
  readonly #chargesSubjects: boolean;
  #hasLeft = false;
  #finished = false;

  constructor({ headers }: Request, { tenant, key }: Caller, start: Pick<CallRecord, "requestId" | "at" | "observed">) {
    this.#chargesSubjects = tenant.policy.settings.budget.subject !== undefined;
    this.#record = {
      ...start,
      keyId: key.id,
      policyVersion: tenant.policyVersion,
      base: tenant.base,
      upstream: "",
      operation: "",
      traceId: TRACE_ID.exec(headers.get("traceparent") ?? "")?.[1],
      verdict: "allowed",
      outcome: "unknown",
      status: 0,
      cost: 0,
      findings: [],
      values: [],
    };
  }

  /** The record as it stands. */
  get record(): Readonly<CallRecord> {
    return this.#record;
  }

  describe(facts: Facts): void {
    Object.assign(this.#record, facts);
  }

  count(what: "unscanned" | "withheld" | "unrestored" | "retries", times = 1): void {
    if (times > 0) this.#record[what] = (this.#record[what] ?? 0) + times;
  }

  /** A file, a part of one or a result that its recipient did not get. For `formulas`, that is numbers that they may need. */
  withheld(cause: Cause | "fields" | "formulas"): void {
    this.count("withheld");
    this.#withheld.set(cause, (this.#withheld.get(cause) ?? 0) + 1);
  }

  /** An argument that a tool was not sent. */
  dropped(name: string): void {
    if (this.#dropped.size < MAX_DROPPED_NAMES) this.#dropped.add(PLAIN_NAME.test(name) ? name : "other");
  }

  decided(decided: Decided, { kind, sink }: Destination): void {
    addDecision(this.#record, decided, kind);
    this.#record.sink ??= sink;
    this.#record.restarted ??= decided.restarted;
    for (const [type, count] of Object.entries(decided.summary.counts)) {
      this.#counts.set(type, (this.#counts.get(type) ?? 0) + count);
    }
  }

  foundInReply(findings: FindingTally[]): void {
    addFindings(
      this.#record,
      findings.map((row) => ({ ...row, fate: "received" })),
    );
  }

  /** A model that is asked again counts again. */
  usedTokens(added: Tokens | undefined): void {
    if (!added) return;
    const tokens = { ...this.#record.tokens };
    for (const name of ["input", "output", "cached"] as const) {
      if (added[name] !== undefined) tokens[name] = (tokens[name] ?? 0) + added[name];
    }
    this.#record.tokens = tokens;
  }

  /** The request is on its way to the upstream. */
  left(): void {
    this.#hasLeft = true;
  }

  usedEvidence(uses: NonNullable<CallRecord["evidence"]>): void {
    addUses(this.#record, uses);
  }

  /** Why the call, or a part of it, could not go on. */
  refused(refusal: Refusal): void {
    if (!isUpstreamFault(refusal) && !(refusal instanceof Stopping)) this.#record.verdict = verdictOf(refusal.code);
    addRefusal(this.#record, refusal);
  }

  /** The final record, given only once. */
  finish(outcome: Outcome, status: number, dryRun: boolean): CallRecord | undefined {
    if (this.#finished) return undefined;
    this.#finished = true;
    // Weir's own routes have no upstream, and hand their values over by answering.
    const isUnsent = !this.#hasLeft && outcome !== "completed";
    const { session, subject } = this.#record;
    if (isUnsent && !dryRun && !session && !(subject && this.#chargesSubjects)) markUncharged(this.#record);
    const record = { ...this.#record, outcome, status, durationMs: Date.now() - this.#record.at };
    // A dry run discloses nothing, so usage must not count its price.
    if (dryRun) Object.assign(record, { operation: "dry-run", cost: 0, findings: [], evidence: undefined });
    if (dryRun || isUnsent) markUnsent(record);
    record.result = resultOf(record);
    return record;
  }

  /** Adds Weir's own headers to those of a reply. */
  stamp(headers: Headers): Headers {
    const { requestId, cost, budgetRemaining, observed, verdict, restarted, unrestored } = this.#record;
    headers.set("x-weir-request-id", requestId);
    headers.set("x-weir-findings", tallyOf(this.#counts) || "none");
    headers.set("x-weir-cost", `${cost}`);
    if (budgetRemaining !== undefined) headers.set("x-weir-budget-remaining", `${budgetRemaining}`);
    if (this.#withheld.size > 0) headers.set("x-weir-withheld", tallyOf(this.#withheld));
    if (this.#dropped.size > 0) headers.set("x-weir-dropped", [...this.#dropped].join(","));
    if (this.#record.droppedEvidence) headers.set("x-weir-evidence-dropped", `${this.#record.droppedEvidence}`);
    if (restarted) headers.set("x-weir-session-restarted", "expired");
    if (unrestored) headers.set("x-weir-unrestored", `${unrestored}`);
    if (observed) headers.set("x-weir-mode", "observe");
    if (observed || verdict !== "allowed") headers.set("x-weir-verdict", verdict);
    return headers;
  }
}
