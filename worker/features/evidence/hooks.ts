import type { Hooks } from "../../pipeline/hooks.ts";
import { useWithResults } from "./collect.ts";
import { withRulings } from "./rulings.ts";
import { admitPurpose, subjectHasEvidence } from "./stated-use.ts";
import { evidenceWatcher } from "./watcher.ts";

/** Purpose limits. The evidence itself is checked where it is kept, in the session's object. */
export const evidenceHooks: Hooks = {
  admit: admitPurpose,
  needsSession: subjectHasEvidence,
  add: useWithResults,
  appeal: withRulings,
  watcher: evidenceWatcher,
};
