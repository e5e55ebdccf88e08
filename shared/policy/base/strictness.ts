import { entryOf } from "../../base/tables.ts";
import { dataType } from "../../detect/data-types.ts";
import type { AllowEntry } from "../../detect/rule-schema.ts";
import { DEFAULT_THRESHOLD } from "../../detect/types.ts";
import { ACTIONS, type Action } from "../common-schema.ts";
import { typesOf } from "../cross-check.ts";
import { asLadder } from "../effective.ts";
import type { Policy } from "../schema.ts";

/** A setting as the base has it and as the tenant would. */
export interface Comparison {
  policy: Policy;
  /** The last two steps of its path. */
  parent: string;
  key: string;
  base: unknown;
  own: unknown;
  /** The types whose actions are locked. */
  lockedTypes: string[];
  /** Whether a lock holds the weight of a type. */
  holdsWeight(type: string): boolean;
}

/** Gives the tenant's value if that is as strict as the base's, and otherwise what applies in its place. */
type Tighten = (comparison: Comparison) => unknown;
type Weighted = Pick<Policy["rules"][number], "id" | "type" | "weight">;
type Usual = (comparison: Comparison) => unknown;

export const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** `usual` is what applies where the base says nothing. */
const ranked =
  (rank: (value: never) => number, usual?: Usual): Tighten =>
  (comparison) => {
    const { base, own } = comparison;
    const floor = base ?? usual?.(comparison);
    return floor === undefined || rank(own as never) >= rank(floor as never) ? own : base;
  };

const lower = (usual?: Usual): Tighten => ranked((value: number) => -value, usual);
const higher = (usual?: Usual): Tighten => ranked((value: number) => value, usual);
/** The values from the loosest to the strictest. */
const inOrder = (values: unknown[], usual?: Usual): Tighten => ranked((value) => values.indexOf(value), usual);

/** A list of forms is as strict as the loosest of them. */
export const rankOfForms = (forms: Action | Action[]): number =>
  Math.min(...asLadder(forms).map((form) => ACTIONS.indexOf(form)));

export const usualAction = (policy: Policy, type: string): Action | Action[] =>
  entryOf(policy.actions, type) ?? (dataType(type).kind === "attribute" ? "allow" : "pseudonymize");

const coefficientOf = (policy: Policy, sink: string): number => entryOf(policy.sinks, sink)?.coefficient ?? 1;

/** A tenant may put an upstream or tool in any sink but one for which the base clears a locked type. */
const sinkChoice: Tighten = ({ policy, base, own, lockedTypes }) => {
  const actions = entryOf(policy.sinks, own as string)?.actions ?? {};
  const clears = (type: string): boolean =>
    Object.hasOwn(actions, type) && rankOfForms(actions[type]) < rankOfForms(usualAction(policy, type));
  return lockedTypes.length > 0 && !lockedTypes.some(clears) ? own : base;
};

/** A list of exceptions. `isHarmless` says which entries may be added all the same. */
const onlyShrinks =
  (isHarmless?: (entry: never, lockedTypes: string[], policy: Policy) => boolean): Tighten =>
  ({ policy, base = [], own, lockedTypes }) =>
    (own as never[]).filter(
      (entry) => (base as unknown[]).some((other) => isSame(entry, other)) || isHarmless?.(entry, lockedTypes, policy),
    );

/** A tenant adds rules and word lists, but does not replace the base's, nor weigh their finds below a weight that is held. */
const keepsEntries: Tighten = ({ policy, base, own, holdsWeight }) => {
  const inherited = new Map((base as { id: string }[]).map((entry) => [entry.id, { ...entry, samples: undefined }]));
  const isTooLight = ({ type, weight }: Weighted): boolean =>
    weight !== undefined &&
    holdsWeight(type) &&
    weight < (entryOf(policy.types, type)?.weight ?? dataType(type).weight);
  return (own as Weighted[]).map(
    (entry) => inherited.get(entry.id) ?? (isTooLight(entry) ? { ...entry, weight: undefined } : entry),
  );
};

const isOtherType = (name: string, lockedTypes: string[], types: ReadonlySet<string>): boolean =>
  lockedTypes.length > 0 && types.has(name) && !lockedTypes.includes(name);

const TOOL = String.raw`(?:upstreams\.[^.]+(?:\.tools\.[^.]+)?|localTools\.[^.]+)`;
const ACTION_TABLE = String.raw`(?:(?:(?:sinks|profiles)\.[^.]+|${TOOL})\.)?actions|${TOOL}\.arguments\.[^.]+`;
/** Paths are matched whole, since a tenant may name an upstream `results` or `actions`. */
const ACTION = new RegExp(String.raw`^(?:${ACTION_TABLE}|${TOOL}\.results\.actions)\.[^.]+$`);
/** Gives the type. What a tool's result shows the agent has not left yet, so `results` is not among them. */
export const ACTION_OR_THRESHOLD = new RegExp(String.raw`^(?:${ACTION_TABLE}|thresholds)\.([^.]+)$`);

/** By the setting's path. One that is not here has no stricter value, so a lock fixes it. */
export const STRICTER: [path: RegExp, tighten: Tighten][] = [
  [/^mode$/, inOrder(["observe", "enforce"])],
  [ACTION, ranked(rankOfForms, ({ policy, key }) => usualAction(policy, key))],
  [/^(upstreams|localTools)\..+\.sink$/, sinkChoice],
  [/^(upstreams|localTools)\..+\.allow$/, inOrder([true, false], () => true)],
  [/^(upstreams\.[^.]+\.)?media$/, inOrder(["allow", "withhold"], ({ policy }) => policy.media)],
  [/^(profiles\.[^.]+\.)?budget\.session$/, lower(({ policy }) => policy.budget.session)],
  [/(^|\.)budget\.onExceed$/, inOrder(["approve", "degrade", "block"], ({ policy }) => policy.budget.onExceed)],
  [/^budget\.charge$/, inOrder(["value", "occurrence"])],
  [/^(budget\.subject\.limit|sessions\.\w+Seconds|evidence\.(review|stop)From|alerts\.\w+)$/, lower()],
  [/^(budget\.(conservativeBelow|subject\.periodSeconds)|evidence\.risks\.\w+)$/, higher()],
  [/^thresholds\.[^.]+$/, lower(() => DEFAULT_THRESHOLD)],
  [/^types\.[^.]+\.weight$/, higher(({ parent }) => dataType(parent).weight)],
  [/^types\.[^.]+\.restore$/, inOrder(["always", "never"])],
  [/^sinks\.[^.]+\.coefficient$/, higher(({ policy, parent }) => coefficientOf(policy, parent))],
  [/^profiles\.[^.]+\.coefficients\.[^.]+$/, higher(({ policy, key }) => coefficientOf(policy, key))],
  [/^sessions\.require(Subject)?$/, inOrder([false, true])],
  [/^(replies|localTools\.[^.]+)\.restoreSecrets$/, inOrder([true, false], () => false)],
  [/^replies\.(types|rules)\.[^.]+$/, ({ base, own }) => base ?? own],
  [/^(replies\.(reveal|trustedHosts)|evidence\.processors)$/, onlyShrinks()],
  [/^(upstreams\.[^.]+\.)?disable$/, onlyShrinks((name, locked, policy) => isOtherType(name, locked, typesOf(policy)))],
  [
    /^allow$/,
    onlyShrinks(({ types }: AllowEntry, locked) =>
      Boolean(locked.length > 0 && types?.every((type) => !locked.includes(type))),
    ),
  ],
  [/^(rules|wordLists)$/, keepsEntries],
  [/^secrets$/, ({ own }) => own],
];
