import type { Exchange } from "../gateway/exchange.ts";
import { petitionOf, reviewObject } from "./approvals.ts";

/** Counts a finished call toward the policy's alerts. A call with no secret and no refusal costs nothing. */
export function watchRates(exchange: Exchange): void {
  const { env, tenant, record } = exchange;
  const { secretsPerMinute, refusalsPerMinute } = tenant.policy.settings.alerts;
  const watch = (topic: string, count: number, limit: number): void => {
    if (count === 0) return;
    const petition = petitionOf(exchange, { kind: "alert", topic, reason: `More than ${limit} ${topic} in a minute.` });
    exchange.later(reviewObject(env, tenant.id).count(petition, count, limit));
  };
  if (secretsPerMinute !== undefined) {
    const secrets = record.findings.reduce((total, { type, count }) => total + (type === "secret" ? count : 0), 0);
    watch("secret findings", secrets, secretsPerMinute);
  }
  const refused = !["allowed", "degraded", "refused"].includes(record.verdict);
  if (refusalsPerMinute !== undefined) watch("refusals by policy", Number(refused), refusalsPerMinute);
}
