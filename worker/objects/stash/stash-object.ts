import { DurableObject } from "cloudflare:workers";
import { DAY_SECONDS } from "../../../shared/policy/common-schema.ts";
import type { Env } from "../../platform/env.ts";
import { returnErrors } from "../../platform/rpc.ts";
import { LineTable, type StoredLine } from "./line-table.ts";

const KEY = "sealed";
/** An isolate that finds no lines at all need not ask again for this long. */
export const EMPTY_FOR_MS = 2000;

/** Keeps for a while what a reply leaves for a later call that can name it: one sealed text, or the lines that it restored values in. */
export class StashObject extends DurableObject<Env> {
  static {
    returnErrors(StashObject);
  }

  readonly #lines = new LineTable(this.ctx.storage.sql);

  /** Until when each isolate may take the table for empty. */
  readonly #promises = new Map<string, number>();

  async put(sealed: Uint8Array, expiresAt: number): Promise<void> {
    this.ctx.storage.kv.put(KEY, sealed);
    await this.ctx.storage.setAlarm(expiresAt);
  }

  read(): Uint8Array | undefined {
    return this.ctx.storage.kv.get<Uint8Array>(KEY);
  }

  /** It returns only when no other isolate still takes the table for empty. */
  async addLines(lines: StoredLine[], expiresAt: number, isolate: string): Promise<void> {
    this.#lines.add(lines, expiresAt);
    if ((await this.ctx.storage.getAlarm()) === null) await this.ctx.storage.setAlarm(expiresAt);
    const others = [...this.#promises].filter(([holder]) => holder !== isolate);
    const left = others.reduce((longest, [, until]) => Math.max(longest, until - Date.now()), 0);
    if (left > 0) await scheduler.wait(left);
  }

  findLines(buckets: number[], isolate: string): StoredLine[] | "empty" {
    if (this.#lines.exists) return this.#lines.find(buckets);
    const now = Date.now();
    for (const [holder, until] of this.#promises) if (until <= now) this.#promises.delete(holder);
    this.#promises.set(isolate, now + EMPTY_FOR_MS);
    return "empty";
  }

  erase(): Promise<void> {
    return this.ctx.storage.deleteAll();
  }

  override alarm(): Promise<void> {
    const next = this.#lines.sweep(Date.now());
    if (next === null) return this.ctx.storage.deleteAll();
    return this.ctx.storage.setAlarm(Math.max(next, Date.now() + DAY_SECONDS * 1000));
  }
}
