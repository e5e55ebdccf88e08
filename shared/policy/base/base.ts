import * as z from "zod";
import { crossCheck } from "../cross-check.ts";
import { isRecord, overlay, type PolicyResult, parsePolicy } from "../parse.ts";
import { PRESETS } from "../presets.ts";
import { type PolicyProblem, problemAt } from "../problem.ts";
import { type Policy, type PolicySource, policySchema } from "../schema.ts";
import { applyLocks, lockProblems } from "./locks.ts";

/** A policy that tenants' policies extend, with the settings that they may only tighten. */
export interface Base {
  /** As written, less `locked`. */
  source: PolicySource;
  policy: Policy;
  locked: string[];
}

type BaseResult = { ok: true; base: Base } | { ok: false; problems: PolicyProblem[] };

const lockedSchema = z.array(z.string()).max(200).default([]);

/** A base is written as a policy with one more setting, `locked`. */
export function parseBase(written: unknown, parse: (source: unknown) => PolicyResult = parsePolicy): BaseResult {
  const { locked: given, ...source } = isRecord(written) ? written : {};
  const { data: locked } = lockedSchema.safeParse(given);
  if (!locked) return { ok: false, problems: [problemAt(["locked"], 'use a list like ["mode", "actions.email"]')] };
  const parsed = parse(source);
  if (!parsed.ok) return parsed;
  const problems = lockProblems(parsed.policy, locked);
  return problems.length > 0 ? { ok: false, problems } : { ok: true, base: { source, policy: parsed.policy, locked } };
}

/** The lists that a tenant adds to. Any other list of its own replaces the base's. */
const ADDED_TO = ["rules", "wordLists", "allow", "secrets", "disable"] as const;

/** With its presets written out, so that a tenant's presets lie over the base. One that is not known stays, to be refused. */
function withPresets(source: Record<string, unknown>): Record<string, unknown> {
  const { data: names } = policySchema.shape.extends.safeParse(source.extends);
  const layers = [...(names ?? []).map((name): unknown => PRESETS[name]), source, names ? { extends: [] } : {}];
  return layers.reduce(overlay, {}) as Record<string, unknown>;
}

const idOf = (entry: unknown): unknown => (isRecord(entry) && "id" in entry ? entry.id : JSON.stringify(entry));

/** A base's samples were run on the base. A tenant that allows one of their values has done nothing wrong. */
function merge({ source }: Base, own: Record<string, unknown>): unknown {
  const rules = source.rules?.map(({ samples: _, ...rule }) => rule);
  const [under, over] = [withPresets({ ...source, rules, samples: undefined }), withPresets(own)];
  const lists = ADDED_TO.flatMap((key) => {
    const [inherited, added] = [under[key], over[key]];
    if (!Array.isArray(inherited) || !Array.isArray(added)) return [];
    const ids = new Set(added.map(idOf));
    // The tenant's come first, so that a problem's path is right for its file.
    return [[key, [...added, ...inherited.filter((entry) => !ids.has(idOf(entry)))]]];
  });
  return overlay(overlay(under, over), Object.fromEntries(lists));
}

type Extended = PolicyResult & {
  /** Where the tenant's policy is looser than a locked setting. The base's value applies there. */
  loosened: PolicyProblem[];
};

/** What a tenant's policy comes to over its base, if it has one. */
export function parseOver(base: Base | undefined, own: unknown): Extended {
  const parsed = parsePolicy(base && isRecord(own) ? merge(base, own) : own);
  if (!parsed.ok || !base) return { ...parsed, loosened: [] };
  const { policy, loosened } = applyLocks(base.policy, base.locked, parsed.policy);
  const problems = loosened.length > 0 ? crossCheck(policy) : [];
  return problems.length > 0 ? { ok: false, problems, loosened } : { ok: true, policy, loosened };
}

/** The same for a policy that is about to be deployed, which may loosen nothing. */
export function parseDraft(base: Base | undefined, own: unknown): PolicyResult {
  const result = parseOver(base, own);
  return result.loosened.length > 0 ? { ok: false, problems: result.loosened } : result;
}
