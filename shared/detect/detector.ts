import { BUILT_IN_RULES } from "./catalog.ts";
import { findByField } from "./context/fields.ts";
import { findByLabels } from "./context/labels.ts";
import { judge } from "./judge.ts";
import { settleOverlaps } from "./overlaps.ts";
import { secretInField } from "./secrets/fields.ts";
import { tag } from "./tagger/tagger.ts";
import { DEFAULT_THRESHOLD, type DetectionOptions, type Detector, type Finding, type Place } from "./types.ts";

export function createDetector(options: DetectionOptions = {}): Detector {
  const rules = [...BUILT_IN_RULES.filter((rule) => !options.disable?.includes(rule.id)), ...(options.rules ?? [])];
  const expressions = rules.map((rule) => new RegExp(rule.pattern, rule.ignoreCase ? "dgmi" : "dgm"));
  const threshold = (type: string): number => options.thresholds?.[type] ?? DEFAULT_THRESHOLD;

  function scan(text: string, place?: Place): Finding[] {
    const found: (Finding | undefined)[] = [...findByLabels(text), ...tag(text, place)];
    if (place) found.push(secretInField(text, place), findByField(text, place));
    rules.forEach((rule, index) => {
      for (const { indices } of text.matchAll(expressions[index])) {
        const [start, end] = indices?.groups?.value ?? indices?.[0] ?? [0, 0];
        if (end > start) found.push(judge(rule, text, { start, end }, threshold(rule.type), place));
      }
    });
    return settleOverlaps(found.filter((each) => each !== undefined).filter((f) => f.confidence >= threshold(f.type)));
  }

  return {
    scan,
    stream(types) {
      let text = "";
      return {
        push(piece) {
          text += piece;
          return { settled: 0, findings: [] };
        },
        end: () => ({ settled: text.length, findings: scan(text).filter((finding) => types.has(finding.type)) }),
      };
    },
  };
}
