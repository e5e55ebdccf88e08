import type { Hooks } from "../../pipeline/hooks.ts";
import { watchRates } from "./alerts.ts";
import { inspectorsOf } from "./inspectors.ts";
import { judgeAfterwards } from "./judge.ts";
import { sampleSession, seekGrant } from "./overruns.ts";

/** Approvals, the judge and alerts. */
export const oversightHooks: Hooks = {
  appeal: seekGrant,
  passed: sampleSession,
  inspectors: inspectorsOf,
  afterReply: (call) =>
    call.tenant.policy.settings.judge?.when === "after" ? (reply) => judgeAfterwards(call, reply) : undefined,
  finished: watchRates,
};
