import { mayHoldCode, type TextBefore } from "../code/passages.ts";
import { Prose } from "../code/prose.ts";
import { weighNames } from "../notable/weigh.ts";
import type { Finding, Place } from "../types.ts";
import { isLabel } from "./labels.ts";
import { withoutOtherNumbers } from "./other-numbers.ts";
import { suitsPlace } from "./places.ts";
import { tagWindow } from "./tag-window.ts";
import { isSpelledAsCode, termsAmong } from "./terms.ts";
import { type SettingAt, WINDOW_UNITS } from "./words.ts";

/** Windows overlap by this much on each side, which is more than any finding and its context. */
const OVERLAP_UNITS = 384;

function tagText(source: string, settingAt?: SettingAt): Finding[] {
  const text = withoutOtherNumbers(source);
  if (text.length <= WINDOW_UNITS) return tagWindow(text, settingAt);
  const findings: Finding[] = [];
  const step = WINDOW_UNITS - 2 * OVERLAP_UNITS;
  for (let from = 0; from < text.length; from += step) {
    const offset = Math.max(0, from - OVERLAP_UNITS);
    const inWindow = settingAt && ((at: number): number => settingAt(offset + at));
    for (const finding of tagWindow(text.slice(offset, offset + WINDOW_UNITS), inWindow)) {
      finding.start += offset;
      finding.end += offset;
      if (finding.start >= Math.max(from, findings.at(-1)?.end ?? 0) && finding.start < from + step)
        findings.push(finding);
    }
  }
  return findings;
}

/** The tagger is given no code, and its findings are moved back to where they stand in the source. */
export function tagProse(text: string, around?: TextBefore): Finding[] {
  if (!mayHoldCode(text, around)) return tagText(text);
  const prose = new Prose(text, around);
  const found = tagText(prose.text, prose.settingAt);
  if (found.length === 0) return found;
  const nearCode: Finding[] = [];
  const kept = found.filter((finding) => {
    const { start, end, setting } = prose.locate(finding);
    Object.assign(finding, { start, end });
    if (setting === "in-code" && isSpelledAsCode(text, finding)) return false;
    if (setting !== "prose" && finding.type === "person") nearCode.push(finding);
    return true;
  });
  const terms = termsAmong(text, prose.passages, nearCode);
  return terms.size === 0 ? kept : kept.filter((finding) => !terms.has(finding));
}

/** Finds people's names and street addresses, in order of position and never overlapping. */
export const tag = (text: string, place?: Place, around?: TextBefore): Finding[] =>
  keptAt(text, tagProse(text, around), place);

/** Those of `tagProse`'s findings that hold where the text stands. */
export function keptAt(text: string, found: Finding[], place?: Place): Finding[] {
  if (found.length === 0) return found;
  const findings = found.filter((finding) => !isLabel(text, finding) && (!place || suitsPlace(text, finding, place)));
  return weighNames(text, findings, place);
}
