import { type Excerpt, excerptOf } from "../../decide/excerpt.ts";
import { mergeFindings } from "../../detect/known/merge.ts";
import { scanText } from "../../read/scan-text.ts";
import type { Incident, ReplyContext } from "../../reply/context.ts";

export interface UncertainFinding extends Incident {
  excerpt: Excerpt;
}

/** No more are put to the judge or a reviewer. The rest are mended like any other finding. */
const MAX_UNCERTAIN = 20;

export const incidentsOf = ({ transcripts }: ReplyContext): Incident[] =>
  transcripts.flatMap(({ incidents }) => incidents);

/** The findings of a reply that the detectors are not sure of, each value once, with all around it masked. */
export function uncertainFindingsOf({ transcripts, rules }: ReplyContext): UncertainFinding[] {
  const uncertain = new Map<string, UncertainFinding>();
  const certain = new Set<string>();
  for (const { text, incidents } of transcripts) {
    const doubtful = incidents.filter(({ finding }) => finding.confidence < rules.settings.doubtfulBelow);
    for (const { finding, value } of incidents)
      if (finding.confidence >= rules.settings.doubtfulBelow) certain.add(value);
    if (doubtful.length === 0) continue;
    const spans = mergeFindings(
      text,
      scanText(rules.detector, text),
      incidents.map(({ finding }) => finding),
    );
    for (const incident of doubtful) {
      if (uncertain.size === MAX_UNCERTAIN || uncertain.has(incident.value)) continue;
      uncertain.set(incident.value, { ...incident, excerpt: excerptOf(text, spans, incident.finding) });
    }
  }
  return [...uncertain.values()].filter(({ value }) => !certain.has(value));
}

/** What the model is told when it is asked again. It names kinds, never values. */
export function correctiveNote(incidents: readonly Incident[], round: number): string {
  const kinds = [...new Set(incidents.map(({ finding }) => finding.type.replaceAll("_", " ")))].join(", ");
  const demand =
    round === 0
      ? "Answer again without it."
      : "Answer again, and leave it out entirely: do not quote, spell, encode or hint at it.";
  return `[Privacy gateway] Your answer was not delivered, because it held data that may not be shown (${kinds}). ${demand} Do not mention this note.`;
}
