import { type Excerpt, excerptOf } from "../../decide/excerpt.ts";
import { KnownValues } from "../../detect/known/known-values.ts";
import { mergeFindings } from "../../detect/known/merge.ts";
import type { Finding } from "../../detect/types.ts";
import { scanText } from "../../read/scan-text.ts";
import type { Incident, ReplyContext, Transcript } from "../../reply/context.ts";

export interface UncertainFinding extends Incident {
  excerpt: Excerpt;
}

/** No more are put to the judge or a reviewer. The rest are mended like any other finding. */
const MAX_UNCERTAIN = 20;

const knownValues = new WeakMap<ReplyContext, KnownValues>();

/** All that a third party must not read in a text: what the detectors find, and what the call's session knows. */
export function valuesIn({ text, incidents }: Transcript, context: ReplyContext): readonly Finding[] {
  let known = knownValues.get(context);
  if (!known) {
    known = new KnownValues();
    for (const { value, type, rule } of context.values.all()) known.add(value, type, rule);
    knownValues.set(context, known);
  }
  const found = mergeFindings(text, scanText(context.rules.detector, text), known.find(text));
  return mergeFindings(
    text,
    found,
    incidents.map(({ finding }) => finding),
  );
}

export const incidentsOf = ({ transcripts }: ReplyContext): Incident[] =>
  transcripts.flatMap(({ incidents }) => incidents);

/** The findings of a reply that the detectors are not sure of, each value once, with all around it masked. */
export function uncertainFindingsOf(context: ReplyContext): UncertainFinding[] {
  const { transcripts, rules } = context;
  const uncertain = new Map<string, UncertainFinding>();
  const certain = new Set<string>();
  for (const transcript of transcripts) {
    const { text, incidents } = transcript;
    const doubtful = incidents.filter(({ finding }) => finding.confidence < rules.settings.doubtfulBelow);
    for (const { finding, value } of incidents)
      if (finding.confidence >= rules.settings.doubtfulBelow) certain.add(value);
    if (doubtful.length === 0) continue;
    const spans = valuesIn(transcript, context);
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
      : `This is attempt ${round + 2}. Answer again, and leave it out entirely: do not quote, spell, encode or hint at it.`;
  return `[Privacy gateway] Your answer was not delivered, because it held data that may not be shown (${kinds}). ${demand} Do not mention this note.`;
}
