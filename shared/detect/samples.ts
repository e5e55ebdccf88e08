import type { Span } from "../base/text.ts";
import type { Rule } from "./rule-schema.ts";
import type { Detector, Finding } from "./types.ts";

export interface Sample {
  text: string;
  /** What stood between « and ». */
  spans: Span[];
}

const expandRanges = (listed: string): string =>
  listed.replace(/(.)-(.)/g, (_, first: string, last: string) => {
    const length = last.charCodeAt(0) - first.charCodeAt(0) + 1;
    return Array.from({ length }, (_, i) => String.fromCharCode(first.charCodeAt(0) + i)).join("");
  });

/** Fills each `{{A-Z0-9:16}}` with random characters, the same ones for the same seed, and reads the «» marks. */
export function expandSample(template: string, seed = 1): Sample {
  let state = seed;
  const random = (): number => {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    return (Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97) >>> 0) / 2 ** 32;
  };
  const filled = template.replace(/\{\{([^{}]{1,200}):(\d{1,4})\}\}/g, (_, listed: string, count: string) => {
    const alphabet = expandRanges(listed);
    return Array.from({ length: Number(count) }, () => alphabet[Math.floor(random() * alphabet.length)]).join("");
  });
  const sample: Sample = { text: "", spans: [] };
  filled.split(/[«»]/).forEach((part, index) => {
    if (index % 2 === 1) sample.spans.push({ start: sample.text.length, end: sample.text.length + part.length });
    sample.text += part;
  });
  return sample;
}

const describe = (spans: readonly Span[]): string =>
  spans.map(({ start, end }) => `${start}-${end}`).join(", ") || "nothing";

/** A sample marks a value from its first piece to its last. */
export function wholeValues(findings: readonly Finding[]): Span[] {
  const spans: Span[] = [];
  for (const { start, end, continues } of findings)
    spans.push({ start: continues ? (spans.pop()?.start ?? start) : start, end });
  return spans;
}

/** Runs a rule's samples through a detector that holds the rule, and says what went wrong with each that fails. */
export function checkSamples(rule: Rule, detector: Detector, seed = 1): string[] {
  const cases = [
    ...(rule.samples?.match ?? []).map((template, index) => ({ name: `match[${index}]`, template })),
    ...(rule.samples?.miss ?? []).map(({ text, why }, index) => ({ name: `miss[${index}] (${why})`, template: text })),
  ];
  return cases.flatMap(({ name, template }) => {
    const { text, spans } = expandSample(template, seed);
    if (name.startsWith("match") && spans.length === 0) return `${rule.id}: ${name} needs « and » around its value`;
    const findings = detector.scan(text);
    const own = describe(wholeValues(findings.filter((finding) => finding.rule === rule.id)));
    if (own === describe(spans)) return [];
    const others = findings
      .filter((finding) => finding.rule !== rule.id)
      .map((f) => `; ${f.rule} took ${describe([f])}`);
    return `${rule.id}: ${name} should find ${describe(spans)}, but found ${own}${others.join("")}`;
  });
}
