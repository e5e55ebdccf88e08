import { tableBytes } from "#pattern-tables";
import { readArrayFile } from "../base/array-file.ts";
import { MB } from "../base/memory.ts";
import { BuiltSet } from "../patterns/built/built-set.ts";
import { GATE_BYTES } from "../patterns/built/gate.ts";
import { compileOwn, type OwnOptions } from "../patterns/own-patterns.ts";
import type { Patterns } from "../patterns/search.ts";
import { CACHE_SLACK } from "../patterns/state-cache.ts";
import { AllowList, contextSteps } from "./allow-list.ts";
import { ENTRIES, parseEntry, patternNames } from "./built-in.ts";
import { CHECKS } from "./catalog.ts";
import type { Disguise } from "./disguises/disguise.ts";
import { compileSecrets, compileWordLists, type ExactValues, type WordLists } from "./exact-values.ts";
import { guarding } from "./overlaps.ts";
import type { Rule } from "./rule-schema.ts";
import { type Contenders, DEFAULT_THRESHOLD, type DetectionOptions, type Finding, type Place } from "./types.ts";

/** What replies are checked for unless a policy asks for more. */
export const SECRET_TYPES = ["secret", "internal_host"];

const STREAM_STATES_BYTES = 5.5 * MB;
/** The most that the built-in rules' state caches take, out of `SHARES.resident`. */
export const AUTOMATA_BYTES = GATE_BYTES + STREAM_STATES_BYTES;

export interface CompiledRules {
  /** By the index that a match reports. */
  entries: readonly (Rule | Disguise)[];
  patterns: Patterns;
}

export const builtInPatterns = (): Patterns =>
  new BuiltSet(readArrayFile(tableBytes), {
    names: patternNames(),
    parse: parseEntry,
    streamCacheBytes: STREAM_STATES_BYTES / CACHE_SLACK,
    usualInStreams(index) {
      const entry = ENTRIES[index];
      return "readings" in entry ? entry.hidesSecrets : SECRET_TYPES.includes(entry.type);
    },
  });

/** Compiled once, for all tenants. */
export const BUILT_IN: CompiledRules = { entries: ENTRIES, patterns: builtInPatterns() };

const MATCH_STEPS = 20;
/** A check may read the value several times. */
const CHECK_STEPS = 100;
/** A rule's place in sets and maps, and a context word's copy in lower case. */
const NAME_BYTES = 120;

export const ownRuleOptions = (rules: readonly Rule[]): OwnOptions => ({
  subject: "rules",
  matchSteps(index) {
    const { context, check, minEntropy } = rules[index];
    return MATCH_STEPS + contextSteps(context) + (check || minEntropy ? CHECK_STEPS : 0);
  },
});

/** All that one tenant looks for, and lets pass. */
export class Rulebook {
  readonly ownRules: CompiledRules | undefined;
  /** The most that it keeps alive, besides the options that it was made from. */
  readonly bytes: number;
  /** The part of that which the exact secrets take. */
  readonly secretBytes: number;
  readonly ownIds: ReadonlySet<string>;
  readonly disabled: ReadonlySet<string>;
  readonly contenders: Contenders | undefined;
  readonly #secrets: ExactValues[];
  readonly #wordLists: WordLists[];
  readonly #allowList: AllowList;
  readonly #thresholds: ReadonlyMap<string, number>;

  constructor(options: DetectionOptions) {
    const { rules = [], wordLists = [], secrets = [], allow = [], thresholds = {}, disable, guarded } = options;
    const unchecked = rules.find(({ check }) => check !== undefined && !Object.hasOwn(CHECKS, check));
    if (unchecked)
      throw new Error(`Rule ${unchecked.id} names no known check. Use one of: ${Object.keys(CHECKS).join(", ")}.`);
    const own = rules.length > 0 ? compileOwn(rules, ownRuleOptions(rules)) : undefined;
    const exact = compileSecrets(secrets);
    this.ownRules = own && { entries: rules, patterns: own.set };
    this.#secrets = exact;
    this.#wordLists = compileWordLists(wordLists);
    this.#allowList = new AllowList(allow);
    this.ownIds = new Set([...rules, ...wordLists].map(({ id }) => id));
    this.disabled = new Set(disable);
    this.contenders = guarded && guarding(guarded);
    this.#thresholds = new Map(Object.entries(thresholds));
    const names = this.ownIds.size + this.disabled.size + rules.flatMap(({ context }) => context ?? []).length;
    this.secretBytes = exact.reduce((sum, { literals }) => sum + literals.bytes, 0);
    const parts = [own, ...this.#wordLists, this.#allowList];
    this.bytes = parts.reduce((sum, part) => sum + (part?.bytes ?? 0), names * NAME_BYTES + this.secretBytes);
  }

  /** The exact secrets and word lists of some types, or of all. */
  exactValues(types?: ReadonlySet<string>): ExactValues[] {
    const isWanted = (type: string): boolean => types?.has(type) ?? true;
    return [...(isWanted("secret") ? this.#secrets : []), ...this.#wordLists.flatMap((lists) => lists.of(isWanted))];
  }

  allows(finding: Finding, text: string, place?: Place): boolean {
    return this.#allowList.allows(finding, text, place);
  }

  threshold(type: string): number {
    return this.#thresholds.get(type) ?? DEFAULT_THRESHOLD;
  }
}
