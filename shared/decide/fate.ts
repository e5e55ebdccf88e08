import type { Action } from "../policy/common-schema.ts";
import type { EffectivePolicy } from "../policy/effective.ts";
import { shareDisclosed } from "../policy/price.ts";

/**
 * What became of a value in a call. Its recipient got it, in whole or in part (`disclosed`), or got something else in its
 * place (`hidden`); it came back from a tool or a model (`received`); or it was passed to nobody (`unsent`).
 */
export const FATES = ["disclosed", "hidden", "received", "unsent"] as const;
export type Fate = (typeof FATES)[number];

export function fateFor(kind: EffectivePolicy["kind"], action: string): Fate {
  if (kind === "agent") return "received";
  return shareDisclosed(action as Action) > 0 ? "disclosed" : "hidden";
}

/** The next `count` refs of a list of values have this in common. */
export interface ValueGroup {
  type: string;
  fate: Fate;
  /** What the policy decided, where the call was only observed or was not sent. */
  decided?: Fate;
  /** They stood in history that the session had sent before. */
  resent?: true;
  /** Who got them, where that is not the call's upstream: `user`, for what a reply showed. */
  recipient?: string;
  /** 0 where all of them are listed in an earlier record. */
  count: number;
}
