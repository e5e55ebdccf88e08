import { join } from "node:path";
import { serve } from "../local/serve.ts";
import { POLICY_FILE } from "./gateway.ts";
import { offerLeases } from "./lease.ts";

/** The process that `weir run` starts. */
export async function serveRuns(state: string): Promise<void> {
  const owner = await offerLeases(state);
  if (owner) await serve({ port: 0, state, policy: join(state, POLICY_FILE) }, owner);
}
