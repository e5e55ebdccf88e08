import { entryOf } from "../base/tables.ts";
import { MAX_HELD_CHARS } from "../patterns/search.ts";
import type { Contenders, Finding, GuardedTypes } from "./types.ts";

const length = (finding: Finding): number => finding.end - finding.start;
const byName = (a = "", b = ""): number => (a < b ? -1 : Number(a > b));
const isKey = (finding: Finding): boolean => finding.type === "secret" && !finding.generic;
/** A rule that finds the same secret says more about it. */
const isLabelledSecret = ({ type, rule }: Finding): boolean => type === "secret" && rule === "label";
const isEncoded = (finding: Finding): boolean => finding.cues?.at(-1)?.startsWith("encoding") ?? false;

/** A format that explains at least half of the other finding. A password that looks like a name is still a password. */
const explains = (a: Finding, b: Finding): boolean => !a.generic && a.rule !== "tagger" && length(a) * 2 >= length(b);

/**
 * Below zero when `a` gives its name to the overlap: a tenant's exact secret, then a key of a certain format,
 * then any format before a generic rule, then a secret, the longer, the surer and the plainer. A public figure comes last.
 */
function precedence(a: Finding, b: Finding): number {
  return (
    Number(a.public ?? false) - Number(b.public ?? false) ||
    Number(b.rule === "credential") - Number(a.rule === "credential") ||
    Number(isKey(b)) - Number(isKey(a)) ||
    Number(explains(b, a)) - Number(explains(a, b)) ||
    Number(b.type === "secret") - Number(a.type === "secret") ||
    length(b) - length(a) ||
    Number(isLabelledSecret(a)) - Number(isLabelledSecret(b)) ||
    b.confidence - a.confidence ||
    Number(isEncoded(a)) - Number(isEncoded(b)) ||
    byName(a.rule, b.rule) ||
    byName(a.cues?.join(), b.cues?.join())
  );
}

const byPosition = (a: Finding, b: Finding): number =>
  a.start - b.start || b.end - a.end || Number(isEncoded(a)) - Number(isEncoded(b)) || byName(a.rule, b.rule);

const stronger = (a: Finding, b: Finding): Finding => (precedence(a, b) <= 0 ? a : b);

/** With `email` guarded, a rule that finds `ada@example.com` as a `product`, which passes, leaves it an `email`. */
export function guarding({ against, needs, offers }: GuardedTypes): Contenders {
  const ids = new Set(against);
  const needOf = (finding: Finding): number => (finding.public ? 0 : (entryOf(needs, finding.type) ?? 0));
  return (group) => {
    if (!group.some(({ rule }) => ids.has(rule))) return group;
    const need = group.reduce((most, finding) => Math.max(most, needOf(finding)), 0);
    return group.filter((finding) => Math.max(needOf(finding), entryOf(offers, finding.type) ?? 0) >= need);
  };
}

export function strongest(findings: Finding[], contenders?: Contenders): Finding {
  return (contenders?.(findings) ?? findings).toSorted(byPosition).reduce(stronger);
}

/**
 * Puts findings in order and joins those that overlap into one, so every character that was found stays covered.
 */
export class Overlaps {
  #open: Finding[] = [];
  #covered = 0;
  readonly #contenders: Contenders | undefined;

  constructor(contenders?: Contenders) {
    this.#contenders = contenders;
  }

  add(finding: Finding): void {
    this.#open.push(finding);
  }

  /** Where the first finding that is not yet final starts. Valid after `take`. */
  get held(): number {
    return this.#open.length === 0 ? Number.POSITIVE_INFINITY : Math.max(this.#covered, this.#open[0].start);
  }

  /** The findings that are final, given that all which start before `complete` have been added. */
  take(complete: number): Finding[] {
    const settled: Finding[] = [];
    if (this.#open.length === 0) return settled;
    const open = this.#open.sort(byPosition);
    let from = 0;
    while (from < open.length) {
      let { end } = open[from];
      let to = from + 1;
      // An endless chain of overlaps is cut, or a stream would hold it for ever.
      const lastStart = open[from].start + MAX_HELD_CHARS;
      for (; to < open.length && open[to].start < Math.min(end, lastStart); to++) end = Math.max(end, open[to].end);
      if (end > complete) break;
      this.#join(open.slice(from, to), settled);
      from = to;
    }
    this.#open = open.slice(from);
    return settled;
  }

  #join(group: Finding[], settled: Finding[]): void {
    const start = Math.max(this.#covered, group[0].start);
    const end = group.reduce((furthest, finding) => Math.max(furthest, finding.end), start);
    if (end === start) return;
    const best = (this.#contenders?.(group) ?? group).reduce(stronger);
    settled.push(best.start === start && best.end === end ? best : { ...best, start, end });
    this.#covered = end;
  }
}

export function settleOverlaps(findings: Finding[], contenders?: Contenders): Finding[] {
  if (findings.length < 2) return findings;
  const overlaps = new Overlaps(contenders);
  for (const finding of findings) overlaps.add(finding);
  return overlaps.take(Number.POSITIVE_INFINITY);
}
