import type { Placement } from "../../../shared/api/tenants.ts";
import { FIRST_HOME, type Home } from "./homes.ts";

interface Residence {
  home: Home;
  /** Its tenant was deleted. The id stays on record, so that the next tenant to take it gets another home. */
  vacated?: true;
}

const keyOf = (tenant: string): string => `home:v1:${tenant}`;

/** Each tenant's home. */
export class Directory {
  readonly #store: SyncKvStorage;

  constructor(store: SyncKvStorage) {
    this.#store = store;
  }

  homeOf(tenant: string): Home {
    return this.#store.get<Residence>(keyOf(tenant))?.home ?? FIRST_HOME;
  }

  /** Chooses the home of a tenant that is about to be created. Two who ask at once get the same. */
  place(tenant: string, placement: Placement): Home {
    const last = this.#store.get<Residence>(keyOf(tenant));
    if (last && !last.vacated) return last.home;
    // An id that is not on record is taken to be in the first home, so that one can have no jurisdiction.
    const generation = last ? last.home.generation + 1 : placement.jurisdiction ? 1 : 0;
    const home = { ...placement, generation };
    this.#store.put<Residence>(keyOf(tenant), { home });
    return home;
  }

  /** False if the id has gone to another tenant already. */
  vacate(tenant: string, home: Home): boolean {
    if (this.homeOf(tenant).generation > home.generation) return false;
    this.#store.put<Residence>(keyOf(tenant), { home, vacated: true });
    return true;
  }
}
