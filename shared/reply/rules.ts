import { entryOf } from "../base/tables.ts";
import { labelOf } from "../decide/placeholders/placeholder.ts";
import { BUILT_IN_RULES } from "../detect/catalog.ts";
import { languageRules } from "../detect/languages/statements.ts";
import type { Detector, Finding } from "../detect/types.ts";
import type { CompiledPolicy } from "../policy/compile.ts";
import { isToolProtocol } from "../policy/protocol-names.ts";
import type { ReplySettings, Strategy } from "../policy/reply-schema.ts";
import { hostOf } from "./urls/hosts.ts";

/** What a policy says about replies, worked out once. */
export interface ReplyRules {
  settings: ReplySettings;
  detector: Detector;
  /** The types that replies are scanned for. */
  types: ReadonlySet<string>;
  labels: ReadonlySet<string>;
  /** Every strategy that some finding could meet. */
  strategies: ReadonlySet<Strategy>;
  strategyFor(finding: Pick<Finding, "type" | "rule">): Strategy | undefined;
  /** The same without the default for secrets. */
  statedStrategyFor(finding: Pick<Finding, "type" | "rule">): Strategy | undefined;
  restoresSecrets(tool: string | undefined): boolean;
  /** Whether the agent passes calls to this tool on to Weir, which restores their secrets or refuses them. */
  goesThroughWeir(tool: string | undefined): boolean;
  /** The hosts toward which the policy lets values be restored in a URL. */
  trustedHosts: readonly string[];
}

const compiled = new WeakMap<CompiledPolicy, ReplyRules>();

function compile({ settings: policy, detector, types }: CompiledPolicy): ReplyRules {
  const settings = policy.replies;
  const byType: Record<string, Strategy> = { secret: "replace", ...settings.types };
  const named = [...BUILT_IN_RULES, ...languageRules(), ...policy.rules, ...policy.wordLists].filter(({ id }) =>
    entryOf(settings.rules, id),
  );
  const upstreams = Object.values(policy.upstreams).filter(({ protocol }) => isToolProtocol(protocol));
  const listed = upstreams.flatMap(({ tools }) => Object.keys(tools ?? {}));
  return {
    settings,
    detector,
    types: new Set([...Object.keys(byType), ...named.map((rule) => rule.type)]),
    labels: new Set([...types].map(labelOf)),
    strategies: new Set([...Object.values(byType), ...Object.values(settings.rules)]),
    strategyFor: ({ type, rule }) => entryOf(settings.rules, rule) ?? entryOf(byType, type),
    statedStrategyFor: ({ type, rule }) => entryOf(settings.rules, rule) ?? entryOf(settings.types, type),
    restoresSecrets: (tool) => entryOf(policy.localTools, tool)?.restoreSecrets ?? settings.restoreSecrets,
    // MCP clients put the server's name before a tool's, as in mcp__crm__login.
    goesThroughWeir: (tool = "") =>
      entryOf(policy.localTools, tool)?.throughWeir ?? listed.some((name) => `__${tool}`.endsWith(`__${name}`)),
    trustedHosts: [
      ...settings.trustedHosts.map((host) => host.toLowerCase().replace(/^www\./, "")),
      ...upstreams.flatMap(({ url }) => hostOf(new URL(url).host) ?? []),
    ],
  };
}

/** `disabled` is the `disable` list of the upstream that replies. */
export function replyRulesOf(policy: CompiledPolicy, disabled?: readonly string[]): ReplyRules {
  const rules = compiled.get(policy) ?? compile(policy);
  compiled.set(policy, rules);
  return disabled?.length ? { ...rules, detector: policy.detectorWithout(disabled) } : rules;
}
