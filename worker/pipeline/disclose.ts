import { refOf } from "../../shared/base/crypto.ts";
import { Refusal } from "../../shared/base/refusal.ts";
import { applyEdits, type Edit } from "../../shared/base/text.ts";
import type { Action } from "../../shared/policy/common-schema.ts";
import type { Destination } from "../../shared/policy/effective.ts";
import { toPoints } from "../../shared/policy/price.ts";
import { BYTES_PER_REWRITE_CHAR } from "../../shared/read/cost.ts";
import type { Document } from "../../shared/read/document.ts";
import type { ReadPassage } from "../../shared/read/passage.ts";
import { ReplyValues } from "../../shared/reply/values.ts";
import { holdRecord } from "../objects/audit/writer.ts";
import type { Additions, Decided } from "../objects/session/client.ts";
import { makeRoom } from "../platform/memory.ts";
import { type CallContext, later, refuseByPolicy, withNames } from "./context.ts";
import { findAndDecide, openingOf, type Unsaved } from "./decide.ts";
import { preparePolicy } from "./effective-policy.ts";

/** Texts that are about to go somewhere, body first. */
export interface Disclosure {
  destination: Destination;
  documents: readonly Document[];
  additions?: Additions;
  /** For a line of a batch, which is told that it gives a value away, and calls `putOnRecord` once for many. */
  deferRecord?(call: CallContext): void;
}

export interface Cleared {
  kind: "cleared";
  /** With the session and subject that deciding has brought to light. */
  call: CallContext;
  /** Each document as its recipient may have it. */
  texts: string[];
  /** What made each of those from its source. */
  edits: Edit[][];
  decided: Decided & { unsaved?: Unsaved };
}

interface DryRun {
  kind: "dryRun";
  report: object;
  decided: Decided;
  /** What the call would have gone on with, unless it would have been refused. */
  clear?(): Cleared;
}

export type DisclosureOutcome = Cleared | { kind: "refused"; refusal: Refusal } | DryRun;

/** Finds, decides and rewrites. By the time that texts are cleared, their charge and their record are durable. */
export async function disclose(asked: CallContext, disclosure: Disclosure): Promise<DisclosureOutcome> {
  const { destination, documents, additions = {} } = disclosure;
  const passages = documents.flatMap((document) => document.passages);
  let call = withRequiredSession(asked, destination, passages);
  for (const { needsSession } of destination.kind === "agent" ? [] : call.hooks) {
    const asked = call.session === undefined && needsSession?.(call);
    if (asked && (await asked)) call = withImpliedSession(call, passages);
  }
  noteReading(call, passages);
  const history = destination.history && call.session !== undefined;
  const policy = preparePolicy(call.tenant.policy, { ...destination, history }, call.limits);

  const decide = (more?: Additions): Promise<Decided> =>
    findAndDecide(call, policy, passages, { ...additions, ...more });
  let decided = await decide();
  if (call.subject === undefined && decided.subject !== undefined) call = withNames(call, { subject: decided.subject });
  for (const { appeal } of call.mode.mayIntervene && !call.dryRun ? call.hooks : []) {
    if (appeal && decided.kind === "refused") decided = await appeal(call, decided, decide);
  }
  if (call.dryRun) return dryRunOf(call, disclosure, decided);
  call.recorder.decided(decided, destination);
  if (decided.kind === "refused" && !call.mode.goesAsSent(decided))
    return { kind: "refused", refusal: Refusal.from(decided.refusal) };

  if (givesAway(call, destination, decided)) await (disclosure.deferRecord ?? putOnRecord)(call);
  for (const hooks of call.hooks) hooks.passed?.(call, decided);
  return { kind: "cleared", call, ...rewrite(call, documents, decided), decided };
}

/** The same where there can be no dry run, as after a call has left. It throws a refusal. */
export async function clearOrThrow(call: CallContext, disclosure: Disclosure): Promise<Cleared> {
  const outcome = await disclose(call, disclosure);
  if (outcome.kind === "cleared") return outcome;
  throw outcome.kind === "refused" ? outcome.refusal : new Error("A dry run has no reply");
}

