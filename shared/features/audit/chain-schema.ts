import * as z from "zod";
import { CHAIN_FORMAT } from "./chain.ts";

export const shardSchema = z.int().min(0);

const link = z.strictObject({ seq: z.int().min(0), hash: z.string().max(64) });

export const chainEndsSchema = z.strictObject({
  format: z.literal(CHAIN_FORMAT),
  tenant: z.string(),
  shard: shardSchema,
  start: link,
  head: link,
  forged: z.boolean(),
  signature: z.string(),
});
