import type { PayloadRules } from "../policy/tools/payload-rules.ts";

/** The part of the policy that changes how a text is read. With none, media is withheld and no field has rules. */
export interface ReadingRules {
  /** With `ignore`, documents pass unopened too. It is for a reading that hides nothing. */
  media?: "allow" | "refuse" | "ignore";
  payload?: PayloadRules;
  /** Schemas are made to admit placeholders. Sessions from 0.1.0 remember their tools without this. */
  schemas?: "mend";
  /** JSON in a text may be a file that the model writes back, so its numbers and escapes keep their spelling. */
  verbatim?: true;
  /** The ids of files that were read when they were uploaded. */
  uploaded?: readonly string[];
}
