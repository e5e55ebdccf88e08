import type { Context } from "hono";
import { SIGNED_IN } from "../../../shared/api/sign-in.ts";
import type { Principal } from "../../../shared/api/tenants.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import { findKey, keyIn } from "../../objects/tenant/access-keys.ts";
import type { Account } from "../../objects/tenant/account.ts";
import { findAccount } from "../../objects/tenant/accounts.ts";
import { digestOf, isAdminToken } from "../../platform/secrets.ts";
import type { Bound } from "../arrival.ts";
import { signedIn } from "../sign-in/app.ts";

const RANK = { reviewer: 0, admin: 1, operator: 2 };

export interface AdminIdentity {
  principal: Principal;
  /** The principal's own tenant, as it is now. */
  account?: Account;
}

export async function identify(c: Context<Bound>): Promise<AdminIdentity> {
  const { env, req } = c;
  const token = /^Bearer +(.+)$/i.exec(req.header("authorization") ?? "")?.[1] ?? "";
  const person = token === SIGNED_IN && (await signedIn(c));
  if (person) return { principal: person };
  if (isAdminToken(env, token)) return { principal: { role: "operator", keyId: "operator" } };
  const known = await findKey(env, token);
  // These keys can change rules, so their revocation does not wait for KV.
  const found = known && known.key.role !== "agent" && keyIn(await findAccount(env, known.account.id), digestOf(token));
  if (!found || found.key.role === "agent") {
    const message = "Send the admin token, or a tenant admin's or reviewer's key, as Authorization: Bearer.";
    throw new Refusal("unauthorized", message, { "www-authenticate": "Bearer" });
  }
  const { account, key } = found;
  return { principal: { role: found.key.role, keyId: key.id, tenant: account.id, name: key.name }, account };
}

/** The answer for another tenant is the same whether or not it exists. */
export function authorize(principal: Principal, role: Principal["role"], tenant: string | undefined): void {
  if (principal.role !== "operator" && tenant !== undefined && tenant !== principal.tenant) {
    throw new Refusal("forbidden", "This key belongs to another tenant.");
  }
  if (RANK[principal.role] < RANK[role]) {
    throw new Refusal("forbidden", `This takes ${role === "operator" ? "the operator's token" : "an admin's key"}.`);
  }
}
