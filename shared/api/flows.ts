import { joinFlows } from "../features/audit/flows.ts";
import type { FlowPage } from "./audit.ts";

/** The whole answer to where some data went, from all of its pages. */
export async function allFlows(load: (cursor?: string) => Promise<FlowPage>): Promise<FlowPage> {
  let all = await load();
  while (all.cursor) {
    const next = await load(all.cursor);
    all = {
      calls: all.calls + next.calls,
      truncated: all.truncated + next.truncated,
      sessions: [...new Set([...all.sessions, ...next.sessions])],
      flows: joinFlows([...all.flows, ...next.flows]),
      cursor: next.cursor,
    };
  }
  return all;
}
