import * as z from "zod";
import type { Principal } from "../../../shared/api/tenants.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import { name } from "../../../shared/policy/common-schema.ts";
import type { Env } from "../../platform/env.ts";

export type Claims = Record<string, unknown>;

const ANY_TENANT = "{tenant}";

const ruleSchema = z
  .strictObject({
    claim: z.string(),
    is: z.string(),
    role: z.enum(["operator", "admin", "reviewer"]),
    tenant: name.optional(),
  })
  .refine(({ is, role, tenant }) => {
    const tenants = is.split(ANY_TENANT).length - 1 + (tenant ? 1 : 0);
    return tenants === (role === "operator" ? 0 : 1);
  });
type Rule = z.infer<typeof ruleSchema>;

function rulesOf({ WEIR_ROLES: given }: Env): Rule[] {
  try {
    return z.array(ruleSchema).parse(typeof given === "string" ? JSON.parse(given) : given, { jitless: true });
  } catch (error) {
    const example = '[{"claim": "groups", "is": "acme-admins", "role": "admin", "tenant": "acme"}]';
    const tenants = `An operator's rule names no tenant. Any other has either "tenant", or ${ANY_TENANT} in "is".`;
    throw new Refusal("misconfigured", `Set WEIR_ROLES to a list like ${example}. ${tenants}`).because(error);
  }
}

/** Many providers let people give any address, and say so only by `email_verified`. */
function valuesOf(claims: Claims, claim: string): unknown[] {
  if (claim === "email" && claims.email_verified !== true) return [];
  const nested = (): unknown =>
    claim.split(".").reduce((value: unknown, step) => Reflect.get(Object(value), step), claims);
  return [Object.hasOwn(claims, claim) ? claims[claim] : nested()].flat();
}

/** `weir-{tenant}-admins` matches `weir-acme-admins`, and makes its holder an admin of `acme`. */
function match({ is, role, tenant }: Rule, value: unknown): Pick<Principal, "role" | "tenant"> | undefined {
  if (typeof value !== "string") return undefined;
  const [before, after] = is.split(ANY_TENANT);
  if (after === undefined) return value === is ? { role, tenant } : undefined;
  const named = value.slice(before.length, value.length - after.length);
  return value === before + named + after && name.safeParse(named).success ? { role, tenant: named } : undefined;
}

/** A name that its owner could have chosen stands beside the id that the provider gave them. */
function personIn({ email, email_verified, preferred_username, sub, common_name }: Claims): string {
  if (email && email_verified === true) return `${email}`;
  const chosen = preferred_username ?? email;
  return chosen ? `${chosen} (${sub})` : `${sub || common_name}`;
}

/** Who these claims are about, with the role of the first rule that they meet. */
export function principalFor(env: Env, claims: Claims): Principal {
  const person = personIn(claims);
  const [found] = rulesOf(env).flatMap((rule) =>
    valuesOf(claims, rule.claim).flatMap((value) => match(rule, value) ?? []),
  );
  if (found) return { ...found, keyId: `person:${person}`, person };
  throw new Refusal("forbidden", "You signed in, but have no role in Weir. Ask its operator for one.");
}
