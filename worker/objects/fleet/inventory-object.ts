import { DurableObject } from "cloudflare:workers";
import { DAY_SECONDS, HOUR_SECONDS } from "../../../shared/policy/common-schema.ts";
import type { Env } from "../../platform/env.ts";
import { logFailure } from "../../platform/failures.ts";
import { returnErrors } from "../../platform/rpc.ts";
import { Turns } from "../../platform/turns.ts";
import type { Owned } from "./owned.ts";
import { callAt, type ObjectName, type Owner } from "./stubs.ts";

const SCHEMA = "CREATE TABLE IF NOT EXISTS objects_v1 (binding, part, PRIMARY KEY (binding, part)) WITHOUT ROWID";
/** Locally each object that is awake holds files open. */
const OBJECTS_AT_ONCE = 50;
const SWEEP_EVERY_MS = 30 * DAY_SECONDS * 1000;
const RETRY_AFTER_MS = HOUR_SECONDS * 1000;
const OWNER_KEY = "owner:v1";
const CLOSED_KEY = "closed:v1";
const SWEPT_KEY = "swept:v1";
const START = ["", ""];

/** The names of a share of one tenant's objects, so that they can be deleted with it. */
export class InventoryObject extends DurableObject<Env> {
  static {
    returnErrors(InventoryObject);
  }

  readonly #store = this.ctx.storage.kv;
  readonly #turns = new Turns();

  /** Once it is closed, an object that a late call has written to is wiped in place of being listed. */
  add(owner: Owner, names: ObjectName[]): Promise<void> {
    return this.#turns.take(async () => {
      if (this.#store.get(CLOSED_KEY)) return void (await this.#askAll(owner, names, "wipe"));
      const { storage } = this.ctx;
      const isNew = !this.#store.get(OWNER_KEY);
      if (isNew) {
        storage.sql.exec(SCHEMA);
        this.#store.put(OWNER_KEY, owner);
      }
      for (const name of names) storage.sql.exec("INSERT OR IGNORE INTO objects_v1 VALUES (?, ?)", ...name);
      if (isNew) await storage.setAlarm(Date.now() + SWEEP_EVERY_MS);
    });
  }

  /** The next few names in their order. */
  after(name: string[]): ObjectName[] {
    return this.#store.get(OWNER_KEY) ? this.#after(name) : [];
  }

  /** Wipes some of the listed objects, and says how many. When none is left, all that stays is that it is closed. */
  close(owner: Owner): Promise<number> {
    return this.#turns.take(async () => {
      const names = this.#store.get(OWNER_KEY) ? this.#after(START) : [];
      await this.#askAll(owner, names, "wipe");
      for (const name of names) this.#remove(name);
      if (names.length === 0) await this.ctx.storage.deleteAll();
      this.#store.put(CLOSED_KEY, true);
      return names.length;
    });
  }

  /** Takes objects that have expired or been erased off the list, a few at a time. */
  override alarm(): Promise<void> {
    return this.#turns.take(async () => {
      const owner = this.#store.get<Owner>(OWNER_KEY);
      if (!owner) return;
      const wait = await this.#sweep(owner).catch((error) => {
        logFailure("the sweep of an inventory failed, and will be tried again", error);
        return RETRY_AFTER_MS;
      });
      await this.ctx.storage.setAlarm(Date.now() + wait);
    });
  }

  /** Returns how long to wait before it goes on. */
  async #sweep(owner: Owner): Promise<number> {
    const names = this.#after(this.#store.get<ObjectName>(SWEPT_KEY) ?? START);
    const holding = await this.#askAll(owner, names, "holdsData");
    for (const [index, name] of names.entries()) if (!holding[index]) this.#remove(name);
    const isDone = names.length < OBJECTS_AT_ONCE;
    this.#store.put(SWEPT_KEY, isDone ? START : names.at(-1));
    return isDone ? SWEEP_EVERY_MS : 0;
  }

  #after(name: string[]): ObjectName[] {
    const query = "SELECT binding, part FROM objects_v1 WHERE (binding, part) > (?, ?) ORDER BY binding, part LIMIT ?";
    return [...this.ctx.storage.sql.exec(query, ...name, OBJECTS_AT_ONCE).raw<ObjectName>()];
  }

  #remove(name: ObjectName): void {
    this.ctx.storage.sql.exec("DELETE FROM objects_v1 WHERE binding = ? AND part = ?", ...name);
  }

  #askAll(owner: Owner, names: ObjectName[], method: keyof Owned): Promise<unknown[]> {
    return Promise.all(names.map((name) => callAt(this.env, owner, name, method, [])));
  }
}
