import { entryOf } from "../../base/tables.ts";
import type { EvidenceSettings } from "../../policy/purpose-schema.ts";
import { isStore } from "../../policy/tools/sinks.ts";
import type { EvidenceBook } from "./book.ts";
import { hasTag, isUnrestricted, namesIn, type Piece, purposesOf } from "./piece.ts";
import { type EvidenceRule, type EvidenceUse, RANKS, RULES } from "./use.ts";

/** Where evidence is about to go. Reasoning, the answer and a display go back to the caller, which has it already. */
export interface Outlet {
  kind: "model" | "tool" | "store" | "display" | "reasoning" | "answer";
  /** The upstream or local tool. */
  name?: string;
  sink?: string;
}

/** A tool that writes memory or a log is a store. */
export const kindOfOutlet = (kind: Outlet["kind"], sink: string | undefined): Outlet["kind"] =>
  isStore(sink ?? "") ? "store" : kind;

/** The name that the policy has for the owner of a tool: an upstream, or a local tool itself. */
export const nameOfOwner = (owner: string): string => owner.replace(/^local tool /, "");

/** One piece in one step. */
export interface Sighting {
  piece: Piece;
  outlet: Outlet;
  place: EvidenceUse["place"];
  found: NonNullable<EvidenceUse["found"]>;
  cited: boolean;
  facets?: ReadonlySet<string>;
  /** It comes with placeholders, which a tool gets restored. */
  hasPlaceholders?: boolean;
}

export interface Circumstances {
  book: EvidenceBook;
  settings: EvidenceSettings;
  purpose: string | undefined;
  now: number;
  /** The judge was asked and gave no answer. */
  judgeFailed?: boolean;
}

/** What is to be done about a conflict, mildest first. */
const MEASURES = ["record", "granted", "cut", "review", "stop"] as const;

export interface Conflict {
  rule: EvidenceRule;
  risk: number;
  measure: (typeof MEASURES)[number];
  /** Names it for a reviewer's ruling, within its session. */
  topic: string;
  reviewed?: true;
}

export interface Assessed extends Sighting {
  conflict?: Conflict;
  /** The recipient does not get it. */
  isLeftOut?: boolean;
}

export const mayBeWaived = (rule: EvidenceRule): boolean =>
  RULES[rule].rank !== "law" && RULES[rule].rank !== "refusal";

function exceedsNeeds({ facets = new Set() }: Sighting, { settings, purpose }: Circumstances): boolean {
  const needs = entryOf(settings.purposes, purpose);
  const exceeds = (kind: "type" | "field", needed: string[] | undefined): boolean =>
    needed !== undefined && namesIn(facets, kind).some((name) => !needed.includes(name));
  return exceeds("type", needs?.types) || exceeds("field", needs?.fields);
}

function rulesBrokenBy(sighting: Sighting, around: Circumstances): EvidenceRule[] {
  const { piece, outlet, found } = sighting;
  const { book, settings, purpose, now } = around;
  const tagged = (tag: string): boolean => hasTag(piece, tag);
  const among = (names: string[] | undefined, ...wanted: (string | undefined)[]): boolean =>
    names?.some((name) => wanted.includes(name)) === true;
  const consent = book.consentOf(piece, purpose);
  const isRestricted = !isUnrestricted(piece);
  const authorised = !isRestricted || among(purposesOf(piece), purpose) || consent === "granted";
  const quoted = found === "content" && isRestricted;
  const broken: Record<Exclude<EvidenceRule, "no_linking">, boolean> = {
    erased: book.isErased(piece),
    restricted_tag: piece.tags.some((tag) => {
      const { onlyFor, neverTo } = entryOf(settings.tags, tag) ?? {};
      return (onlyFor !== undefined && !among(onlyFor, purpose)) || among(neverTo, outlet.name, outlet.sink);
    }),
    expired: piece.expiresAt !== undefined && piece.expiresAt <= now,
    withdrawn: consent === "withdrawn",
    no_purpose: purpose === undefined && isRestricted && outlet.kind !== "display",
    other_purpose: purpose !== undefined && !authorised,
    no_retention: tagged("no_retention") && outlet.kind === "store",
    no_sharing: tagged("no_sharing") && outlet.name !== undefined && !among(settings.processors, outlet.name),
    pseudonymized: tagged("pseudonymized") && outlet.kind === "tool" && sighting.hasPlaceholders === true,
    judged: found === "judge" && !around.judgeFailed,
    judge_failed: found === "judge" && around.judgeFailed === true,
    quoted_in_store:
      quoted && outlet.kind === "store" && !among(entryOf(settings.purposes, purpose)?.stores, outlet.sink),
    quoted_in_reasoning: quoted && outlet.kind === "reasoning",
    not_needed: isRestricted && exceedsNeeds(sighting, around),
  };
  return (Object.keys(broken) as (keyof typeof broken)[]).filter((rule) => broken[rule]);
}

