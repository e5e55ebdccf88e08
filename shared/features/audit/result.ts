import { type Fate, fateFor, type ValueGroup } from "../../decide/fate.ts";
import type { FindingTally } from "../../decide/tally.ts";
import type { CallRecord, Result } from "./record.ts";

/** With these Weir says that something broke, and not that the call may not be made. */
const FAULTS = new Set<string | undefined>(["internal_error", "misconfigured", "unavailable"]);

export const isPass = (verdict: string): boolean => verdict === "allowed" || verdict === "degraded";

type Ending = Pick<CallRecord, "operation" | "verdict" | "outcome" | "code" | "observed">;

/** What became of a call, in the one word that every page, command and total uses. It also reads records of 0.1.0. */
export function resultOf({ operation, verdict, outcome, code, observed }: Ending): Result {
  if (operation === "dry-run") return "dry_run";
  if (outcome === "refused" || (!observed && !isPass(verdict) && !FAULTS.has(code))) return "refused";
  if (outcome === "abandoned" || outcome === "unknown") return "unfinished";
  if (outcome !== "completed" || FAULTS.has(code)) return "failed";
  if (observed) return "observed";
  return verdict === "degraded" ? "degraded" : "allowed";
}

/** What really became of a value for which the policy decided this. */
export function actualFate(decided: Fate, { observed }: Pick<CallRecord, "observed">, sent: boolean): Fate {
  if (!sent) return "unsent";
  return observed && decided === "hidden" ? "disclosed" : decided;
}

/** Release 0.1.0 recorded no fate, so there it is worked out from the rest of the record. */
export function fateOf({ fate, direction, action }: FindingTally, record: CallRecord): Fate {
  if (fate) return fate;
  if (direction === "reply") return "received";
  return actualFate(fateFor("model", action), record, wasSent(record));
}

/** Each group of a record with its refs. */
export function* groupsOf({
  values,
  groups = [],
}: Pick<CallRecord, "values" | "groups">): Generator<[ValueGroup, string[]]> {
  let start = 0;
  for (const group of groups) {
    yield [group, values.slice(start, start + group.count)];
    start += group.count;
  }
}

/** Whether anything that the call carried reached anyone. */
export function wasSent(record: CallRecord): boolean {
  const { groups, outcome } = record;
  if (groups) return groups.some(({ fate }) => fate !== "unsent");
  const result = resultOf(record);
  // A stream that was cut off had left, whatever its verdict.
  return result !== "dry_run" && (result !== "refused" || outcome === "cut_off");
}
