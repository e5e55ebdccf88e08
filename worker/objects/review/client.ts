import type { Env } from "../../platform/env.ts";
import { type Client, clientOf } from "../../platform/rpc.ts";
import type { ReviewObject } from "./review-object.ts";

export const reviewObject = (env: Env, tenant: string): Client<ReviewObject> => clientOf(env.REVIEWS, tenant);
