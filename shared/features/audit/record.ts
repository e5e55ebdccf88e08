import type { FindingTally } from "../../decide/tally.ts";
import type { EvidenceUse } from "../evidence/use.ts";

export type Verdict =
  "allowed" | "degraded" | "blocked" | "budget_exceeded" | "approval_required" | "evidence_discordance" | "refused";

/** How the call ended. `unknown` is the record of a call that is still open, or that a crash cut short. */
export type Outcome = "completed" | "refused" | "upstream_error" | "cut_off" | "abandoned" | "failed" | "unknown";

/** What a call leaves behind. It holds no content: sessions, subjects and values appear as keyed hashes (`refOf`). */
export interface CallRecord {
  requestId: string;
  /** Milliseconds since 1970. */
  at: number;
  keyId: string;
  policyVersion: number;
  /** An upstream's name, or one of Weir's own routes, like `_weir/filter`. */
  upstream: string;
  /** The operation (`chat`, `embeddings`), or the tool as the policy names it. */
  operation: string;
  sink?: string;
  session?: string;
  subject?: string;
  purpose?: string;
  traceId?: string;
  observed?: true;
  verdict: Verdict;
  /** The error code of a refusal. */
  code?: string;
  outcome: Outcome;
  status: number;
  cost: number;
  budgetRemaining?: number;
  /** Of what is new in this call; history that the session has already seen is not counted again. */
  findings: FindingTally[];
  /** `refOf(keys, "value", value)` of each value found. */
  values: string[];
  evidence?: EvidenceUse[];
  /** How often the model was asked again. */
  retries?: number;
  /** Media that passed unscanned. */
  unscanned?: number;
  /** Media and credential-named arguments that were taken out. */
  withheld?: number;
  /** Placeholders and masks in the reply that stood for nothing that could be restored. */
  unrestored?: number;
  /** Its session had expired, and this call began it anew. */
  restarted?: true;
  /** Its lists were cut to fit a row. */
  truncated?: true;
}
