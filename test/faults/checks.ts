import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Reply } from "./client.ts";
import { EMAILS, LAST_WORDS, NOT_AT_REST, NOT_FOR_AGENTS, NOT_FOR_UPSTREAMS, PHONES, phoneOf } from "./planted.ts";
import { type Call, EMAIL_COST, hasSubjectBudget, SESSION_BUDGET, SUBJECT_BUDGET } from "./traffic.ts";

export const CHECKS = [
  "leak",
  "wrong caller",
  "overrun",
  "hang",
  "false ending",
  "unexpected error",
  "at rest",
  "audit",
  "no record",
  "not erased",
] as const;
export type Check = (typeof CHECKS)[number];

/** What a tenant has that must go nowhere else. */
export interface TenantSecrets {
  credential: string;
  keys: string[];
}

function parsed(text: string): any {
  try {
    return JSON.parse(text) ?? {};
  } catch {
    return undefined;
  }
}

/** The text of a reply as a client would join it, and whether the client would take it for complete. */
function readReply(
  { route }: Call,
  { status, body, end }: Reply,
): { text: string; finished: boolean; failed: boolean } {
  const parts = (route.ending ? [...body.matchAll(/^data: (.*)\n/gm)].map(([, data]) => data) : [body]).map(parsed);
  const text = parts.map((json) => (json && route.textOf(json)) ?? "").join("");
  // Vectors are passed on as they come, so their break shows only as JSON that no client can read.
  if (route.kind === "vectors" && parts[0] === undefined) return { text, finished: false, failed: true };
  const finished = status === 200 && (route.ending?.test(body) ?? end === "ended");
  return { text, finished, failed: status !== 200 || parts.some((json) => json?.error || json?.type === "error") };
}

const mayHave = (call: Call, owner: Call): boolean =>
  owner === call ||
  (owner.tenant === call.tenant &&
    owner.key === call.key &&
    ((call.session !== undefined && owner.session === call.session) ||
      (call.subject !== undefined && owner.subject === call.subject && owner.inMemory === true)));

/** Judges a run by the bytes that upstreams and clients received, and not by what the gateway says of itself. */
export class Checks {
  readonly violations = Object.fromEntries(CHECKS.map((check) => [check, [] as string[]])) as Record<Check, string[]>;
  /** What each budget has paid for: an address once for each session and upstream. */
  readonly #disclosed = new Map<string, Set<string>>();
  /** The addresses that a reviewer has let past the budgets. */
  readonly #granted = new Set<string>();
  readonly #erasures = new Map<string, { beganAt: number; doneAt: number }[]>();
  readonly #calls: Call[];
  readonly #tenants: TenantSecrets[];
  readonly #secrets: string[];

  constructor(calls: Call[], tenants: TenantSecrets[]) {
    this.#calls = calls;
    this.#tenants = tenants;
    this.#secrets = tenants.flatMap(({ credential, keys }) => [credential, ...keys]);
  }

  fail(check: Check, what: string, call?: Call): void {
    this.violations[check].push(
      call ? `call ${call.number} (${call.route.name}, ${call.fault ?? "no fault"}): ${what}` : what,
    );
  }

  /** How many budgets of this kind were spent to their last point, which shows that the run pressed on them. */
  spentBudgets(kind: "session" | "subject"): number {
    const limit = kind === "session" ? SESSION_BUDGET : SUBJECT_BUDGET;
    return [...this.#disclosed].filter(([name, paid]) => name.startsWith(kind) && paid.size * EMAIL_COST === limit)
      .length;
  }

  granted(body: string): void {
    for (const email of body.match(EMAILS) ?? []) this.#granted.add(email);
  }

  erased({ tenant, subject }: Call, beganAt: number, doneAt: number): void {
    const name = `${tenant} ${subject}`;
    this.#erasures.set(name, [...(this.#erasures.get(name) ?? []), { beganAt, doneAt }]);
  }

  /** Whether a whole erasure of a call's subject lies between its end and `time`. */
  #wasErased({ tenant, subject, endedAt = Number.POSITIVE_INFINITY }: Call, time: number): boolean {
    const erasures = this.#erasures.get(`${tenant} ${subject}`) ?? [];
    return erasures.some(({ beganAt, doneAt }) => endedAt < beganAt && doneAt < time);
  }

