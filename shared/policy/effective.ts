import { entryOf } from "../base/tables.ts";
import { dataType } from "../detect/data-types.ts";
import type { OnExceed, Profile } from "./budget-schema.ts";
import { ACTIONS, type Action, type Actions } from "./common-schema.ts";
import type { CompiledPolicy } from "./compile.ts";
import { toolRulesOf } from "./cross-check.ts";
import { shareDisclosed, toUnits, type Units } from "./price.ts";
import type { EvidenceSettings } from "./purpose-schema.ts";

/** A `store` is memory or a log; the `agent` receives a tool's result; a `display` shows values to the end user. */
export type DestinationKind = "model" | "store" | "tool" | "agent" | "display";

export interface Destination {
  kind: DestinationKind;
  /** Each recipient pays for a value once. For the agent: the upstream that the result comes from. */
  recipient: string;
  /** The upstream, for secrets that may only go back to it. */
  upstream?: string;
  sink: string;
  /** Its own rules, the most specific last. */
  actions: (Actions | undefined)[];
  /** Where in the policy a type would be cleared for it. */
  policyPath: string;
  /** Its calls resend what came before, which must be rewritten as it was. */
  history?: boolean;
  /** It is told what placeholders are. */
  note?: boolean;
  /** It would take a note on withheld evidence for data, and embed or draw it. */
  takesNoNotes?: boolean;
}

/** Who is calling, as far as it changes what applies. */
export interface CallerLimits {
  /** The key's profile. */
  profile?: string;
  /** The request's wishes, which can only tighten. */
  stricterProfile?: string;
  budget?: number;
}

/** All that the decision needs of the policy for one caller and destination, as plain data. */
export interface EffectivePolicy {
  kind: DestinationKind;
  recipient: string;
  upstream?: string;
  sink: string;
  policyPath: string;
  /** Under which name its passages are remembered, if they are. */
  history?: string;
  note?: boolean;
  takesNoNotes?: boolean;
  coefficient: number;
  /** The forms of each type, best first. A tool that is not cleared for a type has none. */
  ladders: Record<string, Action[]>;
  /** The types whose placeholders become stand-ins in texts that are embedded or ranked. */
  substitutedInDocuments: string[];
  /** The keys that the policy's own rules for fields name, which may therefore stand in errors and records. */
  namedFields: string[];
  typeWeights: Record<string, number>;
  /** By id and type, with a space between them, since a built-in rule for another type may have the same id. */
  ruleWeights: Record<string, number>;
  limit: Units;
  conservativeBelow: Units;
  costlyAbove: Units;
  onExceed: OnExceed;
  chargeOccurrences: boolean;
  /** The types, rules and finders that its upstream turns off. */
  disabled?: string[];
  neverRestored: string[];
  /** Tool-found types that the end user may read in a reply, and what the display's coefficient is. */
  revealed: string[];
  displayCoefficient: number;
  evidence: EvidenceSettings;
}

export const DISPLAY_SINK = "user";
/** The end user's screen. */
export const DISPLAY: Destination = {
  kind: "display",
  recipient: DISPLAY_SINK,
  sink: DISPLAY_SINK,
  actions: [],
  policyPath: `sinks.${DISPLAY_SINK}`,
};

const UNKNOWN_COEFFICIENT = 1;
const DEFAULT_LADDER: Action[] = ["generalize", "pseudonymize"];

export const asLadder = (forms: Action | Action[]): Action[] => (typeof forms === "string" ? [forms] : forms);

const strictness = (forms: Action | Action[]): number => ACTIONS.indexOf(asLadder(forms)[0]);

function defaultAction({ kind }: Destination, type: string): Action | undefined {
  if (kind === "tool") return undefined;
  if (kind === "display") return "allow";
  return kind === "model" && dataType(type).kind === "attribute" ? "allow" : "pseudonymize";
}

/** Only a model's reply can turn a stand-in back, and only an identifier has one. */
const takesStandIn = ({ kind }: Destination, type: string): boolean =>
  (kind === "model" || kind === "tool") && dataType(type).kind === "identifier";

/** A placeholder ruins a text's vector, so only the upstream's own `actions` can ask for one there. */
const substitutesInDocuments = (destination: Destination, type: string): boolean =>
  destination.kind === "model" &&
  takesStandIn(destination, type) &&
  !destination.actions.some((table) => asLadder(entryOf(table, type) ?? []).includes("pseudonymize"));

