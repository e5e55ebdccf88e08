import { MAX_FINDINGS_PER_CALL } from "../base/limits.ts";
import { Refusal } from "../base/refusal.ts";
import type { Match, Search } from "../patterns/search.ts";
import { findNamedAfterwards } from "./answers/afterwards.ts";
import { findAnswers } from "./answers/answers.ts";
import { CleanTexts } from "./clean-texts.ts";
import { isNotation } from "./code/notation.ts";
import type { TextBefore } from "./code/passages.ts";
import { findByField } from "./context/fields.ts";
import { DATA_TYPES } from "./data-types.ts";
import { mayBeDressed, Undresser, undress } from "./decoration/undress.ts";
import { explainsTool } from "./definitions.ts";
import { isDisabled } from "./disabled.ts";
import type { Disguise } from "./disguises/disguise.ts";
import { findUnmasked } from "./disguises/unmasked-findings.ts";
import { mayBeMasked } from "./disguises/unmasker.ts";
import type { ExactValues } from "./exact-values.ts";
import { readWithPacks } from "./languages/read-with-packs.ts";
import { isMachineId } from "./machine-ids.ts";
import { settleOverlaps, strongest } from "./overlaps.ts";
import { findInColumns } from "./records/columns.ts";
import { findByLabels } from "./records/layouts.ts";
import { findOnNextPage } from "./records/pages.ts";
import { findInResult } from "./records/rows.ts";
import { isTelling } from "./records/telling.ts";
import { BUILT_IN, type CompiledRules, type Rulebook, SECRET_TYPES } from "./rulebook.ts";
import { CONTEXT_CHARS, scoreMatch } from "./score-match.ts";
import { isUserInfo } from "./secrets/connections.ts";
import { secretInField } from "./secrets/fields.ts";
import { keptAt, tagProse } from "./tagger/tagger.ts";
import type { Contenders, Finding, Place } from "./types.ts";

/** How many disguises may lie one inside another. */
const MAX_DEPTH = 3;
/** Well over what a call may hold, since some overlap. Going on would only fill the memory. */
const MAX_CANDIDATES = 3 * MAX_FINDINGS_PER_CALL;
/** Built-in types that rules find without help from the tagger or from labels. */
const RULE_TYPES = [...SECRET_TYPES, "email", "ip", "card", "iban"];

/** Random bytes can decode to something like a name, so behind a disguise the tagger must be sure. */
const isGuess = ({ rule, confidence }: Finding): boolean => rule === "tagger" && confidence < 0.8;

/** One automaton, and what its matches mean. */
export interface Source {
  find(text: string): Match[];
  stream(): Search;
  /** `text` holds the match and what stands before it. */
  finding(match: Match, text: string, place: Place | undefined, depth: number): Finding | undefined;
}

const exactSource = ({ literals, kinds }: ExactValues): Source => ({
  find: (text) => literals.find(text),
  stream: () => literals.stream(),
  finding: ({ index, start, end }) => ({ start, end, ...kinds[index] }),
});

const NONE: readonly Finding[] = [];
/** These have nothing that `inProse` could find in any place. */
const cleanProse = new CleanTexts();

function findByEarlier(text: string, place: Place): readonly Finding[] {
  if (place.asked) return findAnswers(text, place.asked);
  const onPage = place.header ? findOnNextPage(text, place.header) : NONE;
  return place.queries ? onPage.concat(findInResult(text, place)) : onPage;
}

/** Gathers a rulebook's findings of some types, or of all. */
export class Finder {
  readonly sources: Source[];
  /** Whether the tagger and the label finders are needed. */
  readonly readsProse: boolean;
  readonly #book: Rulebook;
  readonly #disabled: ReadonlySet<string>;
  readonly #types: ReadonlySet<string> | undefined;

