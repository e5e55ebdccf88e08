import {
  correctiveNote,
  incidentsOf,
  type UncertainFinding,
  uncertainFindingsOf,
} from "../../../shared/features/oversight/incidents.ts";
import { replyRulesOf } from "../../../shared/reply/rules.ts";
import type { CallContext } from "../../pipeline/context.ts";
import type { Inspector } from "../../pipeline/hooks.ts";
import { askReviewer } from "./approvals.ts";
import { judgeReply } from "./judge.ts";

const valuesOf = (uncertain: readonly UncertainFinding[]): string[] => uncertain.map(({ value }) => value);

const judging =
  (call: CallContext): Inspector =>
  async (context) => {
    const { cleared, descriptions, failed } = await judgeReply(call, context);
    const rule = failed ? "judge-failed" : "described-secret";
    const condemn = descriptions.flatMap(({ sentences }) =>
      sentences.map((value) => ({ value, type: "secret", rule })),
    );
    return { pardon: valuesOf(cleared), condemn };
  };

function regenerating(limit: number): Inspector {
  let round = 0;
  return async (context, mayAskAgain) => {
    const incidents = incidentsOf(context).filter(({ strategy }) => strategy === "regenerate");
    return mayAskAgain && incidents.length > 0 && round < limit
      ? { askAgain: correctiveNote(incidents, round++) }
      : undefined;
  };
}

/** Unless a reviewer grants it in time, the reply goes out with the findings replaced. */
const reviewing =
  (call: CallContext): Inspector =>
  async (context) => {
    const uncertain = uncertainFindingsOf(context).filter(({ strategy }) => strategy === "review");
    if (uncertain.length === 0) return undefined;
    const waitMs = call.tenant.policy.settings.approvals.replyWaitSeconds * 1000;
    const types: Record<string, number> = {};
    for (const { finding } of uncertain) types[finding.type] = (types[finding.type] ?? 0) + 1;
    const { status } = await askReviewer(call, {
      kind: "reply",
      topic: call.requestId,
      reason: "A reply is waiting: it may hold data that should not be shown. A grant shows it as the model wrote it.",
      types,
      excerpts: uncertain.map(({ excerpt }) => excerpt),
      once: true,
      waitMs,
      lastsMs: waitMs,
    });
    return status === "granted" ? { pardon: valuesOf(uncertain) } : undefined;
  };

/** What the policy has look at a whole reply before it goes out, in order. With none, replies stream freely. */
export function inspectorsOf(call: CallContext): Inspector[] {
  const { policy } = call.tenant;
  const { strategies, settings } = replyRulesOf(policy);
  return [
    ...(policy.settings.judge?.when === "inline" ? [judging(call)] : []),
    ...(strategies.has("regenerate") ? [regenerating(settings.regenerations)] : []),
    ...(strategies.has("review") ? [reviewing(call)] : []),
  ];
}
