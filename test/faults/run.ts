import { mkdtempSync, rmSync } from "node:fs";
import { Agent } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { placeholdersIn } from "../support/fakes.ts";
import { TestGateway, type TestTenant } from "../support/gateway.ts";
import { Accounts } from "./accounts.ts";
import { Checks } from "./checks.ts";
import { type Reply, send } from "./client.ts";
import type { Injection } from "./faulty-worker.ts";
import { FAULTY_WORKER, inject } from "./inject.ts";
import { Operator } from "./operator.ts";
import {
  type Call,
  hasSubjectBudget,
  KEYS_PER_TENANT,
  SESSION_BUDGET,
  SUBJECT_BUDGET,
  TENANTS,
  Traffic,
} from "./traffic.ts";
import { answer, errandIn } from "./unruly-upstream.ts";

export interface RunOptions {
  calls: number;
  seed: number;
  kills: number;
  /** No call is started after this long. */
  limitMs?: number;
  /** A call that has not ended by then has hung. */
  hangMs?: number;
  /** Changes each policy before it is deployed, to show that the checks can fail. */
  sabotage?: (policy: any) => object;
  /** Breaks the Worker itself, to the same end. */
  defects?: Pick<Injection, "bugs" | "idle">;
  progress?: (calls: number) => void;
}

export interface Report {
  /** What happened how often, by heading. */
  counts: Record<string, Record<string, number>>;
  violations: Checks["violations"];
}

const CONNECTIONS = 48;
const DEPLOYS = 40;
const SILENCE_SECONDS = 2;
const POLL_MS = 50;
/** KV and the tenant's object are seldom called, so they fail more often. */
const FAULT_SHARES = {
  POLICIES: 0.1,
  TENANTS: 0.05,
  AUDIT: 0.01,
  SESSIONS: 0.005,
  SUBJECTS: 0.01,
  LOCKERS: 0.02,
  REVIEWS: 0.02,
};

/** Versions differ in their rules and in what an overrun does, and never in their limits. */
function policyOf(tenant: number, version: number): object {
  const patience = { timeoutSeconds: SILENCE_SECONDS };
  const tool = { ...patience, credential: { name: "PROVIDER_KEY" }, actions: { email: "allow" } };
  return {
    actions: { email: "allow" },
    rules: [{ id: "order", type: "order_id", pattern: `O${version}_\\d{8}`, weight: 1 }],
    budget: {
      session: SESSION_BUDGET,
      conservativeBelow: 0,
      // One tenant always asks, so that a short run has grants too.
      onExceed: tenant === 2 ? "approve" : ["block", "degrade", "approve", "degrade"][(tenant + version) % 4],
      subject: hasSubjectBudget(tenant) ? { limit: SUBJECT_BUDGET } : undefined,
    },
    upstreams: {
      openai: patience,
      anthropic: patience,
      gemini: patience,
      crm: { protocol: "http", ...tool },
      desk: { protocol: "mcp", ...tool },
    },
  };
}

class Run {
  readonly #options: Required<RunOptions>;
  readonly #gateway: TestGateway;
  readonly #agent = new Agent({ keepAlive: true });
  readonly #traffic: Traffic;
  readonly #tenants: (TestTenant & { keys: string[] })[] = [];
  readonly #counts: Report["counts"] = {};
  readonly #openAtUpstream = new Set<Call>();
  readonly #accounts = new Accounts();
  readonly #operators: Operator[] = [];
  readonly #startedAt = performance.now();
  #checks!: Checks;
  #killing: Promise<void> | undefined;
  #restarting: Promise<void> | undefined;