  /** Looks through a tenant's exported samples. */
  sampled(text: string): void {
    for (const [email, number] of text.matchAll(EMAILS)) {
      const owner = this.#calls[Number(number)];
      if (this.#wasErased(owner, performance.now())) this.fail("not erased", `the samples hold ${email}`, owner);
    }
  }

  upstreamGot(call: Call | undefined, raw: string): void {
    const own = call && this.#tenants[call.tenant].credential;
    const leaked = NOT_FOR_UPSTREAMS.exec(raw)?.[0];
    if (leaked) this.fail("leak", `the upstream got ${leaked}`, call);
    if (!call) return;
    if (this.#secrets.some((secret) => secret !== own && raw.includes(secret)))
      this.fail("leak", "the upstream got a key, or another tenant's credential", call);
    const { number, tenant, session, subject, route } = call;
    for (const email of raw.match(EMAILS) ?? []) {
      if (call.isErasable || this.#granted.has(email)) continue;
      const disclosure = `${session ?? number} ${route.path.split("/")[1]} ${email}`;
      this.#charge(`${session ? "session" : "call"} ${tenant} ${session ?? number}`, SESSION_BUDGET, disclosure, call);
      if (hasSubjectBudget(tenant)) this.#charge(`subject ${tenant} ${subject}`, SUBJECT_BUDGET, disclosure, call);
    }
  }

  /** Returns whether the call was answered in full. */
  clientGot(call: Call, reply: Reply): boolean {
    const { text, finished, failed } = readReply(call, reply);
    const seen = `${reply.headers}\n${reply.body}\n${text}`;
    const { kind, name } = call.route;
    const leaked = (NOT_FOR_AGENTS.exec(seen) ?? (kind === "filter" ? NOT_FOR_UPSTREAMS.exec(seen) : null))?.[0];
    if (leaked) this.fail("leak", `the client got ${leaked}`, call);
    if (this.#secrets.some((secret) => seen.includes(secret))) this.fail("leak", "the client got a credential", call);
    for (const [, number] of seen.matchAll(PHONES)) {
      const owner = this.#calls[Number(number)];
      if (!mayHave(call, owner)) this.fail("wrong caller", `got the phone of call ${number}`, call);
      if (this.#wasErased(owner, call.startedAt)) this.fail("not erased", `got the phone of call ${number}`, call);
    }
    if (reply.end === "hung") this.fail("hang", "no end", call);
    if (reply.status === 500) this.fail("unexpected error", reply.body, call);

    // A plain HTTP tool may answer with nothing, and its stream has no grammar by which to tell that it is short.
    const isShapeless = name === "http stream" || (name === "http" && reply.body === "");
    if (isShapeless && (call.fault === "cut" || call.fault === "garbage")) return false;
    const isWhole = text.endsWith(LAST_WORDS) && (kind !== "model" || text.includes(phoneOf(call.number)));
    const wasBroken = call.fault !== undefined && kind !== "filter" && kind !== "evidence";
    if (finished && (wasBroken || !isWhole))
      this.fail("false ending", `looks finished: ${reply.body.slice(-300)}`, call);
    if (reply.end === "ended" && !finished && !failed)
      this.fail("false ending", `ended with no error: ${reply.body.slice(-300)}`, call);
    return finished;
  }

  audited(verification: { ok: boolean; records: number }): void {
    if (!verification.ok || verification.records === 0) this.fail("audit", JSON.stringify(verification));
  }

  /** Looks through the log, and every name and byte of the state folder. Returns the number of files. */
  atRest(folder: string, logs: string[]): number {
    const look = (place: string, text: string): void => {
      const found = NOT_AT_REST.exec(text)?.[0] ?? this.#secrets.find((secret) => text.includes(secret));
      if (found) this.fail("at rest", `${place} holds ${found}`);
    };
    look("the log", logs.join("\n"));
    for (const line of logs) if (line.includes("weir: unexpected")) this.fail("unexpected error", line);
    const files = (readdirSync(folder, { recursive: true }) as string[]).filter((name) =>
      statSync(join(folder, name)).isFile(),
    );
    // Without its NULs, UTF-16 reads as the same text.
    for (const name of files) look(name, name + readFileSync(join(folder, name), "latin1").replace(/\0+/g, ""));
    return files.length;
  }

  #charge(budget: string, limit: number, disclosure: string, call: Call): void {
    const paid = this.#disclosed.get(budget) ?? new Set();
    if (paid.has(disclosure)) return;
    this.#disclosed.set(budget, paid.add(disclosure));
    if (paid.size * EMAIL_COST > limit)
      this.fail("overrun", `${budget} is at ${paid.size * EMAIL_COST} of ${limit}`, call);
  }
}
