import * as z from "zod";
import { credentialInputSchema, credentialListSchema, credentialParamsSchema } from "../../../shared/api/tenants.ts";
import { changeAccount } from "../../objects/tenant/accounts.ts";
import { tenantRoute } from "./route.ts";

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
    async handle({ env, account, params, body, note }) {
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
