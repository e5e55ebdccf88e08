import { Buffer } from "node:buffer";
import * as z from "zod";
import {
  credentialInputSchema,
  credentialListSchema,
  credentialParamsSchema,
  type Principal,
} from "../../../shared/api/tenants.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import { hostOf, isAllowed } from "../../../shared/policy/hosts.ts";
import { isGooglesTokenUrl, isRenewing, renewingCredentialSchema } from "../../../shared/policy/renewing-credential.ts";
import type { Account } from "../../objects/tenant/account.ts";
import { changeAccount } from "../../objects/tenant/accounts.ts";
import { readJson, validate } from "../input.ts";
import { tenantRoute } from "./route.ts";

/** Weir calls the address in a renewing credential, so the rule for a policy's hosts holds for it too. */
function checkRenewing(value: string, { allowedHosts, operatorHosts }: Account, { role }: Principal): void {
  const data = validate("The renewing credential", renewingCredentialSchema, readJson(Buffer.from(value)));
  const { host } = hostOf("token_uri", data.token_uri);
  if (role === "operator" || isGooglesTokenUrl(data.token_uri)) return;
  if (isAllowed(host, [...allowedHosts, ...operatorHosts])) return;
  const remedy = "Ask the operator to add it to the tenant's allowedHosts.";
  throw new Refusal("forbidden", `token_uri names a host that this tenant may not call. ${remedy}`);
}

export const credentialRoutes = [
  tenantRoute({
    id: "listCredentials",
    method: "GET",
    path: "/credentials",
    summary: "List the names of credentials; no route returns a value",
    role: "admin",
    response: credentialListSchema,
    handle: ({ account }) => ({ credentials: account.credentials.map(({ name, updatedAt }) => ({ name, updatedAt })) }),
  }),
  tenantRoute({
    id: "putCredential",
    method: "PUT",
    path: "/credentials/{name}",
    summary: "Store or replace a credential",
    role: "admin",
    params: credentialParamsSchema,
    body: credentialInputSchema,
    response: z.object({ name: z.string() }),
    async handle({ env, account, principal, params, body, note }) {
      if (isRenewing(body.value)) checkRenewing(body.value, account, principal);
      note(params);
      await changeAccount(env, account.id, { kind: "set-credential", ...params, ...body });
      return params;
    },
  }),
  tenantRoute({
    id: "deleteCredential",
    method: "DELETE",
    path: "/credentials/{name}",
    summary: "Delete a credential",
    role: "admin",
    params: credentialParamsSchema,
    async handle({ env, account, params, note }) {
      note(params);
      await changeAccount(env, account.id, { kind: "delete-credential", ...params });
    },
  }),
];
