import type { Refusal } from "../../shared/base/refusal.ts";
import type { Detector } from "../../shared/detect/types.ts";
import { isByPolicy } from "../../shared/features/audit/summarize.ts";
import type { Action } from "../../shared/policy/common-schema.ts";
import { shareDisclosed } from "../../shared/policy/price.ts";
import type { Policy } from "../../shared/policy/schema.ts";
import type { Document } from "../../shared/read/document.ts";
import type { ReplyOptions } from "../../shared/reply/context.ts";
import { withEchoesRedacted } from "../../shared/reply/echoes.ts";
import type { Decided } from "../objects/session/client.ts";
import type { Recorder } from "./recorder.ts";

/** All that differs between the policy's modes. In both, a call is read, decided and recorded in the same way. */
export interface Mode {
  /** For the record. */
  observed?: true;
  /** Whether a feature may hold a call up, or stop it or its session. */
  mayIntervene: boolean;
  /** Whether a tool's message has to be well formed and readable to pass. */
  isStrict: boolean;
  /** Carries out a refusal by the policy. */
  refuse(refusal: Refusal, recorder: Recorder): void;
  /** Whether the texts go as they were sent, whatever was decided. */
  goesAsSent(decided: Decided): boolean;
  /** Whether a value leaves, in whole or in part, when this was decided for it. */
  givesAway(action: Action): boolean;
  replyOptions(decided: Decided): Pick<ReplyOptions, "values" | "countOnly">;
  /** What the agent gets of a tool's result. `asSent` reads it with no rules for its fields. */
  results(cleared: string[], asSent: () => Document[], detector: Detector): string[];
}

export const MODES: Readonly<Record<Policy["mode"], Mode>> = {
  enforce: {
    mayIntervene: true,
    isStrict: true,
    refuse(refusal) {
      throw refusal;
    },
    goesAsSent: () => false,
    givesAway: (action) => shareDisclosed(action) > 0,
    replyOptions: ({ values }) => ({ values }),
    results: (cleared) => cleared,
  },
  // It lets through whatever only the policy would have stopped. The tenant's own credentials are still taken out.
  observe: {
    observed: true,
    mayIntervene: false,
    isStrict: false,
    refuse: (refusal, recorder) => recorder.refused(refusal),
    goesAsSent: (decided) => decided.kind === "passed" || isByPolicy(decided.refusal.code),
    givesAway: () => true,
    replyOptions: () => ({ countOnly: true }),
    results: (_, asSent, detector) => asSent().map((document) => withEchoesRedacted(document, detector)),
  },
};
