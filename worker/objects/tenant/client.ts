import type { Env } from "../../platform/env.ts";
import type { Client } from "../../platform/rpc.ts";
import { objectOf } from "../fleet/address.ts";
import type { TenantObject } from "./tenant-object.ts";

export const tenantObject = (env: Env, id: string): Client<TenantObject> => objectOf(env, "TENANTS", id);
