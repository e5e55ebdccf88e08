import { type DestinationKind, DISPLAY_SINK, entryOf } from "../decide/terms.ts";
import type { Policy } from "../policy/schema.ts";
import type { ToolRules } from "../policy/upstream-schema.ts";
import { Refusal } from "../refusal.ts";

/** What kind of recipient a sink of the policy is: by its name, or else by what the policy uses it for. */
export function kindOfSink({ sinks, upstreams, localTools }: Policy, sink: string): DestinationKind {
  if (sink === DISPLAY_SINK || !entryOf(sinks, sink)) {
    const known = Object.keys(sinks).filter((name) => name !== DISPLAY_SINK);
    throw new Refusal("invalid_request", `"sink" must be one of the policy's sinks: ${known.join(", ")}.`);
  }
  if (sink === "memory" || sink === "log") return "store";
  if (sink.endsWith("_llm")) return "model";
  if (sink.endsWith("_tool")) return "tool";
  const isTools = ({ protocol }: { protocol: string }): boolean => protocol === "mcp" || protocol === "http";
  const all = Object.values(upstreams);
  const tools: ToolRules[] = all
    .filter(isTools)
    .flatMap((upstream) => [upstream, ...Object.values(upstream.tools ?? {})]);
  if ([...tools, ...Object.values(localTools)].some((rules) => rules.sink === sink)) return "tool";
  return all.some((upstream) => upstream.sink === sink) ? "model" : "store";
}
