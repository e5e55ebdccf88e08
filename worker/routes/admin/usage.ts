import {
  type SessionTotal,
  sessionListQuerySchema,
  sessionListSchema,
  usageQuerySchema,
} from "../../../shared/api/usage.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import { INTERVAL_MS, type Interval, type PeriodRollup, usageOf } from "../../../shared/features/audit/rollup.ts";
import { type Usage, usageSchema } from "../../../shared/features/audit/usage-schema.ts";
import { askShards } from "../../objects/audit/reader.ts";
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
    async handle({ env, account, query: { order, limit, ...asked } }) {
      const search = { ...periodOf(asked, "day"), order, limit };
      const shards = await askShards<SessionTotal[]>(env, account.id, (object, name) => object.sessions(name, search));
      const field = order === "cost" ? "cost" : "lastAt";
      const sessions = shards.flat().sort((a, b) => b[field] - a[field]);
      return { sessions: sessions.slice(0, limit) };
    },
  }),
];
