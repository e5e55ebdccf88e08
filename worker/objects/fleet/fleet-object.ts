import { DurableObject } from "cloudflare:workers";
import type { Placement } from "../../../shared/api/tenants.ts";
import type { ChangeRecord } from "../../../shared/features/audit/entry.ts";
import type { Env } from "../../platform/env.ts";
import { returnErrors } from "../../platform/rpc.ts";
import { rowKey, rowNumber } from "../../platform/sealed-rows.ts";
import { FIRST_HOME, type Home } from "./homes.ts";

interface Residence {
  home: Home;
  /** Its tenant was deleted. The id stays on record, so that the next tenant to take it gets another home. */
  vacated?: true;
}

const CHANGE = "change:v1:";
const residenceKey = (tenant: string): string => `home:v1:${tenant}`;

/** What belongs to the operator and to no tenant. No call by an agent waits for it. */
export class FleetObject extends DurableObject<Env> {
  static {
    returnErrors(FleetObject);
  }

  readonly #store = this.ctx.storage.kv;

  homeOf(tenant: string): Home {
    return this.#store.get<Residence>(residenceKey(tenant))?.home ?? FIRST_HOME;
  }

  /** Chooses the home of a tenant that is about to be created. Two who ask at once get the same. */
  place(tenant: string, placement: Placement): Home {
    const last = this.#store.get<Residence>(residenceKey(tenant));
    if (last && !last.vacated) return last.home;
    // An isolate takes an id that it knows nothing of to be in the first home, which so can have no jurisdiction.
    const generation = last ? last.home.generation + 1 : placement.jurisdiction ? 1 : 0;
    const home = { ...placement, generation };
    this.#store.put<Residence>(residenceKey(tenant), { home });
    return home;
  }

  vacate(tenant: string, home: Home): void {
    const last = this.#store.get<Residence>(residenceKey(tenant));
    if (last && last.home.generation > home.generation) return;
    this.#store.put<Residence>(residenceKey(tenant), { home, vacated: true });
  }

  record(change: Omit<ChangeRecord, "requestId" | "at">): void {
    const [last] = this.#store.list({ prefix: CHANGE, reverse: true, limit: 1 });
    const record: ChangeRecord = { requestId: crypto.randomUUID(), at: Date.now(), ...change };
    this.#store.put(rowKey(CHANGE, last ? rowNumber(last[0]) + 1 : 1), record);
  }

  /** Newest first. */
  changes(limit: number, before?: number): (ChangeRecord & { seq: number })[] {
    const end = before === undefined ? undefined : rowKey(CHANGE, before);
    const rows = this.#store.list<ChangeRecord>({ prefix: CHANGE, reverse: true, limit, end });
    return Array.from(rows, ([key, record]) => ({ seq: rowNumber(key), ...record }));
  }
}