function conflictOver(
  rule: EvidenceRule,
  { piece, outlet }: Sighting,
  { book, settings, purpose }: Circumstances,
): Conflict {
  const topic = JSON.stringify([piece.ref, rule, purpose, outlet.kind, outlet.name]);
  if (!mayBeWaived(rule)) return { rule, risk: 1, measure: "stop", topic };
  const risk = settings.risks[(rule === "judge_failed" ? "judged" : rule) as keyof typeof settings.risks];
  // It is cut out of the reasoning as that streams, so there is nothing left to stop or to rule on.
  if (rule === "quoted_in_reasoning")
    return { rule, risk, measure: risk >= settings.reviewFrom ? "cut" : "record", topic };
  const ruling = book.rulings.get(topic);
  if (ruling) return { rule, risk, measure: ruling === "granted" ? "granted" : "stop", topic, reviewed: true };
  const measure = risk >= settings.stopFrom ? "stop" : risk >= settings.reviewFrom ? "review" : "record";
  return { rule, risk, measure, topic };
}

/** The conflict that calls for the sternest measure, and of those the one whose rule ranks highest. */
function gravest(conflicts: Conflict[]): Conflict | undefined {
  const rankOf = ({ rule }: Conflict): number => RANKS.indexOf(RULES[rule].rank);
  return conflicts.sort(
    (a, b) => MEASURES.indexOf(b.measure) - MEASURES.indexOf(a.measure) || rankOf(a) - rankOf(b),
  )[0];
}

export const holdsUp = (conflict: Conflict | undefined): boolean =>
  conflict?.measure === "stop" || conflict?.measure === "review";

/** Whether a piece may go somewhere, whatever is quoted of it and whatever goes with it. */
export function mayGo(piece: Piece, outlet: Outlet, around: Circumstances): boolean {
  const sighting: Sighting = { piece, outlet, place: "request", found: "derived", cited: false };
  return !rulesBrokenBy(sighting, around).some((rule) => holdsUp(conflictOver(rule, sighting, around)));
}

/** Whether a piece has a tag that keeps it from some tools. */
export const limitsTools = (piece: Piece, { tags }: EvidenceSettings): boolean =>
  ["no_sharing", "no_retention", "pseudonymized"].some((tag) => hasTag(piece, tag)) ||
  piece.tags.some((tag) => entryOf(tags, tag)?.neverTo !== undefined);

/** Holds everything that one step uses against the rules. */
export function assess(sightings: readonly Sighting[], around: Circumstances): Assessed[] {
  const assessed = sightings.map((sighting): Assessed => {
    const conflicts = rulesBrokenBy(sighting, around).map((rule) => conflictOver(rule, sighting, around));
    return { ...sighting, conflict: gravest(conflicts) };
  });
  // What is stopped anyway is not there to be linked.
  const linked = assessed.filter(({ piece, conflict }) => hasTag(piece, "no_linking") && conflict?.measure !== "stop");
  if (new Set(linked.map(({ piece }) => piece.subject)).size < 2) return assessed;
  for (const each of linked) {
    each.conflict = gravest([conflictOver("no_linking", each, around), ...(each.conflict ? [each.conflict] : [])]);
  }
  return assessed;
}

const MAX_ALTERNATIVES = 3;

/** The first few other pieces about the same subject that could go the same way. */
export function alternativesTo(stopped: Assessed, around: Circumstances, excluded: ReadonlySet<Piece>): Piece[] {
  const usable: Piece[] = [];
  for (const piece of around.book.registered()) {
    if (piece.subject !== stopped.piece.subject || excluded.has(piece)) continue;
    const sighting: Sighting = { ...stopped, piece, found: "content", facets: undefined };
    if (rulesBrokenBy(sighting, around).length === 0 && usable.push(piece) === MAX_ALTERNATIVES) break;
  }
  return usable;
}
