import { DurableObject } from "cloudflare:workers";
import { Refusal } from "../../../shared/base/refusal.ts";
import { DAY_SECONDS } from "../../../shared/policy/common-schema.ts";
import type { Env } from "../../platform/env.ts";
import { returnErrors } from "../../platform/rpc.ts";
import type { NewRecord } from "../audit/log.ts";
import { type Delivery, ParkedRecords, type Parking } from "../audit/parked-records.ts";
import { LineTable, type StoredLine } from "./line-table.ts";
import { RowTable, type SealedRow } from "./row-table.ts";

const KEY = "sealed";
const COUNT_KEY = "count:v1";
/** Room for the largest upload in base64, beside its rewritten form. */
const MAX_BYTES = 2_000_000_000;
/** An isolate that finds no lines at all need not ask again for this long. */
export const EMPTY_FOR_MS = 2000;

/** Keeps for a while what a call leaves behind: a sealed text with its rows, a count, the lines that a reply restored values in, or parked audit records. */
export class StashObject extends DurableObject<Env> implements Parking {
  static {
    returnErrors(StashObject);
  }

  readonly #lines = new LineTable(this.ctx.storage.sql);

  readonly #rows = new RowTable(this.ctx.storage.sql);

  readonly #parked = new ParkedRecords(this.ctx.storage, this.env);

  /** Until when each isolate may take the table for empty. */
  readonly #emptyUntil = new Map<string, number>();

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
    const others = [...this.#emptyUntil].filter(([holder]) => holder !== isolate);
    const left = others.reduce((longest, [, until]) => Math.max(longest, until - Date.now()), 0);
    if (left > 0) await scheduler.wait(left);
  }

  findLines(buckets: number[], isolate: string): StoredLine[] | "empty" {
    if (this.#lines.exists) return this.#lines.find(buckets);
    const now = Date.now();
    for (const [holder, until] of this.#emptyUntil) if (until <= now) this.#emptyUntil.delete(holder);
    this.#emptyUntil.set(isolate, now + EMPTY_FOR_MS);
    return "empty";
  }

  /** Rows belong to the text. Once that has been erased, the upload that is under way must leave none behind. */
  putRows(rows: SealedRow[]): number {
    if (!this.ctx.storage.kv.get(KEY)) {
      throw new Refusal(
        "conflict",
        "The upload has expired, or its session or subject has been erased. Send it again.",
      );
    }
    if (this.ctx.storage.sql.databaseSize > MAX_BYTES)
      throw new Refusal("too_large", "The upload is too large. Split it.");
    return this.#rows.put(rows);
  }

  readRows(refs: string[]): (Uint8Array | undefined)[] {
    return this.#rows.read(refs);
  }

  listRows(): string[] {
    return this.#rows.refs();
  }

  removeRow(ref: string): void {
    this.#rows.remove(ref);
  }

  /** Raises a count that nothing lowers, and returns what it was. */
  async raiseCount(count: number, expiresAt: number): Promise<number> {
    const before = this.ctx.storage.kv.get<number>(COUNT_KEY) ?? 0;
    if (count <= before) return before;
    this.ctx.storage.kv.put(COUNT_KEY, count);
    if (before === 0) await this.ctx.storage.setAlarm(expiresAt);
    return before;
  }

  park(delivery: Delivery, records: NewRecord[]): Promise<void> {
    return this.#parked.put(delivery, records);
  }

  erase(): Promise<void> {
    return this.ctx.storage.deleteAll();
  }

  override async alarm(): Promise<void> {
    const retryAt = await this.#parked.deliver();
    if (retryAt !== undefined) return this.ctx.storage.setAlarm(retryAt);
    const next = this.#lines.sweep(Date.now());
    if (next === null) return this.ctx.storage.deleteAll();
    return this.ctx.storage.setAlarm(Math.max(next, Date.now() + DAY_SECONDS * 1000));
  }
}
