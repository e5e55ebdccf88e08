import { parsePattern } from "../patterns/parse.ts";
import { FEW_PATTERNS, PatternSet, type Tuning } from "../patterns/pattern-set.ts";
import { allowList } from "./allow-list.ts";
import { BUILT_IN_RULES, CHECKS } from "./catalog.ts";
import type { Disguise } from "./disguises/disguise.ts";
import { ENCODINGS } from "./disguises/encodings.ts";
import { SPELLINGS } from "./disguises/spellings.ts";
import { compileSecrets, compileWordLists, type ExactValues } from "./exact-values.ts";
import type { Rule } from "./rule-schema.ts";
import { DEFAULT_THRESHOLD, type DetectionOptions } from "./types.ts";

/** What replies are checked for unless a policy asks for more. */
export const SECRET_TYPES = ["secret", "internal_host"];

const ENTRIES = [...BUILT_IN_RULES, ...ENCODINGS, ...SPELLINGS];
const MANY_PATTERNS: Tuning = {
  cacheBytes: 3 * 2 ** 20,
  streamCacheBytes: 5 * 2 ** 20,
  usualInStreams(index) {
    const entry = ENTRIES[index];
    return "readings" in entry ? entry.hidesSecrets : SECRET_TYPES.includes(entry.type);
  },
};

export interface CompiledRules {
  /** By the index that a match reports. */
  entries: readonly (Rule | Disguise)[];
  patterns: PatternSet;
}

function compileRules(entries: readonly (Rule | Disguise)[], tuning: Tuning): CompiledRules {
  const patterns = entries.map(({ pattern, ignoreCase }) => parsePattern(pattern, ignoreCase));
  return { entries, patterns: new PatternSet(patterns, tuning) };
}

/** Compiled once, for all tenants. */
export const BUILT_IN = compileRules(ENTRIES, MANY_PATTERNS);

/** All that one tenant looks for, and lets pass. */
export class Rulebook {
  readonly ownRules: CompiledRules | undefined;
  readonly exact: ExactValues[];
  readonly allows: ReturnType<typeof allowList>;
  readonly ownIds: ReadonlySet<string>;
  readonly disabled: ReadonlySet<string>;
  readonly #thresholds: ReadonlyMap<string, number>;

  constructor({ rules = [], wordLists = [], secrets = [], allow = [], thresholds = {}, disable }: DetectionOptions) {
    const unchecked = rules.find(({ check }) => check !== undefined && !Object.hasOwn(CHECKS, check));
    if (unchecked)
      throw new Error(`Rule ${unchecked.id} names no known check. Use one of: ${Object.keys(CHECKS).join(", ")}.`);
    this.ownRules = rules.length > 0 ? compileRules(rules, FEW_PATTERNS) : undefined;
    this.exact = [...compileSecrets(secrets), ...compileWordLists(wordLists)];
    this.allows = allowList(allow);
    this.ownIds = new Set([...rules, ...wordLists].map(({ id }) => id));
    this.disabled = new Set(disable);
    this.#thresholds = new Map(Object.entries(thresholds));
  }

  threshold(type: string): number {
    return this.#thresholds.get(type) ?? DEFAULT_THRESHOLD;
  }
}