function namedFieldsOf({ settings }: CompiledPolicy): string[] {
  const paths = [...toolRulesOf(settings)].flatMap(([, rules]) => [
    ...Object.keys({ ...rules.arguments, ...rules.results?.fields }),
    ...(rules.allowArguments ?? []),
    ...(rules.results?.keep ?? []),
  ]);
  return [...new Set(paths.flatMap((path) => path.match(/[^$.*[\]'"]+/g) ?? []))];
}

function ladderFor(policy: CompiledPolicy, destination: Destination, profiles: Profile[], type: string): Action[] {
  const { settings } = policy;
  const { kind } = destination;
  const [own, stricter] = profiles.map((profile) => entryOf(profile.actions, type));
  const general = kind === "model" || kind === "store";
  if (kind === "display" && (type === "secret" || entryOf(settings.types, type)?.restore === "never"))
    return ["pseudonymize"];
  if (kind === "tool" && (own === "block" || stricter === "block")) return ["block"];

  const tables = [general ? settings.actions : undefined, entryOf(settings.sinks, destination.sink)?.actions];
  const stated = [...tables, ...destination.actions].map((table) => entryOf(table, type));
  // A general `allow` is meant for models. What is stored outlives the call, so it needs its own.
  if (kind === "store" && stated[0] && strictness(stated[0]) < strictness("pseudonymize")) stated[0] = undefined;
  let forms = stated.findLast((entry) => entry !== undefined) ?? defaultAction(destination, type);
  if (forms === undefined) return [];
  if (general && own && (kind === "model" || strictness(own) > strictness(forms))) forms = own;
  if (general && stricter && strictness(stricter) > strictness(forms)) forms = stricter;
  if (typeof forms !== "string" || kind === "tool") return asLadder(forms);

  const best = forms;
  const fallbacks = entryOf(settings.types, type)?.ladder ?? DEFAULT_LADDER;
  return [best, ...fallbacks.filter((form) => shareDisclosed(form) < shareDisclosed(best))];
}

export function effectivePolicyFor(
  policy: CompiledPolicy,
  destination: Destination,
  caller: CallerLimits,
): EffectivePolicy {
  const { settings } = policy;
  const { actions: _, history, ...identity } = destination;
  const profiles = [caller.profile, caller.stricterProfile].map((name) => entryOf(settings.profiles, name) ?? {});
  const [own, stricter] = profiles;
  const coefficientOf = (sink: string): number =>
    Math.max(
      entryOf(own.coefficients, sink) ?? entryOf(settings.sinks, sink)?.coefficient ?? UNKNOWN_COEFFICIENT,
      entryOf(stricter.coefficients, sink) ?? 0,
    );
  const limits = [own.budget?.session ?? settings.budget.session, stricter.budget?.session, caller.budget];
  const limit = toUnits(Math.min(...limits.map((points) => points ?? Number.POSITIVE_INFINITY)));
  const types = [...policy.types];
  const byType = <T>(read: (type: string) => T): Record<string, T> =>
    Object.fromEntries(types.map((type) => [type, read(type)]));
  const isOfUpstream = destination.policyPath.startsWith("upstreams.");
  const upstream = isOfUpstream
    ? entryOf(settings.upstreams, destination.upstream ?? destination.recipient)
    : undefined;
  const weighted = [...settings.rules, ...settings.wordLists].filter((rule) => rule.weight !== undefined);

  return {
    ...identity,
    history: history ? `${destination.recipient}/${caller.profile ?? ""}` : undefined,
    coefficient: destination.kind === "agent" ? 0 : coefficientOf(destination.sink),
    ladders: byType((type) =>
      ladderFor(policy, destination, profiles, type).map((form) =>
        form === "substitute" && !takesStandIn(destination, type) ? "pseudonymize" : form,
      ),
    ),
    substitutedInDocuments: types.filter((type) => substitutesInDocuments(destination, type)),
    namedFields: namedFieldsOf(policy),
    typeWeights: byType((type) => entryOf(settings.types, type)?.weight ?? dataType(type).weight),
    ruleWeights: Object.fromEntries(weighted.map((rule) => [`${rule.id} ${rule.type}`, rule.weight as number])),
    limit,
    conservativeBelow: Math.round(limit * settings.budget.conservativeBelow),
    costlyAbove: Math.round(limit * settings.approvals.sample.spentAbove),
    onExceed: stricter.budget?.onExceed === "block" ? "block" : (own.budget?.onExceed ?? settings.budget.onExceed),
    chargeOccurrences: settings.budget.charge === "occurrence",
    disabled: upstream?.disable,
    neverRestored: types.filter((type) => entryOf(settings.types, type)?.restore === "never"),
    revealed: settings.replies.reveal,
    displayCoefficient: coefficientOf(DISPLAY_SINK),
    evidence: settings.evidence,
  };
}
