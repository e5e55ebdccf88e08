import type { Refusal, RefusalCode } from "../../shared/base/refusal.ts";
import type { Change } from "../../shared/decide/state.ts";
import type { CallRecord, Outcome } from "../../shared/features/audit/record.ts";
import { verdictOf } from "../../shared/features/audit/summarize.ts";
import type { StatedUse } from "../../shared/features/evidence/check-request.ts";
import type { CallerLimits } from "../../shared/policy/effective.ts";
import type { Units } from "../../shared/policy/price.ts";
import { writeRecord } from "../audit/writer.ts";
import type { Env } from "../env.ts";
import { watchRates } from "../oversight/alerts.ts";
import type { AgentKey, Caller, Tenant } from "../tenants/caller.ts";
import { asRefusal } from "../unexpected.ts";

export type Background = Pick<ExecutionContext, "waitUntil">;

const TRACE_ID = /^00-([\da-f]{32})-/;

const isUpstreams = (code: RefusalCode): boolean => code === "upstream_failed" || code === "upstream_timeout";

/** One call by an agent, from its key to its audit record. */
export class Exchange {
  readonly env: Env;
  readonly ctx: Background;
  readonly request: Request;
  readonly tenant: Tenant;
  readonly key: AgentKey;
  /** Also the place where the call's session, subject and purpose are kept, as refs. */
  readonly record: CallRecord;
  standing: CallerLimits = {};
  readonly use: StatedUse = {};
  dryRun = false;
  /** Findings by type, and the names of arguments that were dropped, for the reply's headers. */
  readonly counts = new Map<string, number>();
  readonly dropped = new Set<string>();
  /** What a call without a session decided, in case its reply turns out to need one. */
  unsaved: { limit: Units; changes: Change[] } | undefined;
  clientLeft = false;
  readonly #onLeaving: (() => void)[] = [];
  #finished = false;

  constructor(env: Env, ctx: Background, request: Request, { tenant, key }: Caller, requestId: string) {
    this.env = env;
    this.ctx = ctx;
    this.request = request;
    this.tenant = tenant;
    this.key = key;
    request.signal.addEventListener("abort", () => this.noteClientLeft());
    this.record = {
      requestId,
      at: Date.now(),
      keyId: key.id,
      policyVersion: tenant.policyVersion,
      upstream: "",
      operation: "",
      traceId: TRACE_ID.exec(request.headers.get("traceparent") ?? "")?.[1],
      observed: tenant.policy.settings.mode === "observe" || undefined,
      verdict: "allowed",
      outcome: "unknown",
      status: 0,
      cost: 0,
      findings: [],
      values: [],
    };
  }

  whenClientLeaves(react: () => void): void {
    if (this.clientLeft) react();
    else this.#onLeaving.push(react);
  }

  noteClientLeft(): void {
    this.clientLeft = true;
    for (const react of this.#onLeaving.splice(0)) react();
  }

  /** Adds Weir's own headers to those of a reply. */
  stamp(headers: Headers): Headers {
    const { requestId, cost, budgetRemaining, observed, verdict } = this.record;
    headers.set("x-weir-request-id", requestId);
    headers.set("x-weir-findings", [...this.counts].map(([type, count]) => `${type}=${count}`).join(",") || "none");
    headers.set("x-weir-cost", `${cost}`);
    if (budgetRemaining !== undefined) headers.set("x-weir-budget-remaining", `${budgetRemaining}`);
    if (this.dropped.size > 0) headers.set("x-weir-dropped", [...this.dropped].map(encodeURIComponent).join(","));
    if (observed) headers.set("x-weir-mode", "observe");
    if (observed || verdict !== "allowed") headers.set("x-weir-verdict", verdict);
    return headers;
  }

  /** A whole reply, which ends the call. */
  respond(body: BodyInit | null, status: number, headers: Headers): Response {
    this.finish(status < 400 ? "completed" : "upstream_error", status);
    return new Response(body, { status, headers: this.stamp(headers) });
  }

  /** Ends the call with an answer of Weir's own. */
  json(body: unknown): Response {
    return this.respond(JSON.stringify(body), 200, new Headers({ "content-type": "application/json" }));
  }

  /** Notes why the call could not go on. */
  note({ code }: Refusal): void {
    if (!isUpstreams(code)) this.record.verdict = verdictOf(code);
    this.record.code = code;
  }

  /** Refuses by policy. In observe mode that is only recorded. */
  refuse(refusal: Refusal): void {
    if (!this.record.observed) throw refusal;
    this.note(refusal);
  }

  /** Ends the call with a refusal in the place of a reply. */
  fail(refusal: Refusal): void {
    const { code, status } = refusal;
    this.note(refusal);
    const outcome = isUpstreams(code) ? "upstream_error" : status < 500 ? "refused" : "failed";
    this.finish(this.clientLeft ? "abandoned" : outcome, status);
  }

  finish(outcome: Outcome, status: number): void {
    if (this.#finished) return;
    this.#finished = true;
    const record = { ...this.record, outcome, status };
    // A dry run discloses nothing, so usage must not count its price.
    if (this.dryRun) Object.assign(record, { operation: "dry-run", cost: 0, findings: [], evidence: undefined });
    writeRecord(this.env, this.ctx, this.tenant, record);
    if (!this.dryRun) watchRates(this);
  }

  /** Lets work go on after the reply. Its failure is logged, and is not the caller's. */
  later(work: Promise<unknown>): void {
    this.ctx.waitUntil(work.catch(asRefusal));
  }
}
