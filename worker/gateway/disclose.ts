import { Refusal } from "../../shared/base/refusal.ts";
import { addDecision, verdictOf } from "../../shared/features/audit/summarize.ts";
import type { Destination } from "../../shared/policy/effective.ts";
import { toPoints, type Units } from "../../shared/policy/price.ts";
import type { Document } from "../../shared/read/document.ts";
import type { ReadPassage } from "../../shared/read/passage.ts";
import type { ReplyValues } from "../../shared/reply/values.ts";
import { withRulings } from "../evidence/rulings.ts";
import { sampleSession, seekGrant } from "../oversight/overruns.ts";
import { consult, type Decided, openingOf } from "./consult.ts";
import type { Exchange } from "./exchange.ts";
import { refFor } from "./naming.ts";
import { prepareTerms } from "./terms.ts";

export interface Disclosed {
  /** Each document as its recipient may have it. */
  texts: string[];
  replyValues?: ReplyValues;
  remaining: Units;
}

/** Thrown in the place of going on, with the report that a dry run answers with. */
export class DryRun extends Error {
  readonly report: object;

  constructor(report: object) {
    super("Dry run");
    this.report = report;
  }
}

const PLAIN_NAME = /^[A-Za-z_-]{1,40}$/;

function noteReading({ record, dropped }: Exchange, passages: readonly ReadPassage[]): void {
  for (const { counts } of passages) {
    if (counts.unscanned > 0) record.unscanned = (record.unscanned ?? 0) + counts.unscanned;
    const withheld = counts.withheld + counts.dropped.length;
    if (withheld > 0) record.withheld = (record.withheld ?? 0) + withheld;
    for (const name of counts.dropped) if (dropped.size < 20) dropped.add(PLAIN_NAME.test(name) ? name : "other");
  }
}

function requireSession(exchange: Exchange, { history }: Destination, passages: readonly ReadPassage[]): void {
  const { record, tenant, key } = exchange;
  const { sessions, budget } = tenant.policy.settings;
  if (record.session !== undefined) return;
  if (sessions.require)
    exchange.refuse(new Refusal("blocked", "The policy requires every call to name its session. Send x-weir-session."));
  // A subject's budget moves between turns. Only a session can keep a history from being charged and rewritten anew.
  if (budget.subject && history)
    record.session = refFor(tenant, "session", `\n${key.id} ${record.subject} ${openingOf(passages)}`);
}

function writeAll(documents: readonly Document[], rewrites: readonly string[]): string[] {
  let next = 0;
  return documents.map((document) => {
    const first = next;
    next += document.passages.length;
    return document.write(rewrites.slice(first, next));
  });
}

/** Observe mode lets through whatever only the policy would have stopped. */
const goesAsSent = ({ observed }: Exchange["record"], decided: Decided): boolean =>
  observed === true && (decided.kind === "passed" || verdictOf(decided.refusal.code) !== "refused");

function reportOf(
  { record }: Exchange,
  { kind }: Destination,
  decided: Decided,
  documents: readonly Document[],
): object {
  const { cost, remaining, findings } = decided.summary;
  const report = {
    verdict: record.verdict,
    cost: toPoints(cost),
    remaining: toPoints(remaining),
    findings,
    evidence: record.evidence,
    observed: record.observed,
    message: decided.kind === "refused" ? decided.refusal.message : undefined,
  };
  // What a tool or a display would get holds restored values, which a dry run has not paid for.
  if (kind !== "model" && kind !== "store") return report;
  if (goesAsSent(record, decided)) return { ...report, body: documents[0].source };
  return decided.kind === "passed" ? { ...report, body: writeAll(documents, decided.rewrites)[0] } : report;
}

/**
 * Finds, decides and rewrites what is about to go to a destination, body first. When this returns the charge is durable.
 * It throws a `Refusal` if the documents may not go, and `DryRun` if the caller only asked what would happen.
 */
export async function disclose(
  exchange: Exchange,
  destination: Destination,
  documents: readonly Document[],
): Promise<Disclosed> {
  const { tenant, record, counts } = exchange;
  const passages = documents.flatMap((document) => document.passages);
  requireSession(exchange, destination, passages);
  noteReading(exchange, passages);
  record.sink ??= destination.sink;
  const history = destination.history && record.session !== undefined;
  const terms = prepareTerms(tenant.policy, { ...destination, history }, exchange.standing);

  let decided = await consult(exchange, terms, passages);
  if (!exchange.dryRun && !record.observed) {
    decided = await withRulings(exchange, decided, () => consult(exchange, terms, passages));
    decided = await seekGrant(exchange, decided, (grant) => consult(exchange, terms, passages, grant));
  }
  addDecision(record, decided);
  for (const [type, count] of Object.entries(decided.summary.counts)) counts.set(type, (counts.get(type) ?? 0) + count);
  if (exchange.dryRun) {
    const report = reportOf(exchange, destination, decided, documents);
    record.cost = 0;
    throw new DryRun(report);
  }

  if (decided.kind === "passed" && decided.costly) sampleSession(exchange, decided.summary, decided.costly);
  const { remaining } = decided.summary;
  if (goesAsSent(record, decided)) return { texts: documents.map(({ source }) => source), remaining };
  if (decided.kind === "refused") throw Refusal.from(decided.refusal);
  return { texts: writeAll(documents, decided.rewrites), replyValues: decided.values, remaining };
}
