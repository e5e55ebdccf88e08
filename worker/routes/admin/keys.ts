import {
  issuedKeySchema,
  type KeyView,
  keyInputSchema,
  keyListSchema,
  keyParamsSchema,
  keySchema,
  keyUpdateSchema,
  rotationSchema,
} from "../../../shared/api/keys.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import { holderOf, newKeyId, newSecret, pointTo, tenantNamedBy } from "../../objects/tenant/access-keys.ts";
import type { Account, StoredKey } from "../../objects/tenant/account.ts";
import { changeAccount } from "../../objects/tenant/accounts.ts";
import type { Env } from "../../platform/env.ts";
import { digestOf, isAdminToken } from "../../platform/secrets.ts";
import { tenantRoute } from "./route.ts";

const viewOf = ({ id, name, role, createdAt, rotatedAt, rights }: StoredKey): KeyView => ({
  id,
  name,
  role,
  createdAt,
  rotatedAt,
  ...rights,
});

const keyWhere = (account: Account, test: (key: StoredKey) => boolean): StoredKey =>
  account.accessKeys.find(test) as StoredKey;

async function reserve(env: Env, tenant: string, secret: string): Promise<void> {
  const owner = tenantNamedBy(secret) ?? (await holderOf(env, digestOf(secret))) ?? tenant;
  if (owner !== tenant || isAdminToken(env, secret)) {
    throw new Refusal("conflict", "That secret is the admin token or another tenant's. Choose a different one.");
  }
  await pointTo(env, { tenant, digest: digestOf(secret) }, secret);
}

export const keyRoutes = [
  tenantRoute({
    id: "listKeys",
    method: "GET",
    path: "/keys",
    summary: "List keys and their rights",
    role: "admin",
    response: keyListSchema,
    handle: ({ account }) => ({ keys: account.accessKeys.map(viewOf) }),
  }),
  tenantRoute({
    id: "createKey",
    method: "POST",
    path: "/keys",
    summary: "Issue a key to an agent, an admin or a reviewer",
    role: "admin",
    body: keyInputSchema,
    response: issuedKeySchema,
    async handle({ env, account, principal, body: { name, role, secret: given, ...rights }, note }) {
      if (given && principal.role !== "operator") {
        throw new Refusal("forbidden", "Only the operator may choose a secret. Leave it out to have one generated.");
      }
      if (given) await reserve(env, account.id, given);
      const secret = given ?? newSecret(account.id);
      const digest = digestOf(secret);
      const key = { id: newKeyId(), name, role, rights, digest, chosen: given && digest, createdAt: Date.now() };
      const changed = await changeAccount(env, account.id, { kind: "add-key", key });
      const { id } = keyWhere(changed, (stored) => stored.digest === digest);
      note({ id, role, ...rights });
      return { id, secret };
    },
  }),
  tenantRoute({
    id: "updateKey",
    method: "PUT",
    path: "/keys/{id}",
    summary: "Replace a key's name and rights",
    role: "admin",
    params: keyParamsSchema,
    body: keyUpdateSchema,
    response: keySchema,
    async handle({ env, account, params: { id }, body: { name, ...rights }, note }) {
      note({ id, ...rights });
      const changed = await changeAccount(env, account.id, { kind: "update-key", id, name, rights });
      return viewOf(keyWhere(changed, (key) => key.id === id));
    },
  }),
  tenantRoute({
    id: "rotateKey",
    method: "POST",
    path: "/keys/{id}/rotate",
    summary: "Give a key a new secret; its id, rights and sessions stay",
    role: "admin",
    params: keyParamsSchema,
    body: rotationSchema,
    response: issuedKeySchema,
    async handle({ env, account, params: { id }, body, note }) {
      note({ id, ...body });
      const secret = newSecret(account.id);
      await changeAccount(env, account.id, { kind: "rotate-key", id, digest: digestOf(secret), ...body });
      return { id, secret };
    },
  }),
  tenantRoute({
    id: "revokeKey",
    method: "DELETE",
    path: "/keys/{id}",
    summary: "Revoke a key",
    role: "admin",
    params: keyParamsSchema,
    async handle({ env, account, params, note }) {
      note(params);
      await changeAccount(env, account.id, { kind: "revoke-key", ...params });
    },
  }),
];