  constructor(book: Rulebook, types?: ReadonlySet<string>, disabled = book.disabled) {
    this.#disabled = disabled;
    this.#book = book;
    this.#types = types;
    this.readsProse = !types || [...types].some((type) => DATA_TYPES.has(type) && !RULE_TYPES.includes(type));
    this.sources = [
      this.#ruleSource(BUILT_IN, disabled),
      ...(book.ownRules ? [this.#ruleSource(book.ownRules)] : []),
      ...book.exactValues(types).map(exactSource),
    ];
  }

  /** Findings in order, never overlapping and never covering decoration. */
  scan(source: string, place: Place | undefined): Finding[] {
    if (!mayBeDressed(source)) return this.#settle(this.#find(source, place, 0));
    const undresser = this.undresser(place);
    const text = undresser.push(source, true);
    const around =
      text.length === source.length ? undefined : { marginAt: (at: number) => undresser.marginBefore(at, source) };
    const found = undresser.inSource(this.#settle(this.#find(text, place, 0, around)), text, 0, text.length);
    if (text.length === source.length || this.sources.length === 1) return found;
    // A tenant's own values may look like decoration, as `1234:AB` does at the start of a line.
    const own = this.#byRules(source, place, 0, this.sources.slice(1)).filter(
      (finding) => undresser.startsOrEndsInDecoration(finding) && this.counts(finding, source, place),
    );
    return own.length === 0 ? found : this.#settle([...found, ...own]);
  }

  /** Sets decoration aside, and scans the words in it: a path, a host, the author of a line. */
  undresser(place?: Place): Undresser {
    const definition = place?.definition;
    return new Undresser((words, field) =>
      this.#settle(this.#find(words, field ? { field, definition } : undefined, 0)),
    );
  }

  get contenders(): Contenders | undefined {
    return this.#book.contenders;
  }

  #settle(findings: Finding[]): Finding[] {
    return settleOverlaps(findings, this.contenders);
  }

  #find(text: string, place: Place | undefined, depth: number, around?: TextBefore): Finding[] {
    const found = this.#byRules(text, place, depth);
    for (const finding of this.inProse(text, place, around)) found.push(finding);
    if (mayBeMasked(text)) for (const finding of this.#unmasked(text, place, depth)) found.push(finding);
    if (place && depth === 0)
      for (const finding of findByEarlier(text, place)) if (this.#wanted(finding)) found.push(finding);
    if (place?.field !== undefined && !place.definition) {
      const byName = [secretInField(text, place), findByField(text, place)];
      for (const finding of byName)
        if (finding && this.#wanted(finding) && (!place.unsure || isTelling(finding.type, text))) found.push(finding);
    }
    if (found.length > 1)
      for (const finding of findInColumns(text, found)) if (this.#wanted(finding)) found.push(finding);
    return found.length === 0 ? found : found.filter((finding) => this.counts(finding, text, place));
  }

  #unmasked(text: string, place: Place | undefined, depth: number): Finding[] {
    return findUnmasked(
      text,
      (plain) => this.#byRules(plain, place, depth),
      (plain) => this.inProse(plain, place),
    );
  }

  #byRules(text: string, place: Place | undefined, depth: number, sources = this.sources): Finding[] {
    const found: Finding[] = [];
    for (const source of sources) {
      // Each match is let go as its finding is made, since a text may have hundreds of thousands.
      const matches = source.find(text).reverse();
      for (let match = matches.pop(); match; match = matches.pop()) {
        const finding = source.finding(match, text, place, depth);
        if (finding && found.push(finding) > MAX_CANDIDATES) {
          throw new Refusal(
            "too_large",
            `The text holds more than ${MAX_FINDINGS_PER_CALL} findings. Send it in parts.`,
          );
        }
      }
    }
    return found;
  }

  inProse(text: string, place?: Place, around?: TextBefore): Finding[] {
    if (!this.readsProse || (!around && cleanProse.has(this, text))) return [];
    const guessed = this.#disabled.has("tagger") ? [] : tagProse(text, around);
    const tagged = keptAt(text, guessed, place);
    const found = place?.definition
      ? tagged
      : [...this.#withPacks(text, tagged), ...findByLabels(text), ...findNamedAfterwards(text)];
    if (guessed.length === 0 && found.length === 0 && !around && !place?.definition) cleanProse.add(this, text);
    return this.#types ? found.filter((each) => this.#wanted(each)) : found;
  }

  #withPacks(text: string, tagged: Finding[]): Finding[] {
    return readWithPacks(
      text,
      tagged,
      (finding) => !finding.public && finding.confidence >= this.#book.threshold(finding.type),
      (clause) => this.#byRules(clause, undefined, MAX_DEPTH, this.sources.slice(0, 1)),
    );
  }

  /** Whether the tenant wants this finding reported. */
  counts(finding: Finding, text: string, place?: Place): boolean {
    if (isUserInfo(finding, text) || (this.#disabled.size > 0 && isDisabled(finding, this.#disabled))) return false;
    if (!this.#book.ownIds.has(finding.rule) && isNotation(finding, text)) return false;
    if (place && !this.#book.ownIds.has(finding.rule)) {
      if (place.definition ? explainsTool(finding, text, place) : isMachineId(finding, text, place)) return false;
    }
    return finding.confidence >= this.#book.threshold(finding.type) && !this.#book.allows(finding, text, place);
  }

  #wanted({ type }: Finding): boolean {
    return this.#types?.has(type) ?? true;
  }

  #ruleSource({ entries, patterns }: CompiledRules, disabled?: ReadonlySet<string>): Source {
    const types = this.#types;
    const onlySecrets = types !== undefined && [...types].every((type) => SECRET_TYPES.includes(type));
    const selection = patterns.select((index) => {
      const entry = entries[index];
      if ("readings" in entry) return types?.size !== 0 && (entry.hidesSecrets || !onlySecrets);
      return (types?.has(entry.type) ?? true) && !disabled?.has(entry.id);
    });
    return {
      find: (text) => patterns.find(text, selection),
      stream: () => patterns.stream(selection),
      finding: (match, text, place, depth) => {
        const entry = entries[match.index];
        if (match.overlong) return this.#overlong(match, "readings" in entry ? undefined : entry);
        if ("readings" in entry) return depth < MAX_DEPTH ? this.#behind(entry, match, text, place, depth) : undefined;
        return scoreMatch(entry, text, match, this.#book.threshold(entry.type), place);
      },
    };
  }

  #overlong({ start, end }: Match, rule?: { id: string; type: string }): Finding {
    const [anyType] = this.#types ?? [];
    const type = rule?.type ?? (this.#types?.has("secret") ? "secret" : anyType);
    return { start, end, type, rule: rule?.id ?? "encoded-text", confidence: 1, cues: ["too long to check"] };
  }

  /** A disguised text counts, as a whole, for the strongest finding that it hides. */
  #behind(
    disguise: Disguise,
    { start, end }: Match,
    text: string,
    place: Place | undefined,
    depth: number,
  ): Finding | undefined {
    for (const reading of disguise.readings(text.slice(start, end))) {
      // A label may have run into the number before it.
      const before = text.slice(Math.max(0, start - CONTEXT_CHARS), start).replace(/(?<=\d)(?=[A-Za-z]{3,8}$)/, " ");
      const hidden = this.#find(before + undress(reading), place, depth + 1).filter(
        (each) =>
          (each.generic ? each.start >= before.length : each.end > before.length) && !each.public && !isGuess(each),
      );
      if (hidden.length === 0) continue;
      const best = strongest(hidden, this.contenders);
      return { ...best, start, end, cues: [...(best.cues ?? []), `encoding: ${disguise.name}`] };
    }
    return undefined;
  }
}
