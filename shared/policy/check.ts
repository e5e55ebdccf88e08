import { MAX_POLICY_BYTES, MB } from "../base/memory.ts";
import type { Span } from "../base/text.ts";
import { ALLOW_PATTERNS, patternsOf } from "../detect/allow-list.ts";
import { ownRuleOptions } from "../detect/rulebook.ts";
import { checkSamples, expandSample, wholeValues } from "../detect/samples.ts";
import { TooMuchWork } from "../patterns/meter.ts";
import { CHEAPER_PATTERNS, type OwnOptions } from "../patterns/own-patterns.ts";
import { costlyPattern, STRESS_STEPS_PER_CHAR } from "../patterns/stress.ts";
import { checkPatterns, type PatternSource } from "../patterns/validate.ts";
import { type CompiledPolicy, compilePolicy } from "./compile.ts";
import { typesOf } from "./cross-check.ts";
import { type PolicyResult, parsePolicy } from "./parse.ts";
import { type PolicyProblem, problemAt, suggest } from "./problem.ts";
import type { Policy } from "./schema.ts";

/** Of all samples together, once filled in. */
const MAX_SAMPLE_CHARS = 2_000_000;

const describe = (spans: readonly Span[]): string =>
  spans.map(({ start, end }) => `${start}-${end}`).join(", ") || "nothing";

function costlyPatterns(policy: Policy, key: "rules" | "allow", options: OwnOptions): PolicyProblem[] {
  const sources: PatternSource[] = key === "rules" ? policy.rules : patternsOf(policy.allow);
  if (sources.length === 0) return [];
  const { excess } = checkPatterns(sources);
  if (excess) return [problemAt([key], `the patterns ${excess}`)];
  const costly = costlyPattern(sources, options);
  if (costly === undefined) return [];
  const index = policy[key].findIndex(({ pattern }) => pattern === sources[costly].pattern);
  const cost = `can take over ${STRESS_STEPS_PER_CHAR} steps for each character, alone or with others like it`;
  return [problemAt([key, index, "pattern"], `${cost}: ${CHEAPER_PATTERNS}`)];
}

function tooLarge({ bytes }: CompiledPolicy): PolicyProblem[] {
  if (bytes <= MAX_POLICY_BYTES) return [];
  const size = `needs ${(bytes / MB).toFixed(1)} MB of memory, and may have ${MAX_POLICY_BYTES / MB}`;
  return [problemAt([], `${size}: use fewer patterns or allowed values, or move fixed words to a word list`)];
}

/** A few characters of a template can stand for thousands. */
function sampleChars({ rules, samples }: Policy): number {
  const ofRules = rules.flatMap(({ samples: own }) => [own?.match ?? [], own?.miss?.map(({ text }) => text) ?? []]);
  const templates = [...ofRules.flat(), ...samples.map(({ text }) => text)].join();
  return [...templates.matchAll(/:(\d{1,4})\}\}/g)].reduce((sum, [, count]) => sum + Number(count), templates.length);
}

function failingSamples({ settings, detector }: CompiledPolicy): PolicyProblem[] {
  const ofRules = settings.rules.flatMap((rule, index) =>
    checkSamples(rule, detector).map((message) => problemAt(["rules", index, "samples"], message)),
  );
  const ofPolicy = settings.samples.flatMap((sample, index) => {
    const { text, spans } = expandSample(sample.text);
    const [expected, found] = [describe(spans), describe(wholeValues(detector.scan(text)))];
    return expected === found ? [] : problemAt(["samples", index], `should find ${expected}, but found ${found}`);
  });
  return [...ofRules, ...ofPolicy];
}

/** An entry with a misspelt type would let nothing pass. */
function unknownAllowedTypes(policy: Policy): PolicyProblem[] {
  const known = [...typesOf(policy)];
  return policy.allow.flatMap(({ types = [] }, entry) =>
    types.flatMap((type, index) =>
      known.includes(type)
        ? []
        : problemAt(["allow", entry, "types", index], `is not a known type: ${suggest(type, known)}`),
    ),
  );
}

export function problemsOf(policy: Policy, runSamples: boolean): PolicyProblem[] {
  const unknown = unknownAllowedTypes(policy);
  if (unknown.length > 0) return unknown;
  const costly = [
    ...costlyPatterns(policy, "rules", ownRuleOptions(policy.rules)),
    ...costlyPatterns(policy, "allow", ALLOW_PATTERNS),
  ];
  if (costly.length > 0) return costly;
  if (sampleChars(policy) > MAX_SAMPLE_CHARS) {
    return [problemAt(["samples"], `with the rules' samples, have over ${MAX_SAMPLE_CHARS} characters: shorten them`)];
  }
  const compiled = compilePolicy(policy, new Map());
  try {
    return [...tooLarge(compiled), ...(runSamples ? failingSamples(compiled) : [])];
  } catch (error) {
    if (error instanceof TooMuchWork) return [problemAt(["samples"], error.message)];
    throw error;
  }
}

/**
 * All that a policy must pass before it goes live: the schema, the limits on its cost, its rules' samples and its own.
 * A stored policy is only parsed, so a new limit does not keep it from loading.
 */
export const checkPolicy = (source: unknown, options?: { samples?: boolean }): PolicyResult =>
  checkParsed(parsePolicy(source), options);

export function checkParsed(parsed: PolicyResult, { samples = true } = {}): PolicyResult {
  if (!parsed.ok) return parsed;
  const problems = problemsOf(parsed.policy, samples);
  return problems.length > 0 ? { ok: false, problems } : parsed;
}
