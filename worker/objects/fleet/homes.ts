import type { Placement } from "../../../shared/api/tenants.ts";
import { sharedCache } from "../../../shared/base/memory.ts";
import type { Env } from "../../platform/env.ts";
import { fleetObject } from "./client.ts";

/** Where a tenant's objects are. It never changes while the tenant exists. */
export interface Home extends Placement {
  /** A tenant that takes the id of a deleted one gets a higher number, and with it objects of its own. */
  generation: number;
}

/** That of every tenant of release 0.1.0. */
export const FIRST_HOME: Home = { generation: 0 };

/** How the names of a tenant's objects start: `acme` in the first home, and in any other like `acme~1~eu`. */
export const homeName = (tenant: string, { generation, jurisdiction }: Home): string =>
  generation === 0 ? tenant : `${tenant}~${generation}${jurisdiction ? `~${jurisdiction}` : ""}`;

const BYTES_PER_HOME = 150;
const homes = sharedCache<string, Home>("lookups", () => BYTES_PER_HOME);

export const knownHome = (tenant: string): Home | undefined => homes.get(tenant);

/** Whether the tenant of this generation has been deleted, and its id taken again. */
export const isReplaced = (tenant: string, generation = Number.POSITIVE_INFINITY): boolean =>
  (homes.get(tenant)?.generation ?? 0) > generation;

export function noteHome(tenant: string, home: Home): void {
  const known = homes.get(tenant);
  if (!known || home.generation >= known.generation) homes.set(tenant, home);
}

/** An object's own name says where the other objects of its tenant are, though not where new ones should go. */
export function noteHomeOf(objectName: string): void {
  const [tenant, generation = 0, jurisdiction] = objectName.split("/")[0].split("~");
  if (homes.get(tenant)?.generation === Number(generation)) return;
  noteHome(tenant, { generation: Number(generation), jurisdiction: jurisdiction as Home["jurisdiction"] });
}

/** Asks the fleet. A call never has to, since its tenant's account brings the home along. */
export async function findHome(env: Env, tenant: string): Promise<Home> {
  const home = await fleetObject(env).homeOf(tenant);
  noteHome(tenant, home);
  return home;
}
