import type * as z from "zod";
import {
  type SessionList,
  type SessionTotal,
  sessionListQuerySchema,
  sessionListSchema,
  usageQuerySchema,
} from "../../../shared/api/usage.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import {
  fromMicros,
  INTERVAL_MS,
  type Interval,
  type PeriodRollup,
  toMicros,
  usageOf,
} from "../../../shared/features/audit/rollup.ts";
import { type Usage, usageSchema } from "../../../shared/features/audit/usage-schema.ts";
import { askShards } from "../../objects/audit/reader.ts";
import { inOrder, type SessionSearch } from "../../objects/audit/totals.ts";
import { SessionClient } from "../../objects/session/client.ts";
import { loadTenant } from "../../objects/tenant/authenticate.ts";
import type { Env } from "../../platform/env.ts";
import { tenantRoute } from "./route.ts";

const USUAL_PERIOD_MS = 7 * INTERVAL_MS.day;
const MAX_INTERVALS = 1000;

function periodOf(asked: { from?: number; to?: number }, interval: Interval): { from: number; to: number } {
  const { to = Date.now() + 1, from = Math.max(0, to - USUAL_PERIOD_MS) } = asked;
  if (from >= to) throw new Refusal("invalid_request", "The period is empty: from must come before to.");
  if (to - from > MAX_INTERVALS * INTERVAL_MS[interval]) {
    throw new Refusal("invalid_request", `The period is longer than ${MAX_INTERVALS} ${interval}s. Shorten it.`);
  }
  return { from, to };
}

export async function readUsage(
  env: Env,
  tenant: string,
  asked: { from?: number; to?: number },
  interval: Interval,
): Promise<Usage> {
  const period = periodOf(asked, interval);
  const step = INTERVAL_MS[interval];
  const [from, to] = [Math.floor(period.from / step) * step, Math.ceil(period.to / step) * step];
  const shards = await askShards(env, tenant, (object, name) => object.usage(name, interval, from, to));
  return usageOf(shards as unknown as PeriodRollup[], from, to, interval);
}

/** A session whose shard became full has a total there, and another in the next. */
const joined = (a: SessionTotal, b: SessionTotal): SessionTotal => ({
  ...(a.lastAt > b.lastAt ? a : b),
  firstAt: Math.min(a.firstAt, b.firstAt),
  calls: a.calls + b.calls,
  refused: a.refused + b.refused,
  cost: fromMicros(toMicros(a.cost) + toMicros(b.cost)),
});

async function listSessions(
  env: Env,
  id: string,
  { order, limit, cursor, ...asked }: z.output<typeof sessionListQuerySchema>,
): Promise<SessionList> {
  const [last, ref] = cursor?.split("~") ?? [];
  const search: SessionSearch = {
    ...periodOf(asked, "day"),
    order,
    limit: limit + 1,
    after: cursor ? [Number(last), ref] : undefined,
  };
  const shards = await askShards<SessionTotal[]>(env, id, (object, name) => object.sessions(name, search));
  const field = order === "cost" ? "cost" : "lastAt";
  const found = shards.flat().sort(inOrder(field));
  const page = found.slice(0, limit);
  const tenant = await loadTenant(env, id);
  const sessions = [...Map.groupBy(page, ({ session }) => session)].map(async ([session, parts]) => {
    const total = parts.reduce(joined);
    // Only a call that a session has decided says what its budget has left.
    const status =
      total.budgetRemaining === null ? null : await new SessionClient(env, tenant, session).status(total.lastAt);
    return { ...total, status };
  });
  const end = found.length > limit ? page[limit - 1] : undefined;
  return { sessions: await Promise.all(sessions), cursor: end && `${end[field]}~${end.session}` };
}

export const usageRoutes = [
  tenantRoute({
    id: "getUsage",
    method: "GET",
    path: "/usage",
    summary: "Sum calls, verdicts and cost over a period",
    role: "reviewer",
    query: usageQuerySchema,
    response: usageSchema,
    handle: ({ env, account, query: { interval, ...asked } }) => readUsage(env, account.id, asked, interval),
  }),
  tenantRoute({
    id: "listSessionTotals",
    method: "GET",
    path: "/usage/sessions",
    summary: "List the latest or costliest sessions whose last call fell in a period",
    role: "reviewer",
    query: sessionListQuerySchema,
    response: sessionListSchema,
    handle: ({ env, account, query }) => listSessions(env, account.id, query),
  }),
];
