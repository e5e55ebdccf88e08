import { trialResultSchema, trialSchema } from "../../../shared/api/playground.ts";
import { runTrial } from "../../../shared/api/trial.ts";
import { type CompiledPolicy, compilePolicy } from "../../../shared/policy/compile.ts";
import type { PolicyResult } from "../../../shared/policy/parse.ts";
import { loadTenant } from "../../objects/tenant/authenticate.ts";
import { parseOwnPolicy } from "../../objects/tenant/own-policy.ts";
import { idOf } from "../../pipeline/effective-policy.ts";
import { InvalidInput } from "../errors.ts";
import { tenantRoute } from "./route.ts";

function compileDraft(parsed: PolicyResult): CompiledPolicy {
  if (!parsed.ok) throw new InvalidInput("The policy", parsed.problems);
  return compilePolicy(parsed.policy, new Map());
}

export const playgroundRoutes = [
  tenantRoute({
    id: "tryCall",
    method: "POST",
    path: "/playground",
    summary: "Show what a provider would see of a call and what would come back, under the live policy or a draft",
    role: "admin",
    readOnly: true,
    body: trialSchema,
    response: trialResultSchema,
    async handle({ env, account, body }) {
      const policy =
        body.policy === undefined
          ? (await loadTenant(env, account.id)).policy
          : compileDraft(await parseOwnPolicy(env, account, body.policy));
      return runTrial(policy, `trial ${idOf(policy)}`, body);
    },
  }),
];
