import { typesOf } from "../cross-check.ts";
import { isRecord } from "../parse.ts";
import { type PolicyProblem, problemAt, suggest } from "../problem.ts";
import { type Policy, policySchema } from "../schema.ts";
import { guardedTypesOf } from "./guarded-types.ts";
import { ACTION_OR_THRESHOLD, isSame, STRICTER } from "./strictness.ts";

const BY_TYPE = /^(?:actions|thresholds|types|replies\.types)\.([^.]+)$/;

const childOf = (value: unknown, key: string): unknown =>
  isRecord(value) && Object.hasOwn(value, key) ? value[key] : undefined;

function problemWith(base: Policy, lock: string): string | undefined {
  const type = BY_TYPE.exec(lock)?.[1];
  const types = [...typesOf(base)];
  if (type) return types.includes(type) ? undefined : `names no known type: ${suggest(type, types)}`;
  const [first, ...rest] = lock.split(".");
  const settings = Object.keys(policySchema.shape);
  if (!settings.includes(first)) return `names no setting: ${suggest(first, settings)}`;
  const isSet = rest.length === 0 || rest.reduce(childOf, childOf(base, first)) !== undefined;
  return isSet ? undefined : "names nothing that the base sets: give it a value, or check the spelling";
}

/** A misspelt lock would hold nothing. */
export const lockProblems = (base: Policy, locked: string[]): PolicyProblem[] =>
  locked.flatMap((lock, index) => {
    const problem = problemWith(base, lock);
    return problem ? problemAt(["locked", index], problem) : [];
  });

const isWithin = (path: string, lock: string): boolean => path === lock || path.startsWith(`${lock}.`);

/** The other settings by which a locked one could be got around. They are held with it. */
const HELD_WITH: [lock: string, others: RegExp][] = [
  [
    "budget.session",
    /^profiles\.[^.]+\.(budget\.session|coefficients\..+)$|^(types|sinks)\.[^.]+\.(weight|coefficient)$/,
  ],
  ["budget.onExceed", /^profiles\.[^.]+\.budget\.onExceed$/],
  ["media", /^upstreams\.[^.]+\.media$/],
  ["disable", /^upstreams\.[^.]+\.disable$/],
  ["actions.secret", /\.restoreSecrets$/],
];
const HELD_WITH_ACTIONS =
  /^(?:allow|rules|wordLists|(?:upstreams\.[^.]+\.)?disable|(?:upstreams|localTools)\..+\.sink)$/;
/** What the base clears for an upstream is cleared for that address. */
const ADDRESS = /^upstreams\.[^.]+\.url$/;

const REFUSED = "is locked by the base policy, and this would loosen it: remove it, or ask the operator";

/**
 * Puts the base's value wherever a tenant's policy is looser than a locked setting. With `actions.email` locked at `mask`:
 *
 *     actions.email: "block"                 stays
 *     upstreams.crm.actions.email: "allow"   goes, since it would get around the lock
 */
export function applyLocks(
  policy: Policy,
  locked: string[],
  own: Policy,
): { policy: Policy; loosened: PolicyProblem[] } {
  if (locked.length === 0) return { policy: own, loosened: [] };
  const isLocked = (path: string): boolean => locked.some((lock) => isWithin(path, lock));
  const types = [...new Set([...typesOf(policy), ...typesOf(own)])].filter((type) => isLocked(`actions.${type}`));
  const others = HELD_WITH.filter(([lock]) => isLocked(lock));
  const holdsWeight = (type: string): boolean => isLocked("budget.session") || isLocked(`types.${type}.weight`);
  const holdsWeights = [...typesOf(own)].some(holdsWeight);
  const isHeld = (path: string, base: unknown): boolean =>
    // Observing would undo every lock.
    path === "mode" ||
    others.some(([, pattern]) => pattern.test(path)) ||
    (holdsWeights && (path === "rules" || path === "wordLists")) ||
    types.includes(ACTION_OR_THRESHOLD.exec(path)?.[1] ?? "") ||
    (types.length > 0 && (HELD_WITH_ACTIONS.test(path) || (base !== undefined && ADDRESS.test(path))));
  const loosened: PolicyProblem[] = [];

  function hold(steps: string[], base: unknown, value: unknown): unknown {
    const path = steps.map((step) => step.replaceAll(".", "_")).join(".");
    if (isRecord(value)) {
      const before = loosened.length;
      const entries = Object.entries(value).map(([key, item]) => [
        key,
        hold([...steps, key], childOf(base, key), item),
      ]);
      // Part of an upstream is of no use, so one that a lock does not allow goes whole.
      if (base === undefined && loosened.length > before && isLocked(path)) {
        loosened.splice(before, Number.POSITIVE_INFINITY, problemAt(steps, REFUSED));
        return undefined;
      }
      return Object.fromEntries(entries.filter(([, item]) => item !== undefined));
    }
    const isNamed = isLocked(path);
    if (!(isNamed || isHeld(path, base)) || isSame(base, value)) return value;
    const [parent, key] = ["", ...steps].slice(-2);
    const tighten = STRICTER.find(([pattern]) => pattern.test(path))?.[1];
    // A list that is locked by name takes no exception, whatever its type.
    const lockedTypes = isNamed ? [] : types;
    const kept = tighten ? tighten({ policy, parent, key, base, own: value, lockedTypes, holdsWeight }) : base;
    if (isSame(kept, value)) return value;
    loosened.push(problemAt(steps, REFUSED));
    return kept;
  }

  const held = hold([], policy, own) as Policy;
  const guarded = guardedTypesOf(policy, types, held);
  return { policy: guarded ? { ...held, guarded } : held, loosened };
}
