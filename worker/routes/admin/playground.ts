import { modeSchema, trialResultSchema, trialSchema } from "../../../shared/api/playground.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import { problemsOf } from "../../../shared/policy/check.ts";
import { compilePolicy } from "../../../shared/policy/compile.ts";
import type { PolicyResult } from "../../../shared/policy/parse.ts";
import type { Policy } from "../../../shared/policy/schema.ts";
import type { Upstream } from "../../../shared/policy/upstream-schema.ts";
import { MODEL_PROTOCOLS } from "../../../shared/protocols/protocols.ts";
import { type Account, homeIn } from "../../objects/tenant/account.ts";
import { loadTenant } from "../../objects/tenant/authenticate.ts";
import type { Tenant } from "../../objects/tenant/caller.ts";
import { credentialsOf } from "../../objects/tenant/live-policy.ts";
import { parseOwnPolicy } from "../../objects/tenant/own-policy.ts";
import { InvalidInput } from "../errors.ts";
import { tenantRoute } from "./route.ts";
import { runTrial } from "./trial.ts";

const ANY_MODEL: Upstream = { protocol: "openai", url: "https://model.invalid", timeoutSeconds: 1 };

/** A draft is checked as a deploy checks it, but for its samples, which may be what its author is still working on. */
function checked(parsed: PolicyResult): Policy {
  const problems = parsed.ok ? problemsOf(parsed.policy, false) : parsed.problems;
  if (!parsed.ok || problems.length > 0) throw new InvalidInput("The policy", problems);
  return parsed.policy;
}

/** The tenant as it would be under these settings, with its stored credentials. */
function tenantUnder(account: Account, settings: Policy): Tenant {
  const { id, keys, policyVersion } = account;
  const credentials = credentialsOf(account);
  const { generation } = homeIn(account);
  return { id, generation, keys, policyVersion, credentials, policy: compilePolicy(settings, credentials) };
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
    async handle({ env, ctx: background, account, body }) {
      const tenant =
        body.policy === undefined
          ? await loadTenant(env, account.id)
          : tenantUnder(account, checked(await parseOwnPolicy(env, account, body.policy)));
      const { settings } = tenant.policy;
      const models = Object.keys(settings.upstreams).filter(
        (name) => MODEL_PROTOCOLS[settings.upstreams[name].protocol],
      );
      const name = body.upstream ?? models[0];
      if (models.includes(name)) return runTrial({ env, background }, tenant, name, body);
      if (body.upstream !== undefined) {
        throw new Refusal(
          "invalid_request",
          "The policy has no such model upstream. To try a tool, call it with x-weir-dry-run: true.",
        );
      }
      const withModel = tenantUnder(account, { ...settings, upstreams: { model: ANY_MODEL } });
      return runTrial({ env, background }, withModel, "model", body);
    },
  }),
  tenantRoute({
    id: "getMode",
    method: "GET",
    path: "/mode",
    summary: "Say whether the live policy is enforced or only observed",
    role: "reviewer",
    response: modeSchema,
    handle: async ({ env, account }) => ({ mode: (await loadTenant(env, account.id)).policy.settings.mode }),
  }),
];
