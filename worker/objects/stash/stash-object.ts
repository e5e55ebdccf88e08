import { DurableObject } from "cloudflare:workers";
import { DAY_SECONDS } from "../../../shared/policy/common-schema.ts";
import type { Env } from "../../platform/env.ts";
import { returnErrors } from "../../platform/rpc.ts";
import { LineTable, type StoredLine } from "./line-table.ts";

const KEY = "sealed";

/** Keeps for a while what a reply leaves for a later call that can name it: one sealed text, or the lines that it restored values in. */
export class StashObject extends DurableObject<Env> {
  static {
    returnErrors(StashObject);
  }

  readonly #lines = new LineTable(this.ctx.storage.sql);

  async put(sealed: Uint8Array, expiresAt: number): Promise<void> {
    this.ctx.storage.kv.put(KEY, sealed);
    await this.ctx.storage.setAlarm(expiresAt);
  }

  read(): Uint8Array | undefined {
    return this.ctx.storage.kv.get<Uint8Array>(KEY);
  }

  async addLines(lines: StoredLine[], expiresAt: number): Promise<void> {
    this.#lines.add(lines, expiresAt);
    if ((await this.ctx.storage.getAlarm()) === null) await this.ctx.storage.setAlarm(expiresAt);
  }

  findLines(buckets: number[]): StoredLine[] {
    return this.#lines.find(buckets);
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
