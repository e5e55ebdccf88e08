import type { ValueGroup } from "../../decide/fate.ts";
import type { FindingTally } from "../../decide/tally.ts";
import type { Tokens } from "../../reply/tokens.ts";
import type { EvidenceUse } from "../evidence/use.ts";

/** The refusals that are the policy's doing. Any other has the verdict `refused`. */
export const POLICY_REFUSALS = ["blocked", "budget_exceeded", "approval_required", "evidence_discordance"] as const;
export const VERDICTS = ["allowed", "degraded", ...POLICY_REFUSALS, "refused"] as const;
export type Verdict = (typeof VERDICTS)[number];

/** How the call ended. `unknown` is the record of a call that is still open, or that a crash cut short. */
export type Outcome = "completed" | "refused" | "upstream_error" | "cut_off" | "abandoned" | "failed" | "unknown";

/** What became of a call, all in all. `resultOf` says which it is. */
export const RESULTS = ["allowed", "degraded", "observed", "refused", "failed", "unfinished", "dry_run"] as const;
export type Result = (typeof RESULTS)[number];

/** What a call leaves behind. It holds no content: sessions, subjects and values appear as keyed hashes (`refOf`). */
export interface CallRecord {
  requestId: string;
  /** Milliseconds since 1970. */
  at: number;
  keyId: string;
  policyVersion: number;
  /** The base policy under it, with its version, like `standard@3`. */
  base?: string;
  /** An upstream's name, or one of Weir's own routes, like `_weir/filter`. */
  upstream: string;
  /** The operation (`chat`, `embeddings`), or the tool as the policy names it. */
  operation: string;
  sink?: string;
  model?: string;
  session?: string;
  subject?: string;
  purpose?: string;
  traceId?: string;
  observed?: true;
  /** Missing until the call has ended, and in records of 0.1.0. */
  result?: Result;
  /** What the policy said. */
  verdict: Verdict;
  /** The error code of a refusal. */
  code?: string;
  /** The cause and the remedy, as the agent was told them. */
  message?: string;
  outcome: Outcome;
  status: number;
  durationMs?: number;
  tokens?: Tokens;
  cost: number;
  /** What it would have cost, where it was refused or a dry run. */
  price?: number;
  budgetRemaining?: number;
  /** Of what is new in this call; history that the session has already seen is not counted again. */
  findings: FindingTally[];
  /** The ref of each value, in the order of `groups`. */
  values: string[];
  /** What became of those values. Missing in records of 0.1.0. */
  groups?: ValueGroup[];
  /** The request ids of earlier records whose resent values this call has resent too. */
  listedIn?: string[];
  /** Later records may name this one in `listedIn`. */
  isListing?: true;
  evidence?: EvidenceUse[];
  /** Older pieces of evidence that gave way at their subjects. */
  droppedEvidence?: number;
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
  /** In so many parts it is stored, where its lists are too long for one. */
  parts?: number;
  /** On each part but the first, counted from 1. Such a part is no call of its own. */
  part?: number;
  /** It had more values or uses of evidence than even its parts list. */
  truncated?: true;
}
