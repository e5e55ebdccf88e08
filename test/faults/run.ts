import { mkdtempSync, rmSync } from "node:fs";
import { Agent } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { placeholdersIn } from "../support/fakes.ts";
import { TestGateway, type TestTenant } from "../support/gateway.ts";
import { Checks } from "./checks.ts";
import { send } from "./client.ts";
import { FAULTY_WORKER, inject } from "./inject.ts";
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
      onExceed: (tenant + version) % 4 === 0 ? "block" : "degrade",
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
  readonly #startedAt = performance.now();
  #checks!: Checks;
  #restarting: Promise<void> | undefined;

  constructor(gateway: TestGateway, options: RunOptions) {
    this.#options = { limitMs: 60_000, hangMs: 30_000, sabotage: (policy) => policy, progress: () => {}, ...options };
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
    }
    this.#checks = new Checks(this.#traffic.calls, this.#tenants);
    upstream.handler = ({ raw, body, closed }, response) => {
      // Each request is judged as it arrives, so the record need not grow.
      upstream.received.length = 0;
      const errand = errandIn(body);
      const call = errand && this.#traffic.calls[errand.number];
      this.#checks.upstreamGot(call, raw);
      if (!call) return void response.destroy();
      this.#traffic.overhear(call, placeholdersIn(errand.text, "PHONE")[0]);
      if (call.fault) this.#count("injected", `upstream ${call.fault}`);
      if (!response.destroyed) this.#openAtUpstream.add(call);
      closed.then(() => this.#openAtUpstream.delete(call));
      answer(call, errand.text, response);
    };
  }

  async #injectStorageFaults(shares: Record<string, number> = FAULT_SHARES): Promise<void> {
    const seed = this.#options.seed + this.#traffic.calls.length;
    this.#count("injected", "storage call threw", await inject(this.#gateway, { seed, before: shares, after: shares }));
  }

  async #keepCalling(): Promise<void> {
    const { calls, kills, limitMs, progress } = this.#options;
    const isDue = (number: number, times: number): boolean =>
      number > 0 && number % Math.ceil(calls / (times + 1)) === 0;
    while (this.#traffic.calls.length < calls && performance.now() - this.#startedAt < limitMs) {
      const { call, body } = this.#traffic.next();
      if (isDue(call.number, kills)) {
        progress(call.number);
        this.#restarting = Promise.resolve(this.#restarting).then(() => this.#kill());
      }
      await this.#restarting;
      if (isDue(call.number, DEPLOYS)) await this.#deploy(call);
      await this.#call(call, body);
    }
  }

  /** Miniflare ends workerd with SIGKILL. The other connections have calls under way. */
  async #kill(): Promise<void> {
    const thrown = await inject(this.#gateway, { before: FAULT_SHARES, after: FAULT_SHARES });
    await this.#gateway.runtime.restart();
    this.#count("injected", "storage call threw", thrown);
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

  async #call(call: Call, body: string): Promise<void> {
    const { route, tenant, key, session, subject, leaves } = call;
    const headers = {
      authorization: `Bearer ${this.#tenants[tenant].keys[key]}`,
      "content-type": "application/json",
      ...(session && { "x-weir-session": session }),
      ...(subject && { "x-weir-subject": subject }),
    };
    const url = this.#gateway.url + route.path;
    const reply = await send({ agent: this.#agent, url, headers, body, leaves, hangMs: this.#options.hangMs });
    this.#count("endings", reply.end === "ended" ? `${reply.status}` : reply.end);
    if (this.#checks.clientGot(call, reply)) this.#count("answered in full", route.name);
    if (route.kind === "filter") this.#traffic.overhear(call, placeholdersIn(reply.body, "PHONE")[0]);
  }

  async #inspect(): Promise<void> {
    const checks = this.#checks;
    this.#count("examined", "calls", this.#traffic.calls.length);
    await this.#injectStorageFaults({});
    for (let waited = 0; this.#openAtUpstream.size > 0 && waited < this.#options.hangMs; waited += POLL_MS)
      await sleep(POLL_MS);
    for (const call of this.#openAtUpstream) checks.fail("hang", "its upstream request was never closed", call);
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
