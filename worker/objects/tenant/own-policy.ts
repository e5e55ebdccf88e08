import { parseDraft } from "../../../shared/policy/base/base.ts";
import type { PolicyResult } from "../../../shared/policy/parse.ts";
import type { Env } from "../../platform/env.ts";
import { baseIn, fetchBase } from "../fleet/live-base.ts";
import type { Account } from "./account.ts";

/** What a draft would come to if this tenant deployed it. */
export async function parseOwnPolicy(env: Env, { base }: Account, source: unknown): Promise<PolicyResult> {
  return parseDraft(base && baseIn((await fetchBase(env, base.name)).text), source);
}
