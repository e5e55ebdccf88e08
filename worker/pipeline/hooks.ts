import type { CallRecord } from "../../shared/features/audit/record.ts";
import type { EffectivePolicy } from "../../shared/policy/effective.ts";
import type { ReadPassage } from "../../shared/read/passage.ts";
import type { ReplyContext, ReplyOptions } from "../../shared/reply/context.ts";
import type { Literal } from "../../shared/reply/spotters.ts";
import type { Additions, Decided, IsNew } from "../objects/session/client.ts";
import type { CallContext } from "./context.ts";

/** With nothing, the reply goes on to the next inspector. */
export type Inspection = { pardon: string[]; condemn?: Literal[] } | { askAgain: string } | undefined;

/**
 * Looks at a whole reply through its transcripts. It may throw a `Refusal`, which the client gets in the reply's place,
 * or at its end if some of it `isOut`.
 */
export type Inspector = (reply: ReplyContext, mayAskAgain: boolean, isOut?: boolean) => Promise<Inspection>;

/** Inspects a reply at its end, and lets it stream until then, but for what it `holds`. */
export interface Watcher extends Pick<ReplyOptions, "spotQuotations"> {
  holds: "nothing" | "calls" | "all";
  inspect: Inspector;
}

/** Where a feature joins the pipeline, in the order of a call. The pipeline knows no feature by name. */
export interface Hooks {
  /** Checks the request's headers. It may throw a `Refusal`. */
  admit?(call: CallContext): void;
  /** Whether a call that names no session has to have one. */
  needsSession?(call: CallContext): Promise<boolean> | undefined;
  /** What the decision should know besides the text. */
  add?(
    call: CallContext,
    policy: EffectivePolicy,
    passages: readonly ReadPassage[],
    isNew: IsNew,
  ): Additions | undefined;
  /** May overturn a refusal, by having the call decided again with more. */
  appeal?(call: CallContext, refused: Decided, again: (more: Additions) => Promise<Decided>): Promise<Decided>;
  /** The call may leave. */
  passed?(call: CallContext, decided: Decided): void;
  /** `isData` says that the protocol does not know where a model's words are in the reply. */
  watcher?(call: CallContext, decided: Decided, isData: boolean): Watcher | undefined;
  /** Holds a model's reply until these have let it pass. With none, it streams freely. */
  inspectors?(call: CallContext, decided: Decided): Inspector[];
  /** Reads a model's reply after it has gone out. */
  afterReply?(call: CallContext): ((reply: ReplyContext) => Promise<void>) | undefined;
  finished?(call: CallContext, record: CallRecord): void;
}
