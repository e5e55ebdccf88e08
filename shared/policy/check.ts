import type { Span } from "../base/text.ts";
import { checkSamples, expandSample, wholeValues } from "../detect/samples.ts";
import { type CompiledPolicy, compilePolicy } from "./compile.ts";
import { type PolicyResult, parsePolicy } from "./parse.ts";
import { formatPath, type PolicyProblem, type Steps } from "./problem.ts";

const problemAt = (steps: Steps, message: string): PolicyProblem => ({ path: formatPath(steps), steps, message });

const describe = (spans: readonly Span[]): string =>
  spans.map(({ start, end }) => `${start}-${end}`).join(", ") || "nothing";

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

/** All that a policy must pass before it goes live: the schema, its rules' samples and its own. */
export function checkPolicy(source: unknown): PolicyResult {
  const parsed = parsePolicy(source);
  if (!parsed.ok) return parsed;
  const problems = failingSamples(compilePolicy(parsed.policy, new Map()));
  return problems.length > 0 ? { ok: false, problems } : parsed;
}
