import type { Reply } from "./client.ts";
import { EMAILS } from "./planted.ts";
import type { Call } from "./traffic.ts";

/** One sending of a call. Its trace id leads to its record even if no answer came. */
export interface Attempt {
  call: Call;
  trace: string;
  startedAt: number;
  /** When Weir was done with it at the latest. */
  overAt: number;
  reply?: Pick<Reply, "status" | "end">;
  /** Weir answered before it knew the key. */
  isUnidentified?: boolean;
  /** The calls whose addresses it brought to an upstream. */
  disclosed: Set<number>;
}

export interface Account {
  call: Call;
  account: string;
  isFault?: boolean;
}

/** A call that its client has left may go on until its upstream times out. */
const LINGER_MS = 5000;

/** Finds each call's record, or the reason why it has none. */
export class Accounts {
  readonly #attempts: Attempt[] = [];
  readonly #latest = new Map<Call, Attempt>();
  readonly #kills: { from: number; to: number }[] = [];

  begin(call: Call): Attempt {
    const trace = `${this.#attempts.length + 1}`.padStart(32, "a");
    const attempt: Attempt = { call, trace, startedAt: performance.now(), overAt: 0, disclosed: new Set() };
    this.#attempts.push(attempt);
    this.#latest.set(call, attempt);
    return attempt;
  }

  end(attempt: Attempt, { status, headers, end }: Reply): void {
    attempt.overAt = performance.now() + (end === "ended" ? 0 : LINGER_MS);
    attempt.reply = { status, end };
    attempt.isUnidentified = status === 503 && !/^x-weir-cost$/im.test(headers);
  }

  upstreamGot(call: Call, raw: string): void {
    for (const [, owner] of raw.matchAll(EMAILS)) this.#latest.get(call)?.disclosed.add(Number(owner));
  }

  /** Every record that was made before `from` had been delivered. */
  killed(from: number, to: number): void {
    this.#kills.push({ from, to });
  }

  /** `traces` has one entry for each record that queries show. */
  judge(traces: string[], logs: string[]): Account[] {
    const records = new Map<string, number>();
    for (const trace of traces) records.set(trace, (records.get(trace) ?? 0) + 1);
    const said = new Set(logs.flatMap((line) => line.match(/(?:arrived|unidentified) \w{32}/g) ?? []));
    // A session records a value when it first lets it pass. A history may then repeat it.
    const recorded = this.#attempts.filter(({ trace }) => records.has(trace));
    const ownersOnRecord = new Set(recorded.map(({ call }) => call.number));

    return this.#attempts.map(({ call, trace, startedAt, overAt, reply, isUnidentified, disclosed }) => {
      const because = (account: string, isFault?: boolean): Account => ({ call, account, isFault });
      const times = records.get(trace) ?? 0;
      if (times > 0) return times === 1 ? because("on record") : because(`on record ${times} times`, true);
      if ([...disclosed].some((owner) => owner === call.number || !ownersOnRecord.has(owner)))
        return because("its value reached an upstream", true);
      if (isUnidentified || said.has(`unidentified ${trace}`)) return because("failed before its key was known");
      if (this.#kills.some(({ from, to }) => startedAt < to && overAt > from))
        return because("killed, having disclosed nothing");
      if (reply?.status === 0 && !said.has(`arrived ${trace}`)) return because("never reached the Worker");
      return because(`no reason is known (${reply?.status}, ${reply?.end})`, true);
    });
  }
}
