import { setTimeout as sleep } from "node:timers/promises";
import type { TestTenant } from "../support/gateway.ts";

const RETRY_MS = 100;
const MAX_TRIES = 600;

/** A tenant's admin and reviewer, who tries again whenever storage fails or the runtime is down. */
export class Operator {
  readonly #tenant: TestTenant;

  constructor(tenant: TestTenant) {
    this.#tenant = tenant;
  }

  async #ask(method: string, path: string, body?: unknown): Promise<any> {
    let last: unknown;
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      const reply = await this.#tenant.admin(method, path, body).catch((error) => ({ status: 503, body: error }));
      if (reply.status < 500 && reply.body.done !== false) return reply.body;
      last = reply.body;
      await sleep(RETRY_MS);
    }
    throw new Error(`${method} ${path} keeps failing`, { cause: last });
  }

  async #pathOf(kind: "session" | "subject", id: string): Promise<string> {
    return `/${kind}s/${(await this.#ask("POST", "/refs", { [kind]: id }))[kind]}`;
  }

  /** The mark puts the request's value into the exported samples. */
  async review(approval: string, ruling: string): Promise<void> {
    await this.#ask("POST", `/approvals/${approval}/marks`, { excerpt: 0, as: "false_alarm" });
    await this.#ask("POST", `/approvals/${approval}/ruling`, { ruling });
  }

  async erase(kind: "session" | "subject", id: string): Promise<void> {
    await this.#ask("DELETE", await this.#pathOf(kind, id));
  }

  async leftOf(subject: string): Promise<string | undefined> {
    const { sessions, keptValues } = await this.#ask("GET", await this.#pathOf("subject", subject));
    return sessions.length + keptValues > 0 ? `${sessions.length} sessions and ${keptValues} values stay` : undefined;
  }

  async samples(): Promise<string> {
    return JSON.stringify((await this.#ask("GET", "/samples")).samples);
  }

  async flushRecords(): Promise<void> {
    await this.#ask("POST", "/audit/query", { limit: 1 });
  }

  /** The trace id of each call on record. */
  async traces(): Promise<string[]> {
    const traces: string[] = [];
    let cursor: string | undefined;
    do {
      const page = await this.#ask("POST", "/audit/query", { limit: 1000, cursor });
      for (const { record } of page.entries) traces.push(record.traceId);
      cursor = page.cursor;
    } while (cursor);
    return traces;
  }
}
