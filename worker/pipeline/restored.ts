import { sharedCache } from "../../shared/base/memory.ts";
import { mergeFindings } from "../../shared/detect/known/merge.ts";
import type { Detector } from "../../shared/detect/types.ts";
import { Digest } from "../../shared/read/digest.ts";
import type { ReadPassage } from "../../shared/read/passage.ts";
import type { Segment } from "../../shared/read/types.ts";
import { linesOf, type RestoredLine, type RestoredSpan } from "../../shared/reply/restored-lines.ts";
import type { IsNew } from "../objects/session/client.ts";
import type { StoredLine } from "../objects/stash/line-table.ts";
import type { CallContext } from "./context.ts";
import { LineIndex } from "./line-index.ts";

const BYTES_PER_CONVERSATION = 120;
const BYTES_PER_LINE = 250;

/** The stored lines of each conversation without a session that this isolate has served, by a hash of all of it. */
const served = sharedCache<string, readonly StoredLine[]>(
  "lookups",
  (lines) => BYTES_PER_CONVERSATION + lines.length * BYTES_PER_LINE,
);

export const storeRestored = (call: CallContext, lines: readonly RestoredLine[]): Promise<void> =>
  new LineIndex(call, "restored").add(lines.map(({ text, spans }) => ({ text, payload: JSON.stringify(spans) })));

const isReply = ({ origin, signed }: ReadPassage): boolean => origin === "assistant" && !signed;

function lookUp(
  call: CallContext,
  turns: readonly ReadPassage[],
  detector: Detector,
): Promise<StoredLine[]> | StoredLine[] {
  const replies = turns.filter(isReply);
  if (replies.length === 0) return [];
  function* lines(): Generator<string> {
    for (const reply of replies) {
      for (const { text } of reply.scan(detector)) for (const line of linesOf(text)) yield line.text;
    }
  }
  return new LineIndex(call, "restored").find(lines());
}

function nameOf({ tenant, key, subject }: CallContext, turns: readonly ReadPassage[]): string {
  const name = new Digest().add(`${tenant.id} ${key.id} ${subject}`);
  for (const { digest } of turns) name.add(digest);
  return name.end();
}

/**
 * The stored lines that a conversation may hold. Most calls need not ask. A session that remembers any of the conversation
 * has the values. So has a call that goes on from one that was served here and has dropped nothing since. And most stashes
 * are known to be empty.
 */
export async function restoredLinesIn(
  call: CallContext,
  passages: readonly ReadPassage[],
  isNew: IsNew,
  detector: Detector,
): Promise<readonly StoredLine[]> {
  const isTurn = ({ origin }: ReadPassage): boolean => origin !== "envelope";
  const turns = passages.filter(isTurn);
  if (passages.some((passage, index) => isTurn(passage) && !isNew(index)) || new LineIndex(call, "restored").isEmpty)
    return [];
  if (call.session !== undefined) return lookUp(call, turns, detector);
  let lastReply = turns.findLastIndex(({ origin }) => origin === "assistant");
  while (turns[lastReply - 1]?.origin === "assistant") lastReply--;
  const before = lastReply < 0 ? [] : served.get(nameOf(call, turns.slice(0, lastReply)));
  const lines = before ?? (await lookUp(call, turns, detector));
  served.set(nameOf(call, turns), lines);
  return lines;
}

/** Adds to what was found in a model's earlier reply the values that Weir had restored in it. */
export function restoredFinder(
  call: CallContext,
  stored: readonly StoredLine[],
): (passage: ReadPassage, segments: Segment[]) => Segment[] {
  if (stored.length === 0) return (_, segments) => segments;
  const spansIn = new LineIndex(call, "restored").reader(stored);
  const withRestored = (segment: Segment): Segment => {
    const restored = [...linesOf(segment.text)].flatMap(({ text, start }) => {
      const spans: RestoredSpan[] = JSON.parse(spansIn(text) ?? "[]");
      return spans.map((span) => ({ ...span, start: start + span.start, end: start + span.end, confidence: 1 }));
    });
    const hidden = segment.findings.filter((finding) => !finding.public);
    return restored.length === 0
      ? segment
      : { ...segment, findings: [...mergeFindings(segment.text, hidden, restored)] };
  };
  return (passage, segments) => (isReply(passage) ? segments.map(withRestored) : segments);
}
