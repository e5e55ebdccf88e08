import type { Env } from "../../platform/env.ts";
import { type Client, clientOf } from "../../platform/rpc.ts";
import type { TenantObject } from "./tenant-object.ts";

export const tenantObject = (env: Env, id: string): Client<TenantObject> => clientOf(env.TENANTS, id);
