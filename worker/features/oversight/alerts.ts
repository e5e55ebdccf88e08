import type { CallRecord } from "../../../shared/features/audit/record.ts";
import { POLICY_REFUSALS } from "../../../shared/features/audit/record.ts";
import { reviewObject } from "../../objects/review/client.ts";
import { type CallContext, later } from "../../pipeline/context.ts";
import { reviewRequestOf } from "./approvals.ts";

/** Counts a finished call toward the policy's alerts. A call with no secret and no refusal costs nothing. */
export function watchRates(call: CallContext, record: CallRecord): void {
  const { env, tenant } = call;
  const { secretsPerMinute, refusalsPerMinute } = tenant.policy.settings.alerts;
  const watch = (topic: string, count: number, limit: number): void => {
    if (count === 0) return;
    const request = reviewRequestOf(call, { kind: "alert", topic, reason: `More than ${limit} ${topic} in a minute.` });
    later(call, reviewObject(env, tenant.id).count(request, count, limit));
  };
  if (secretsPerMinute !== undefined) {
    const secrets = record.findings.reduce((total, { type, count }) => total + (type === "secret" ? count : 0), 0);
    watch("secret findings", secrets, secretsPerMinute);
  }
  const refused = POLICY_REFUSALS.some((code) => code === record.verdict);
  if (refusalsPerMinute !== undefined) watch("refusals by policy", Number(refused), refusalsPerMinute);
}
