import type { Env } from "../../platform/env.ts";
import type { Client } from "../../platform/rpc.ts";
import { objectOf } from "../fleet/address.ts";
import type { ReviewObject } from "./review-object.ts";

export const reviewObject = (env: Env, tenant: string): Client<ReviewObject> => objectOf(env, "REVIEWS", tenant);
