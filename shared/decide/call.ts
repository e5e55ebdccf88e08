import type { FindingTally } from "../audit/record.ts";
import type { Units } from "../budget/price.ts";
import type { Finding } from "../detect/types.ts";
import type { Claim } from "../evidence/check-request.ts";
import type { Screening } from "../evidence/outcome.ts";
import type { EvidenceUse } from "../evidence/use.ts";
import type { Action, Actions } from "../policy/common-schema.ts";
import type { RefusalData } from "../refusal.ts";
import type { Excerpt } from "./excerpt.ts";
import type { Terms } from "./terms.ts";

/** Who wrote a passage. `document` is input for embeddings; `envelope` is the URL, headers and settings. */
export type Origin = "system" | "user" | "assistant" | "tool" | "document" | "envelope";

/** One decoded string of a call, with what the detectors found in it. */
export interface Slot {
  text: string;
  findings: Finding[];
  field?: string;
  /** It is an object's key. */
  isKey?: true;
  /** What the policy declares for this field, whatever its value looks like. */
  declared?: Action;
  /** What a tool is cleared for in this field alone. */
  clearances?: Actions;
  /** Its text may be cut short, so even a value that stays as it is gets an edit, to mark its place. */
  capped?: true;
}

/** A piece of a call that is decided at once and remembered as a whole: a message, a block, the tool definitions. */
export interface Passage {
  id: string;
  origin: Origin;
  /** The reading rules that shaped its slots, if any did. */
  rules: string;
  /** It passes as it is, and only the check of evidence looks at it. */
  signed?: true;
  /** Left out when the session is expected to remember the passage. */
  slots?: Slot[];
}

export interface Call {
  keyId: string;
  terms: Terms;
  passages: Passage[];
  /** What placeholders are hashed with, unless the session already has its own. */
  scope: string;
  subject?: string;
  /** Without a session nothing could restore a tool's result, so it is masked. */
  inSession: boolean;
  /** Names this call across retries. `retry` says that the client sent it before. */
  attempt?: { id: string; retry: boolean };
  /** A reviewer's leave for one disclosure. */
  grant?: { id: string; disclosure: string };
  /** What the subject's budget has left, once that is known to be too little. */
  subjectLeft?: Units;
  /** The caller has the reply values up to this many `SessionState.touches`, and needs only the later ones. */
  valuesSince?: number;
  /** For the check of evidence, which comes before the decision. */
  claim?: Claim;
}

/** A slot's index, the span in it, and the text that takes its place. */
export type SlotEdit = [slot: number, start: number, end: number, text: string];

/** How a passage is to be rewritten, as JSON: `[rules, SlotEdit[]]`. Empty when it goes as it is. */
export type Rewrite = string;

/** A value of the session as one key's reply may use it. */
export interface ReplyValue {
  placeholder: string;
  value: string;
  type: string;
  rule: string;
  /** Where it comes back: everywhere, in tool arguments, for tools named to get secrets, in text at a price, or not. */
  returns: "everywhere" | "arguments" | "namedTools" | "forPrice" | "never";
  price: Units;
}

export interface Summary {
  cost: Units;
  remaining: Units;
  degraded: boolean;
  /** Findings by type in the whole call, history included. */
  counts: Record<string, number>;
  findings: FindingTally[];
  values: string[];
}

/** What a reviewer is asked to grant. */
export interface Overrun {
  disclosure: string;
  excerpts: Excerpt[];
}

/** What the check of evidence adds to a verdict. */
interface Screened {
  evidence?: Screening;
  registered?: EvidenceUse[];
}

export type Verdict =
  /** `costly` is there when this call has made its session a costly one. */
  | ({
      kind: "passed";
      summary: Summary;
      rewrites: Rewrite[];
      replyValues: ReplyValue[];
      costly?: Excerpt[];
    } & Screened)
  | ({ kind: "refused"; summary: Summary; refusal: RefusalData; overrun?: Overrun } & Screened)
  /** The session does not remember a passage that came without its slots. */
  | { kind: "incomplete" };
