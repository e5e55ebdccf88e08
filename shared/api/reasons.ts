import type { ValueChoice } from "../decide/call.ts";
import { fateFor } from "../decide/fate.ts";
import type { CallRecord } from "../features/audit/record.ts";
import { actualFate } from "../features/audit/result.ts";
import type { Segment } from "../read/types.ts";
import type { Reason } from "./playground.ts";

const MAX_REASONS = 500;

/** What was done with each value of a call to a model, with what its detector saw. What was seen and let be comes last. */
export function reasonsOf(
  choices: readonly ValueChoice[],
  segments: readonly Segment[],
  record: Pick<CallRecord, "observed">,
  sent: boolean,
): Reason[] {
  const seen = new Map<string, Omit<Reason, "action" | "fate" | "cost">>();
  for (const { text, field, findings } of segments) {
    for (const { start, end, type, rule, confidence, checksum, cues, public: isPublic } of findings) {
      const value = text.slice(start, end);
      if (!seen.has(value))
        seen.set(value, { text: value, field, type, rule, confidence, checksum, cues, public: isPublic });
    }
  }
  const fateOf = (action: string): Reason["fate"] => actualFate(fateFor("model", action), record, sent);
  const decided = choices.map((choice) => ({ ...seen.get(choice.text), ...choice, fate: fateOf(choice.action) }));
  const texts = new Set(choices.map(({ text }) => text));
  const passed = [...seen.values()]
    .filter((finding) => finding.public && !texts.has(finding.text))
    .map((finding) => ({ ...finding, action: "none", fate: fateOf("allow"), cost: 0 }));
  return [...decided, ...passed].slice(0, MAX_REASONS);
}
