import type { SessionTotal } from "../../../shared/api/usage.ts";
import { type Counter, countersOf, spreadCounter } from "../../../shared/features/audit/counters.ts";
import type { CallRecord } from "../../../shared/features/audit/record.ts";
import { resultOf } from "../../../shared/features/audit/result.ts";
import {
  addCounters,
  fromMicros,
  INTERVAL_MS,
  type Interval,
  merge,
  type PeriodRollup,
  type Rollup,
  toMicros,
  withResults,
} from "../../../shared/features/audit/rollup.ts";

export interface Counted {
  record: CallRecord;
  /** -1 takes back a copy that the call's own record has replaced. */
  sign: 1 | -1;
}

export interface SessionSearch {
  from: number;
  to: number;
  order: "recent" | "cost";
  limit: number;
  /** The last of the page before: its cost or time, and its ref. */
  after?: [number, string];
}

const COLUMNS = "session, subject, firstAt, lastAt, calls, refused, cost, budgetRemaining";
const startOf = (at: number, interval: Interval): number => at - (at % INTERVAL_MS[interval]);

/** Highest first. The ref settles a tie, so that a page can say where it ended. */
export const inOrder =
  (field: "cost" | "lastAt") =>
  (a: SessionTotal, b: SessionTotal): number =>
    b[field] - a[field] || (a.session < b.session ? 1 : -1);

/** A shard's usage by hour and by day, and the totals of its sessions. */
export class Totals {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
    sql.exec(`
      CREATE TABLE IF NOT EXISTS rollups_v1 (span, start, json, PRIMARY KEY (span, start));
      CREATE TABLE IF NOT EXISTS sessions_v1 (${COLUMNS}, lastDay, PRIMARY KEY (session)) WITHOUT ROWID;
      CREATE INDEX IF NOT EXISTS sessions_v1_by_time ON sessions_v1 (lastAt);
      CREATE INDEX IF NOT EXISTS sessions_v1_by_cost ON sessions_v1 (lastDay, cost);
      CREATE INDEX IF NOT EXISTS sessions_v1_by_subject ON sessions_v1 (subject) WHERE subject IS NOT NULL`);
  }

  /** Writes each hour, day and session once, however many of the calls fall in it. */
  add(calls: readonly Counted[]): void {
    const hours = new Map<number, Rollup>();
    const sessions = new Map<string, SessionTotal>();
    const count = (at: number, counters: Counter[], sign: 1 | -1): void => {
      const rollup = hours.get(startOf(at, "hour")) ?? {};
      hours.set(startOf(at, "hour"), rollup);
      addCounters(rollup, counters, sign);
    };

    for (const { record, sign } of calls) {
      count(record.at, countersOf(record), sign);
      if (!record.session || record.part || resultOf(record) === "dry_run") continue;
      const stored = sessions.has(record.session) ? undefined : this.#session(record.session);
      if (stored) count(stored.firstAt, [spreadCounter("sessions", stored.cost)], -1);
      sessions.set(record.session, withCall(stored ?? sessions.get(record.session), record.session, { record, sign }));
    }
    for (const total of sessions.values()) {
      count(total.firstAt, [spreadCounter("sessions", total.cost)], 1);
      const values = COLUMNS.split(", ").map((name) => total[name as keyof SessionTotal]);
      const insert = "INSERT OR REPLACE INTO sessions_v1 VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)";
      this.#sql.exec(insert, ...values, startOf(total.lastAt, "day"));
    }
    for (const [hour, rollup] of hours) {
      this.#addTo("hour", hour, rollup);
      this.#addTo("day", startOf(hour, "day"), rollup);
    }
  }

  #session(ref: string): SessionTotal | undefined {
    return this.#sessions("session = ?", ref)[0];
  }

  #sessions(where: string, ...bound: (string | number)[]): SessionTotal[] {
    return this.#sql.exec<SessionTotal>(`SELECT ${COLUMNS} FROM sessions_v1 WHERE ${where}`, ...bound).toArray();
  }

  #rollups(interval: Interval, from: number, to: number): Iterable<{ start: number; json: string }> {
    const query = "SELECT start, json FROM rollups_v1 WHERE span = ? AND start >= ? AND start < ?";
    return this.#sql.exec<{ start: number; json: string }>(query, interval, from, to);
  }

  #addTo(interval: Interval, start: number, added: Rollup): void {
    const [stored] = [...this.#rollups(interval, start, start + 1)];
    const json = JSON.stringify(merge(withResults(JSON.parse(stored?.json ?? "{}")), added));
    const upsert = "INSERT INTO rollups_v1 VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET json = excluded.json";
    this.#sql.exec(upsert, interval, start, json);
  }

  period(interval: Interval, from: number, to: number): PeriodRollup {
    const period: PeriodRollup = { total: {}, series: {} };
    for (const { start, json } of this.#rollups(interval, from, to)) {
      const rollup = withResults(JSON.parse(json));
      merge(period.total, rollup);
      period.series[start] = { verdict: rollup.verdict ?? {}, result: rollup.result ?? {} };
    }
    return period;
  }

  /** Sessions whose last call fell in the period. By cost, each day is asked only for those that would make the list. */
  sessions({ from, to, order, limit, after = [Number.MAX_SAFE_INTEGER, ""] }: SessionSearch): SessionTotal[] {
    if (order === "recent") {
      const where =
        "lastAt >= ? AND lastAt < ? AND (lastAt, session) < (?, ?) ORDER BY lastAt DESC, session DESC LIMIT ?";
      return this.#sessions(where, from, to, ...after, limit);
    }
    let best: SessionTotal[] = [];
    for (let day = startOf(to - 1, "day"); day >= startOf(from, "day"); day -= INTERVAL_MS.day) {
      const where = `lastDay = ? AND cost >= ? AND (cost, session) < (?, ?) AND +lastAt >= ? AND +lastAt < ?
        ORDER BY cost DESC, session DESC LIMIT ?`;
      const found = this.#sessions(where, day, best[limit - 1]?.cost ?? 0, ...after, from, to, limit);
      best = [...best, ...found].sort(inOrder("cost")).slice(0, limit);
    }
    return best;
  }

  sessionsOf(subject: string): string[] {
    return this.#sessions("subject = ?", subject).map(({ session }) => session);
  }

  trim(cutoff: number): void {
    this.#sql.exec("DELETE FROM sessions_v1 WHERE lastAt < ?", cutoff);
    for (const [interval, length] of Object.entries(INTERVAL_MS)) {
      this.#sql.exec("DELETE FROM rollups_v1 WHERE span = ? AND start <= ?", interval, cutoff - length);
    }
  }
}

function withCall(before: SessionTotal | undefined, session: string, { record, sign }: Counted): SessionTotal {
  const { at } = record;
  const isLast = at >= (before?.lastAt ?? at);
  const isRefused = resultOf(record) === "refused";
  return {
    session,
    subject: before?.subject ?? record.subject ?? null,
    firstAt: Math.min(at, before?.firstAt ?? at),
    lastAt: Math.max(at, before?.lastAt ?? at),
    calls: (before?.calls ?? 0) + sign,
    refused: (before?.refused ?? 0) + (isRefused ? sign : 0),
    cost: fromMicros(toMicros(before?.cost ?? 0) + sign * toMicros(record.cost)),
    budgetRemaining: (isLast ? record.budgetRemaining : undefined) ?? before?.budgetRemaining ?? null,
  };
}
