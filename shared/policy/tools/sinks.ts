import { Refusal } from "../../base/refusal.ts";
import { entryOf } from "../../base/tables.ts";
import { type DestinationKind, DISPLAY_SINK } from "../effective.ts";
import { isToolProtocol } from "../protocol-names.ts";
import type { Policy } from "../schema.ts";
import type { ToolRules } from "../upstream-schema.ts";

/** Memory and logs keep placeholders, where any other tool would take one for data. */
export const isStore = (sink: string): boolean => sink === "memory" || sink === "log";

/** What kind of recipient a sink of the policy is: by its name, or else by what the policy uses it for. */
export function kindOfSink({ sinks, upstreams, localTools }: Policy, sink: string): DestinationKind {
  if (sink === DISPLAY_SINK || !entryOf(sinks, sink)) {
    const known = Object.keys(sinks).filter((name) => name !== DISPLAY_SINK);
    throw new Refusal("invalid_request", `"sink" must be one of the policy's sinks: ${known.join(", ")}.`);
  }
  if (isStore(sink)) return "store";
  if (sink.endsWith("_llm")) return "model";
  if (sink.endsWith("_tool")) return "tool";
  const all = Object.values(upstreams);
  const tools: ToolRules[] = all
    .filter(({ protocol }) => isToolProtocol(protocol))
    .flatMap((upstream) => [upstream, ...Object.values(upstream.tools ?? {})]);
  if ([...tools, ...Object.values(localTools)].some((rules) => rules.sink === sink)) return "tool";
  return all.some((upstream) => upstream.sink === sink) ? "model" : "store";
}
