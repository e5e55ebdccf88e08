import type { Placement } from "../../../shared/api/tenants.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import type { Env } from "../../platform/env.ts";
import { callObject } from "../../platform/rpc.ts";
import { type Home, homeName } from "./homes.ts";
import { type Binding, isRepeatable } from "./repeatable.ts";

/** A tenant in one of its homes. */
export interface Owner {
  tenant: string;
  home: Home;
}

/** One of a tenant's objects: its binding, and which of that kind it is, or "" for the only one. */
export type ObjectName = [binding: Binding, part: string];

const namespaceOf = (env: Env, binding: Binding, { jurisdiction }: Placement): DurableObjectNamespace =>
  jurisdiction ? env[binding].jurisdiction(jurisdiction as DurableObjectJurisdiction) : env[binding];

/** Every call to an object of a tenant's goes through here, so none can be made outside its jurisdiction. */
export function callAt(
  env: Env,
  { tenant, home }: Owner,
  [binding, part]: ObjectName,
  method: string,
  args: unknown[],
): Promise<unknown> {
  const name = part ? `${homeName(tenant, home)}/${part}` : homeName(tenant, home);
  const options = home.location && { locationHint: home.location };
  const newStub = (): DurableObjectStub => namespaceOf(env, binding, home).getByName(name, options);
  return callObject(newStub, method, args, isRepeatable(binding, method));
}

export function requireJurisdiction(env: Env, placement: Placement): void {
  try {
    namespaceOf(env, "TENANTS", placement);
  } catch (error) {
    const cause = "Only Cloudflare has jurisdictions. This gateway keeps everything on the machine that it runs on.";
    throw new Refusal("invalid_request", `${cause} Leave jurisdiction out.`).because(error);
  }
}
