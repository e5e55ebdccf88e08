import { BUILT_IN_RULES, CHECKS } from "../detect/catalog.ts";
import { DATA_TYPES } from "../detect/data-types.ts";
import { FINDERS } from "../detect/disabled.ts";
import { languageRules } from "../detect/languages/statements.ts";
import { checkPatterns } from "../patterns/validate.ts";
import { regionOf } from "./aws.ts";
import { formatPath, type PolicyProblem, type Steps, suggest } from "./problem.ts";
import { isToolProtocol } from "./protocol-names.ts";
import type { Policy } from "./schema.ts";
import { isRoute } from "./tools/match.ts";
import type { ToolRules, Upstream } from "./upstream-schema.ts";

/** Every tool's rules with their place in the policy. */
export function* toolRulesOf(policy: Policy): Generator<[Steps, ToolRules]> {
  for (const [name, upstream] of Object.entries(policy.upstreams)) {
    yield [["upstreams", name], upstream];
    for (const [tool, rules] of Object.entries(upstream.tools ?? {})) yield [["upstreams", name, "tools", tool], rules];
  }
  for (const [tool, rules] of Object.entries(policy.localTools)) yield [["localTools", tool], rules];
}

/** The built-in types and all that the policy declares. */
export function typesOf(policy: Policy): Set<string> {
  const declared = [...toolRulesOf(policy)].flatMap(([, rules]) => Object.values(rules.results?.fields ?? {}));
  return new Set([
    ...DATA_TYPES.keys(),
    ...Object.keys(policy.types),
    ...[...policy.rules, ...policy.wordLists].map((rule) => rule.type),
    ...declared.flatMap((field) => (typeof field === "string" ? [] : [field.type])),
  ]);
}

/** Every table that is keyed by type. A misspelt type there would leave the real one unprotected. */
function* tablesByType(policy: Policy): Generator<[Steps, object | undefined]> {
  yield [["actions"], policy.actions];
  yield [["thresholds"], policy.thresholds];
  yield [["replies", "types"], policy.replies.types];
  for (const group of ["sinks", "profiles"] as const) {
    for (const [name, { actions }] of Object.entries(policy[group])) yield [[group, name, "actions"], actions];
  }
  for (const [steps, rules] of toolRulesOf(policy)) {
    yield [[...steps, "actions"], rules.actions];
    yield [[...steps, "results", "actions"], rules.results?.actions];
    for (const [path, actions] of Object.entries(rules.arguments ?? {})) yield [[...steps, "arguments", path], actions];
  }
}

function credentialProblem({ credential, url }: Upstream): string | undefined {
  if (credential?.as === "sigv4" && !regionOf({ credential, url })) return 'add "region": the address names none';
  if (credential?.as === "header" && !credential.header) return 'add "header": the name of the header';
  if (credential?.as === "query" && !credential.parameter) return 'add "parameter": the name of the query parameter';
  return undefined;
}

/** Finds what a schema cannot: names that refer to nothing, and patterns that the scanner refuses. */
export function crossCheck(policy: Policy): PolicyProblem[] {
  const problems: PolicyProblem[] = [];
  const report = (steps: Steps, message: string | undefined): void => {
    if (message) problems.push({ path: formatPath(steps), steps, message });
  };
  const expect = (steps: Steps, name: string | undefined, what: string, known: string[]): void => {
    if (name !== undefined && !known.includes(name)) report(steps, `is not a known ${what}: ${suggest(name, known)}`);
  };

  const types = [...typesOf(policy)];
  for (const [steps, table] of tablesByType(policy)) {
    for (const type of Object.keys(table ?? {})) expect([...steps, type], type, "type", types);
  }
  for (const [index, type] of policy.replies.reveal.entries())
    expect(["replies", "reveal", index], type, "type", types);

  const ids = new Set<string>();
  const ofRules = checkPatterns(policy.rules).problems;
  for (const [index, rule] of policy.rules.entries()) {
    report(["rules", index, "pattern"], ofRules.get(index));
    expect(["rules", index, "check"], rule.check, "check", Object.keys(CHECKS));
    if (ids.has(rule.id)) report(["rules", index, "id"], "is used twice: give each rule its own id");
    ids.add(rule.id);
  }
  const allowed = policy.allow.flatMap(({ pattern }, index) => (pattern === undefined ? [] : { pattern, index }));
  for (const [at, problem] of checkPatterns(allowed).problems) report(["allow", allowed[at].index, "pattern"], problem);
  const builtIn = [...BUILT_IN_RULES, ...languageRules()].map((rule) => rule.id);
  const ruleIds = [...builtIn, ...ids, ...policy.wordLists.map((list) => list.id)];
  const switches = [...types, ...FINDERS, ...ruleIds];
  for (const [index, id] of policy.disable.entries()) expect(["disable", index], id, "type, rule or finder", switches);
  for (const [name, { disable = [] }] of Object.entries(policy.upstreams)) {
    for (const [index, id] of disable.entries())
      expect(["upstreams", name, "disable", index], id, "type, rule or finder", switches);
  }
  for (const id of Object.keys(policy.replies.rules)) expect(["replies", "rules", id], id, "rule", ruleIds);
  const models = Object.keys(policy.upstreams).filter((name) => !isToolProtocol(policy.upstreams[name].protocol));
  expect(["judge", "upstream"], policy.judge?.upstream, "model upstream", models);
  if (policy.evidence.judge && !policy.judge) report(["evidence", "judge"], 'needs a judge: add "judge" to the policy');
  const owners = [...Object.keys(policy.upstreams), ...Object.keys(policy.localTools)];
  const listed = Object.entries(policy.upstreams).flatMap(([name, { tools = {} }]) =>
    Object.keys(tools).map((tool) => `${name}/${tool}`),
  );
  for (const source of Object.keys(policy.evidence.sources))
    expect(["evidence", "sources", source], source, "tool", [...owners, ...listed]);
  for (const [name, { protocol }] of Object.entries(policy.upstreams)) {
    // An MCP server also answers with its list of tools, which is no evidence.
    if (protocol !== "http" && Object.hasOwn(policy.evidence.sources, name)) {
      report(["evidence", "sources", name], `must name one of the upstream's tools, like "${name}/search"`);
    }
  }
  for (const [tag, { neverTo = [] }] of Object.entries(policy.evidence.tags)) {
    for (const [index, name] of neverTo.entries())
      expect(["evidence", "tags", tag, "neverTo", index], name, "recipient", [...owners, ...Object.keys(policy.sinks)]);
  }
  for (const [name, { protocol, tools = {} }] of Object.entries(policy.upstreams)) {
    for (const key of Object.keys(tools).filter((tool) => protocol === "http" && !isRoute(tool))) {
      report(["upstreams", name, "tools", key], 'would match no call: use a method and a path, like "GET /users/*"');
    }
    report(["upstreams", name, "credential"], credentialProblem(policy.upstreams[name]));
  }
  return problems;
}