export const discloseOrThrow = async (call: CallContext, disclosure: Disclosure): Promise<string[]> =>
  (await clearOrThrow(call, disclosure)).texts;

function withRequiredSession(
  call: CallContext,
  { history }: Destination,
  passages: readonly ReadPassage[],
): CallContext {
  const { tenant, session } = call;
  const { sessions, budget } = tenant.policy.settings;
  if (session !== undefined) return call;
  if (sessions.require) {
    refuseByPolicy(
      call,
      new Refusal("blocked", "The policy requires every call to name its session. Send x-weir-session."),
    );
  }
  if (!budget.subject || !history) return call;
  // A subject's budget moves between turns. Only a session can keep a history from being charged and rewritten anew.
  return withImpliedSession(call, passages);
}

function withImpliedSession(call: CallContext, passages: readonly ReadPassage[]): CallContext {
  const { tenant, key, subject } = call;
  return withNames(call, { session: refOf(tenant.keys, "session", `\n${key.id} ${subject} ${openingOf(passages)}`) });
}

function noteReading({ recorder }: CallContext, passages: readonly ReadPassage[]): void {
  for (const { counts } of passages) {
    recorder.count("unscanned", counts.unscanned);
    recorder.count("withheld", counts.dropped.length);
    for (const cause of counts.withheld) recorder.withheld(cause);
    for (const name of counts.dropped) recorder.dropped(name);
  }
}

function rewrite(
  call: CallContext,
  documents: readonly Document[],
  decided: Decided,
): Pick<Cleared, "texts" | "edits"> {
  const chars = decided.kind === "passed" ? decided.rewrites.reduce((sum, { length }) => sum + length, 0) : 0;
  makeRoom(chars * BYTES_PER_REWRITE_CHAR);
  let next = 0;
  const edits = documents.map((document) => {
    if (decided.kind === "refused" || call.mode.goesAsSent(decided)) return [];
    const first = next;
    next += document.passages.length;
    const written = document.edits(decided.rewrites.slice(first, next));
    for (const { formulasAtRisk } of document.passages)
      for (let count = 0; count < formulasAtRisk; count++) call.recorder.withheld("formulas");
    return written;
  });
  return { edits, texts: documents.map(({ source }, index) => applyEdits(source, edits[index])) };
}

/** Whether a value leaves, in whole or in part. A tool's result only returns to the tenant's own agent. */
const givesAway = (call: CallContext, { kind }: Destination, { summary }: Decided): boolean =>
  kind !== "agent" &&
  (Boolean(call.recorder.record.unscanned) ||
    summary.findings.some(({ action }) => call.mode.givesAway(action as Action)));

/** A session has stored the record with the charge, so its call need not wait for the log as well. */
export async function putOnRecord(call: CallContext): Promise<void> {
  const held = holdRecord(call.env, call.tenant.id, call.recorder.record);
  if (call.session === undefined) await held;
  else later(call, held);
}

function dryRunOf(call: CallContext, { destination, documents }: Disclosure, decided: Decided): DryRun {
  const { cost, remaining, findings } = decided.summary;
  call.recorder.decided({ ...decided, summary: { ...decided.summary, cost: 0 } }, destination);
  if (cost > 0) call.recorder.describe({ price: toPoints(cost) });
  const { verdict, evidence, observed } = call.recorder.record;
  const message = decided.kind === "refused" ? decided.refusal.message : undefined;
  const clear = (): Cleared => {
    // A session keeps no mirror for a dry run, and so has sent all of its values.
    const values = decided.values ?? (decided.kind === "passed" ? new ReplyValues(decided.replyValues) : undefined);
    return { kind: "cleared", call, ...rewrite(call, documents, decided), decided: { ...decided, values } };
  };
  const goes = decided.kind === "passed" || call.mode.goesAsSent(decided);
  // What a tool or a display would get holds restored values, which a dry run has not paid for.
  const body =
    goes && ["model", "store"].includes(destination.kind) ? rewrite(call, documents, decided).texts[0] : undefined;
  const report = {
    verdict,
    cost: toPoints(cost),
    remaining: toPoints(remaining),
    findings,
    evidence,
    observed,
    message,
    body,
  };
  return { kind: "dryRun", report, decided, clear: goes ? clear : undefined };
}
