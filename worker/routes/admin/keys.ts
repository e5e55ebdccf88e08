import type { Problem } from "../../../shared/api/common.ts";
import {
  issuedKeySchema,
  type KeyRights,
  type KeyView,
  keyInputSchema,
  keyListSchema,
  keyParamsSchema,
  keySchema,
  keyUpdateSchema,
  rotationSchema,
} from "../../../shared/api/keys.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import { suggest } from "../../../shared/policy/problem.ts";
import { holderOf, newKeyId, newSecret, pointTo, tenantNamedBy } from "../../objects/tenant/access-keys.ts";
import type { Account, StoredKey } from "../../objects/tenant/account.ts";
import { changeAccount } from "../../objects/tenant/accounts.ts";
import { tenantOf } from "../../objects/tenant/live-policy.ts";
import type { Env } from "../../platform/env.ts";
import { digestOf, isAdminToken } from "../../platform/secrets.ts";
import { InvalidInput } from "../errors.ts";
import { tenantRoute } from "./route.ts";

export const keyViewOf = ({ id, name, role, createdAt, rotatedAt, retiring, rights }: StoredKey): KeyView => ({
  id,
  name,
  role,
  createdAt,
  rotatedAt,
  oldSecretUntil: retiring && retiring.until > Date.now() ? retiring.until : undefined,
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

/** Such a key could make no call. Before the first deploy there is nothing to check it against. */
async function requireKnown(env: Env, account: Account, { profile, upstreams = [] }: KeyRights): Promise<void> {
  if (account.policyVersion === 0 || (profile === undefined && upstreams.length === 0)) return;
  const { settings } = (await tenantOf(env, account)).policy;
  const check = (field: string, what: string, name: string | undefined, table: object): Problem[] => {
    if (name === undefined || Object.hasOwn(table, name)) return [];
    return [
      { path: `$.${field}`, message: `the live policy has no ${what} ${name}: ${suggest(name, Object.keys(table))}` },
    ];
  };
  const problems = [
    ...check("profile", "profile", profile, settings.profiles),
    ...upstreams.flatMap((name) => check("upstreams", "upstream", name, settings.upstreams)),
  ];
  if (problems.length > 0) throw new InvalidInput("The key", problems);
}

export const keyRoutes = [
  tenantRoute({
    id: "listKeys",
    method: "GET",
    path: "/keys",
    summary: "List keys and their rights",
    role: "admin",
    response: keyListSchema,
    handle: ({ account }) => ({ keys: account.accessKeys.map(keyViewOf) }),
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
      await requireKnown(env, account, rights);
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
      await requireKnown(env, account, rights);
      note({ id, ...rights });
      const changed = await changeAccount(env, account.id, { kind: "update-key", id, name, rights });
      return keyViewOf(keyWhere(changed, (key) => key.id === id));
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
      const before = account.accessKeys.find((key) => key.id === id);
      const endedGrace = before && keyViewOf(before).oldSecretUntil !== undefined ? true : undefined;
      note({ id, ...body, endedGrace });
      const secret = newSecret(account.id);
      await changeAccount(env, account.id, { kind: "rotate-key", id, digest: digestOf(secret), ...body });
      return { id, secret, endedGrace };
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
