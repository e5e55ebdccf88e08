import { modelDestination } from "../../../shared/protocols/model-request.ts";
import { openCall } from "../../pipeline/admit.ts";
import { type Cleared, type Disclosure, disclose } from "../../pipeline/disclose.ts";
import type { Line } from "./line.ts";
import type { Transfer } from "./transfer.ts";

// Each decision in a session is a round trip to its object. So a run of lines that share the session is decided at once.

/** A longer line stays alone, so that a run is within the limits of one call. */
const MAX_CHARS_IN_RUN = 50_000;

/** Evidence is judged call by call, so where there may be any, each line is decided by itself. */
export function continuesRun({ call, cleared }: Transfer, last: Line, next: Line): boolean {
  const hasSources = Object.keys(call.tenant.policy.settings.evidence.sources).length > 0;
  if (call.session === undefined || cleared.decided.exposure || hasSources) return false;
  const isPlain = ({ source, additions }: Line): boolean => source.length <= MAX_CHARS_IN_RUN && !additions;
  return last.operation.history === next.operation.history && isPlain(last) && isPlain(next);
}

export function disclosureOf({ call, place }: Transfer, run: readonly Line[]): Disclosure {
  const [{ operation, additions }] = run;
  return {
    // No line goes on from another, so there is no history to keep to.
    destination: { ...modelDestination(call.tenant.policy.settings, place.route.name, operation), history: false },
    documents: run.flatMap(({ documents }) => documents),
    additions,
  };
}

/** Each line's share of what its run has become. */
export function sharesOf(cleared: Cleared, run: readonly Line[]): Cleared[] {
  const { decided } = cleared;
  const [texts, edits] = [[...cleared.texts], [...cleared.edits]];
  const rewrites = decided.kind === "passed" ? [...decided.rewrites] : [];
  return run.map(({ documents }) => {
    const own = rewrites.splice(0, documents.flatMap(({ passages }) => passages).length);
    return {
      ...cleared,
      texts: texts.splice(0, documents.length),
      edits: edits.splice(0, documents.length),
      decided: decided.kind === "passed" ? { ...decided, rewrites: own } : decided,
    };
  });
}

/** The line of a refused run with which it no longer passes. Dry runs, on no record, halve the way there. */
export async function firstRefused(transfer: Transfer, run: readonly Line[]): Promise<Line> {
  const { call } = transfer;
  const dry = { ...call, dryRun: true, recorder: openCall(call, call, call.requestId).recorder };
  let [passing, refused] = [0, run.length];
  while (refused - passing > 1) {
    const middle = Math.floor((passing + refused) / 2);
    const outcome = await disclose(dry, disclosureOf(transfer, run.slice(0, middle)));
    if (outcome.kind === "dryRun" && outcome.clear) passing = middle;
    else refused = middle;
  }
  return run[passing];
}
