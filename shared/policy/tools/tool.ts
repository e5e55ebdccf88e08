import { entryOf } from "../../base/tables.ts";
import type { Destination } from "../effective.ts";
import { formatPath } from "../problem.ts";
import type { Policy } from "../schema.ts";
import type { ToolRules, Upstream } from "../upstream-schema.ts";
import { matchName } from "./match.ts";
import { type PayloadRules, resultRulesOf } from "./payload-rules.ts";
import { isStore } from "./sinks.ts";

/** One set of the policy's rules for tools: an upstream's, a listed tool's over those, or a local tool's. */
export interface Tool {
  /** Its key in the policy, if it is listed. Unlike what the caller sent, this is safe to record. */
  listedAs?: string;
  allowed: boolean;
  /** Where its arguments go, and how they are read. */
  destination: Destination;
  arguments: PayloadRules;
  /** Where its result goes, and how that is read. */
  agent: Destination;
  result: Extract<PayloadRules, { of: "result" }>;
}

/** No class, so the price is that of any unknown sink. A policy cannot define either name. */
const NO_SINK = "_unclassed";
const AGENT_SINK = "_agent";

const merged = <T>(tables: (Record<string, T> | undefined)[]): Record<string, T> | undefined =>
  tables.some(Boolean) ? Object.assign({}, ...tables) : undefined;

/** `layers` go from general to specific. Tables are merged entry by entry, and any other setting is replaced. */
function toolOf(owner: string, steps: string[], layers: ToolRules[], listedAs?: string): Tool {
  const last = <T>(read: (rules: ToolRules) => T | undefined): T | undefined =>
    layers.map(read).findLast((value) => value !== undefined);
  const policyPath = formatPath(steps).slice("$.".length);
  const sink = last((rules) => rules.sink) ?? NO_SINK;
  const actions = layers.map((rules) => rules.actions);
  return {
    listedAs,
    allowed: last((rules) => rules.allow) ?? true,
    destination: {
      kind: isStore(sink) ? "store" : "tool",
      recipient: policyPath,
      upstream: owner,
      sink,
      actions,
      policyPath,
    },
    arguments: {
      of: "arguments",
      clearances: merged(layers.map((rules) => rules.arguments)),
      allowArguments: last((rules) => rules.allowArguments),
      policyPath,
    },
    agent: {
      kind: "agent",
      recipient: owner,
      sink: AGENT_SINK,
      actions: layers.map((rules) => rules.results?.actions),
      policyPath: `${policyPath}.results`,
    },
    result: resultRulesOf({
      fields: merged(layers.map((rules) => rules.results?.fields)),
      keep: last((rules) => rules.results?.keep),
      maxLength: last((rules) => rules.results?.maxLength),
    }),
  };
}

/** The rules for one of an upstream's tools, or with no `listedAs`, for the upstream itself. */
export function upstreamTool(name: string, upstream: Upstream, listedAs?: string): Tool {
  const own = entryOf(upstream.tools, listedAs);
  if (!own || listedAs === undefined) return toolOf(name, ["upstreams", name], [upstream]);
  return toolOf(name, ["upstreams", name, "tools", listedAs], [upstream, own], listedAs);
}

/** The rules for the MCP tool of this name. */
export const namedTool = (name: string, upstream: Upstream, called: string): Tool =>
  upstreamTool(name, upstream, matchName(Object.keys(upstream.tools ?? {}), called));

/** A tool that the agent runs itself. All that the policy does not list share one set of rules, which clears nothing. */
export function localTool({ localTools }: Policy, name: string): Tool {
  const own = entryOf(localTools, name);
  if (!own) return toolOf("local tools", ["localTools", "NAME"], []);
  const secrets: ToolRules = own.restoreSecrets ? { actions: { secret: "allow" } } : {};
  return toolOf(`local tool ${name}`, ["localTools", name], [secrets, own], name);
}

/** Any tool of a class, with the clearances of the class alone. */
export const toolOfClass = (sink: string): Tool => toolOf(`class ${sink}`, ["sinks", sink], [{ sink }]);