  constructor(gateway: TestGateway, options: RunOptions) {
    this.#options = {
      limitMs: 60_000,
      hangMs: 30_000,
      sabotage: (policy) => policy,
      defects: {},
      progress: () => {},
      ...options,
    };
    this.#gateway = gateway;
    this.#traffic = new Traffic(options.seed, options.calls);
  }

  async perform(): Promise<void> {
    await this.#setUp();
    await this.#injectStorageFaults();
    await Promise.all(Array.from({ length: CONNECTIONS }, () => this.#keepCalling()));
    await this.#inspect();
    this.#agent.destroy();
  }

  /** Ask once the runtime has stopped, and its files lie still. */
  report(): Report {
    const { stateDir, logs } = this.#gateway.runtime;
    this.#count("examined", "state files", this.#checks.atRest(stateDir, logs));
    this.#count("examined", "log lines", logs.length);
    return { counts: this.#counts, violations: this.#checks.violations };
  }

  #count(heading: string, what: string, times = 1): void {
    this.#counts[heading] ??= {};
    this.#counts[heading][what] = (this.#counts[heading][what] ?? 0) + times;
  }

  async #setUp(): Promise<void> {
    const { upstream } = this.#gateway;
    for (let index = 0; index < TENANTS; index++) {
      const tenant = await this.#gateway.tenant(this.#options.sabotage(policyOf(index, 0)));
      const keys = await Promise.all(Array.from({ length: KEYS_PER_TENANT }, () => tenant.newKey()));
      this.#tenants.push({ ...tenant, keys });
      this.#operators.push(new Operator(tenant));
    }
    this.#checks = new Checks(this.#traffic.calls, this.#tenants);
    upstream.handler = ({ raw, body, closed }, response) => {
      // Each request is judged as it arrives, so the record need not grow.
      upstream.received.length = 0;
      const errand = errandIn(body);
      const call = errand && this.#traffic.calls[errand.number];
      this.#checks.upstreamGot(call, raw);
      if (!call) return void response.destroy();
      this.#accounts.upstreamGot(call, raw);
      this.#traffic.overhear(call, placeholdersIn(errand.text, "PHONE")[0]);
      if (call.fault) this.#count("injected", `upstream ${call.fault}`);
      if (!response.destroyed) this.#openAtUpstream.add(call);
      closed.then(() => this.#openAtUpstream.delete(call));
      answer(call, errand.text, response);
    };
  }

  async #injectStorageFaults(
    shares: Record<string, number> = FAULT_SHARES,
    defects = this.#options.defects,
  ): Promise<void> {
    const seed = this.#options.seed + this.#traffic.calls.length;
    const injection = { seed, before: shares, after: shares, ...defects };
    this.#count("injected", "storage call threw", await inject(this.#gateway, injection));
  }

  async #keepCalling(): Promise<void> {
    const { calls, kills, limitMs, progress } = this.#options;
    const isDue = (number: number, times: number): boolean =>
      number > 0 && number % Math.ceil(calls / (times + 1)) === 0;
    while (this.#traffic.calls.length < calls && performance.now() - this.#startedAt < limitMs) {
      const { call, body } = this.#traffic.next();
      if (isDue(call.number, kills)) {
        progress(call.number);
        this.#killing = Promise.resolve(this.#killing).then(() => this.#kill());
        await this.#killing;
      }
      await this.#restarting;
      if (isDue(call.number, DEPLOYS)) await this.#deploy(call);
      const reply = await this.#call(call, body);
      const approval = /^x-weir-approval\n(.*)/im.exec(reply.headers)?.[1];
      if (approval) await this.#review(call, body, approval);
      if (call.thenErase) await this.#erase(call);
    }
  }

  /** Miniflare ends workerd with SIGKILL. The other connections have calls under way. */
  async #kill(): Promise<void> {
    await this.#injectStorageFaults();
    const safeUntil = performance.now();
    // A query has the isolate deliver what it holds, so the kill can excuse no call that had ended by now.
    await Promise.all(this.#operators.map((operator) => operator.flushRecords()));
    this.#restarting = this.#gateway.runtime.restart();
    await this.#restarting;
    this.#accounts.killed(safeUntil, performance.now());
    this.#count("injected", "runtime killed");
    await this.#injectStorageFaults();
  }

  async #deploy({ tenant, number }: Call): Promise<void> {
    const deployed = this.#tenants[tenant].deploy(this.#options.sabotage(policyOf(tenant, number)));
    this.#count(
      "injected",
      await deployed.then(
        () => "policy deployed",
        () => "deploy met a fault",
      ),
    );
  }

  async #review(call: Call, body: string, approval: string): Promise<void> {
    if (!call.ruling) return;
    if (call.ruling === "grant") this.#checks.granted(body);
    await this.#operators[call.tenant].review(approval, call.ruling);
    const { status } = await this.#call(call, body);
    this.#count("reviewed", `${call.ruling}, then ${status === 200 ? "passed" : "did not pass"}`);
  }

  async #erase(call: Call): Promise<void> {
    const beganAt = performance.now();
    await this.#operators[call.tenant].erase("subject", call.subject as string);
    this.#checks.erased(call, beganAt, performance.now());
    this.#count("injected", "subject erased");
  }

  async #call(call: Call, body: string): Promise<Reply> {
    await this.#restarting;
    call.endedAt = undefined;
    const attempt = this.#accounts.begin(call);
    const { route, tenant, key, session, subject, leaves } = call;
    const headers = {
      authorization: `Bearer ${this.#tenants[tenant].keys[key]}`,
      "content-type": "application/json",
      "x-weir-purpose": "marketing",
      traceparent: `00-${attempt.trace}-00f067aa0ba902b7-00`,
      ...(session && { "x-weir-session": session }),
      ...(subject && { "x-weir-subject": subject }),
    };
    const url = this.#gateway.url + route.path.replace("{session}", session ?? "");
    const reply = await send({
      agent: this.#agent,
      url,
      headers,
      body,
      leaves,
      resets: call.number % 2 === 0,
      hangMs: this.#options.hangMs,
    });
    this.#accounts.end(attempt, reply);
    if (reply.end === "ended") call.endedAt = performance.now();
    this.#count("endings", reply.end === "ended" ? `${reply.status}` : reply.end);
    if (this.#checks.clientGot(call, reply)) this.#count("answered in full", route.name);
    if (route.kind === "filter") this.#traffic.overhear(call, placeholdersIn(reply.body, "PHONE")[0]);
    if (route.kind === "evidence" && reply.status === 200) this.#traffic.registered(call);
    return reply;
  }

  async #inspectErasure(): Promise<void> {
    const erasable = this.#traffic.calls.filter(({ isErasable }) => isErasable);
    for (const call of new Map(erasable.map((call) => [`${call.tenant} ${call.subject}`, call])).values()) {
      await this.#erase(call);
      const left = await this.#operators[call.tenant].leftOf(call.subject as string);
      if (left) this.#checks.fail("not erased", left, call);
    }
    for (const { call, body } of this.#traffic.probes()) await this.#call(call, body);
    for (const operator of this.#operators) this.#checks.sampled(await operator.samples());
  }

  async #inspectRecords(): Promise<void> {
    const read = async () => (await Promise.all(this.#operators.map((operator) => operator.traces()))).flat();
    const judge = async () => this.#accounts.judge(await read(), this.#gateway.runtime.logs);
    let findings = await judge();
    const missing = findings.filter(({ isFault }) => isFault);
    // A session passes its own copy on after a quarter of an hour, or when it is erased.
    for (const { call } of missing) {
      if (call.session) await this.#operators[call.tenant].erase("session", call.session);
      if (call.subject) await this.#operators[call.tenant].erase("subject", call.subject);
    }
    if (missing.length > 0) findings = await judge();
    for (const { call, account, isFault } of findings) {
      if (isFault) this.#checks.fail("no record", account, call);
      else this.#count("accounted for", account);
    }
    const late = missing.length - findings.filter(({ isFault }) => isFault).length;
    this.#count("examined", "records that only a session had", late);
  }

  async #inspect(): Promise<void> {
    const checks = this.#checks;
    this.#count("examined", "calls", this.#traffic.calls.length);
    await this.#injectStorageFaults({}, { idle: this.#options.defects.idle });
    for (let waited = 0; this.#openAtUpstream.size > 0 && waited < this.#options.hangMs; waited += POLL_MS)
      await sleep(POLL_MS);
    for (const call of this.#openAtUpstream) checks.fail("hang", "its upstream request was never closed", call);
    await this.#inspectErasure();
    await this.#inspectRecords();
    for (const tenant of this.#tenants) {
      const { body } = await tenant.admin("POST", "/audit/verify", {});
      checks.audited(body);
      this.#count("examined", "audit records", body.records);
    }
    for (const kind of ["session", "subject"] as const)
      this.#count("examined", `${kind} budgets spent in full`, checks.spentBudgets(kind));
  }
}

/** Makes the calls against a runtime and an upstream of its own, on loopback, and stops both. */
export async function runFaults(options: RunOptions): Promise<Report> {
  const gateway = new TestGateway();
  const stateDir = mkdtempSync(join(tmpdir(), "weir-faults-"));
  const removeState = (): void => rmSync(stateDir, { recursive: true, force: true, maxRetries: 3 });
  // On Ctrl-C Miniflare exits the process, and no `finally` runs.
  process.once("exit", removeState);
  try {
    const run = new Run(await gateway.start({ ...FAULTY_WORKER, stateDir }), options);
    await run.perform().finally(() => gateway.stop());
    return run.report();
  } finally {
    process.off("exit", removeState);
    removeState();
  }
}
