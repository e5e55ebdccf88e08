import type { Hooks } from "../../pipeline/hooks.ts";
import { useWithResults } from "./collect.ts";
import { evidenceInspectors } from "./inspector.ts";
import { withRulings } from "./rulings.ts";
import { admitPurpose } from "./stated-use.ts";

/** Purpose limits. The evidence itself is checked where it is kept, in the session's object. */
export const evidenceHooks: Hooks = {
  admit: admitPurpose,
  add: useWithResults,
  appeal: withRulings,
  inspectors: evidenceInspectors,
};
