import { type ExportPage, exportPageSchema, exportQuerySchema } from "../../../shared/api/fleet.ts";
import { fleetObject } from "../../objects/fleet/client.ts";
import { flushListings, inventoriesOf } from "../../objects/fleet/inventory.ts";
import type { ObjectName } from "../../objects/fleet/stubs.ts";
import { reviewObject } from "../../objects/review/client.ts";
import { SessionClient } from "../../objects/session/client.ts";
import { subjectObject } from "../../objects/subject/client.ts";
import { type Account, homeIn } from "../../objects/tenant/account.ts";
import { loadTenant } from "../../objects/tenant/authenticate.ts";
import { tenantObject } from "../../objects/tenant/client.ts";
import type { Env } from "../../platform/env.ts";
import { letCallsIn } from "../../platform/turns.ts";
import { evidenceAbout } from "./evidence.ts";
import { keyViewOf } from "./keys.ts";
import { readVersion } from "./policies.ts";
import { tenantRoute } from "./route.ts";
import { viewSubject } from "./sessions.ts";
import { tenantViewOf } from "./tenants.ts";

/** A page ends after this many steps, or at this size. A step asks up to some 100 objects. */
const MAX_STEPS = 10;
const MAX_PAGE_CHARS = 2_000_000;
const APPROVALS_AT_ONCE = 50;

type Entry = ExportPage["entries"][number];

/** Gives the next entries of one section, and unless they were its last, where it goes on. It starts at "". */
type Section = (env: Env, account: Account, at: string) => Promise<{ entries: Entry[]; next?: string | number }>;

const entriesOf = (kind: Entry["kind"], all: unknown[]): Entry[] => all.flatMap((data) => (data ? { kind, data } : []));

const settings: Section = async (env, account) => ({
  entries: [
    ...entriesOf("tenant", [tenantViewOf(account)]),
    ...entriesOf("key", account.accessKeys.map(keyViewOf)),
    ...entriesOf(
      "credential",
      account.credentials.map(({ name, updatedAt }) => ({ name, updatedAt })),
    ),
    ...entriesOf("base", [account.base && (await fleetObject(env).readBase(account.base.name))]),
  ],
});

const policies: Section = async (env, account, at) => {
  const [last] = await tenantObject(env, account.id).versions(1, Number(at) || undefined);
  if (!last) return { entries: [] };
  return { entries: entriesOf("policy", [await readVersion(env, account, last.version)]), next: last.version };
};

const approvals: Section = async (env, { id, keys }, at) => {
  const query = { status: "all", limit: APPROVALS_AT_ONCE, before: Number(at) || undefined } as const;
  const page = await reviewObject(env, id).list(keys, query);
  return { entries: entriesOf("approval", page.approvals), next: page.next };
};

async function objectEntries(env: Env, account: Account, [binding, ref]: ObjectName): Promise<Entry[]> {
  if (binding === "SESSIONS") {
    return entriesOf("session", [await new SessionClient(env, await loadTenant(env, account.id), ref).view()]);
  }
  if (binding !== "SUBJECTS") return [];
  const [view, { consents }, evidence] = await Promise.all([
    viewSubject(env, account.id, ref),
    subjectObject(env, account.id, ref).consents(account.keys),
    evidenceAbout(env, account.id, ref),
  ]);
  return entriesOf("subject", [{ ...view, consents, evidence }]);
}

/** Its place is `shard:binding:ref` in the inventory. */
const objects: Section = async (env, account, at) => {
  const [shard, binding = "", ref = ""] = at.split(":");
  const inventory = inventoriesOf(env, { tenant: account.id, home: homeIn(account) })[Number(shard)];
  if (!inventory) return { entries: [] };
  await flushListings(env, account.id);
  const names = await inventory.after([binding, ref]);
  const entries = (await Promise.all(names.map((name) => objectEntries(env, account, name)))).flat();
  return {
    entries,
    next: names.length > 0 ? [Number(shard), ...names[names.length - 1]].join(":") : Number(shard) + 1,
  };
};

const SECTIONS = [settings, policies, approvals, objects];

async function exportPage(env: Env, account: Account, cursor = "0:"): Promise<ExportPage> {
  let [section, at] = [Number(cursor[0]), cursor.slice(2)];
  const entries: Entry[] = [];
  for (let [steps, chars] = [0, 0]; section < SECTIONS.length; steps++) {
    if (steps === MAX_STEPS || chars > MAX_PAGE_CHARS) return { entries, cursor: `${section}:${at}` };
    await letCallsIn();
    const step = await SECTIONS[section](env, account, at);
    for (const entry of step.entries) entries.push(entry);
    chars += JSON.stringify(step.entries).length;
    [section, at] = step.next === undefined ? [section + 1, ""] : [section, `${step.next}`];
  }
  return { entries };
}

export const exportRoutes = [
  tenantRoute({
    id: "exportTenant",
    method: "GET",
    path: "/export",
    summary: "Read all that is kept for a tenant but its audit log and its secrets, a page at a time",
    role: "admin",
    query: exportQuerySchema,
    response: exportPageSchema,
    handle: ({ env, account, query }) => exportPage(env, account, query.cursor),
  }),
];
