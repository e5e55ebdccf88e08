import type { RefusalData } from "../base/refusal.ts";
import type { EffectivePolicy } from "../policy/effective.ts";
import type { Units } from "../policy/price.ts";
import type { Origin, Rewrite, Segment } from "../read/types.ts";
import type { Excerpt } from "./excerpt.ts";
import type { ValueGroup } from "./fate.ts";
import type { PackedReplyValues } from "./reply-values.ts";
import type { FindingTally } from "./tally.ts";

/** A piece of a call that is decided at once and remembered as a whole: a message, a block, the tool definitions. */
export interface Passage {
  id: string;
  origin: Origin;
  /** The reading rules that shaped its segments, if any did. */
  rules: string;
  /** A signature covers it, so it passes as it is unless it holds a value that is hidden from its recipient. */
  signed?: true;
  /** It has room for the note on placeholders. */
  takesNote?: boolean;
  /** Left out when the session is expected to remember the passage. */
  segments?: Segment[];
}

export interface Call {
  keyId: string;
  policy: EffectivePolicy;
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
  /** The audit record that the session keeps with the charge. */
  record?: { requestId: string; at: number; session?: string };
  /** Has the summary say what was done with each value. It then holds the values, so only the playground asks. */
  explain?: true;
}

/** A value of the session, or a part of one, as one key's reply may use it. */
export interface ReplyValue {
  /** Empty for a value whose parts have the placeholders. */
  placeholder: string;
  value: string;
  type: string;
  rule: string;
  origin: Origin;
  /** The upstream whose result it came from, if the caller did not bring it. */
  source?: string;
  /** Where it comes back: everywhere, in tool arguments, for tools named to get secrets, in text at a price, or not. */
  returns: "everywhere" | "arguments" | "namedTools" | "forPrice" | "never" | "erased";
  price: Units;
}

export interface Summary {
  cost: Units;
  remaining: Units;
  degraded: boolean;
  /** Findings by type in the whole call, history included. */
  counts: Record<string, number>;
  findings: FindingTally[];
  /** The refs of the values, in the order of `groups`. */
  values: string[];
  groups: ValueGroup[];
  /** The records that list the rest of the values in its history. */
  listedIn?: string[];
  /** Later records may point to this one. */
  isListing?: true;
  choices?: ValueChoice[];
}

/** What was done with one value, in all the places of a field where it took this form. */
export interface ValueChoice extends Pick<FindingTally, "type" | "rule" | "action" | "field" | "cost"> {
  text: string;
}

/** What a reviewer is asked to grant. */
export interface Overrun {
  disclosure: string;
  excerpts: Excerpt[];
}

export type Decision =
  /** `costly` is there when this call has made its session a costly one. */
  | {
      kind: "passed";
      summary: Summary;
      rewrites: Rewrite[];
      replyValues: PackedReplyValues;
      costly?: Excerpt[];
    }
  | { kind: "refused"; summary: Summary; refusal: RefusalData; overrun?: Overrun }
  /** The session does not remember a passage that came without its segments. */
  | { kind: "incomplete" };
