import type { Env } from "../../platform/env.ts";
import { type Client, callObject, clientOf } from "../../platform/rpc.ts";
import type { FleetObject } from "./fleet-object.ts";
import { isRepeatable } from "./repeatable.ts";

export const fleetObject = (env: Env): Client<FleetObject> =>
  clientOf((method, args) =>
    callObject(() => env.FLEET.getByName("fleet"), method, args, isRepeatable("FLEET", method)),
  );
