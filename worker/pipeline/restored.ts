import { refOf } from "../../shared/base/crypto.ts";
import { sharedCache } from "../../shared/base/memory.ts";
import { mergeFindings } from "../../shared/detect/known/merge.ts";
import type { Detector } from "../../shared/detect/types.ts";
import { DAY_SECONDS } from "../../shared/policy/common-schema.ts";
import { Digest } from "../../shared/read/digest.ts";
import type { ReadPassage } from "../../shared/read/passage.ts";
import type { Segment } from "../../shared/read/types.ts";
import { linesOf, type RestoredLine, type RestoredSpan } from "../../shared/reply/restored-lines.ts";
import type { IsNew } from "../objects/session/client.ts";
import { stashNamed } from "../objects/stash/client.ts";
import type { StoredLine } from "../objects/stash/line-table.ts";
import { addLines, findLines, hasNoLines } from "../objects/stash/lines-client.ts";
import type { CallContext } from "./context.ts";

/** A line outlasts the session that its reply was made in by this long. */
const KEPT_SECONDS = 60 * DAY_SECONDS;
const BUCKET_BITS = 30;
const BYTES_PER_CONVERSATION = 120;
const BYTES_PER_STASH = 250;
const BYTES_PER_LINE = 250;

/** The stored lines of each conversation without a session that this isolate has served, by a hash of all of it. */
const served = sharedCache<string, readonly StoredLine[]>(
  "lookups",
  (lines) => BYTES_PER_CONVERSATION + lines.length * BYTES_PER_LINE,
);

const stashes = sharedCache<string, string>("lookups", (_, name) => BYTES_PER_STASH + 2 * name.length);

/** By the subject that the request names, which is the same before and after a session has expired. */
function stashOf({ tenant, key, request }: CallContext): string {
  const name = `restored ${key.id} ${request.headers.get("x-weir-subject") ?? ""}`;
  const own = `${tenant.keys.hashing} ${name}`;
  const stash = stashes.get(own) ?? stashNamed(tenant, name);
  stashes.set(own, stash);
  return stash;
}

/** FNV-1a from a start that only the tenant's key gives. */
function bucketsFor({ tenant }: CallContext): (line: string) => number {
  const hash = (start: number, text: string): number => {
    let state = start;
    for (let at = 0; at < text.length; at++) state = Math.imul(state ^ text.charCodeAt(at), 0x01000193);
    return state;
  };
  const seed = hash(0, refOf(tenant.keys, "buckets", ""));
  return (line) => hash(seed, line) >>> (32 - BUCKET_BITS);
}

export function storeRestored(call: CallContext, lines: readonly RestoredLine[]): Promise<void> {
  const { env, tenant } = call;
  const bucketOf = bucketsFor(call);
  const stored = lines.map(({ text, spans }) => ({
    bucket: bucketOf(text),
    ref: refOf(tenant.keys, "line", text),
    spans: JSON.stringify(spans),
  }));
  const expiresAt = Date.now() + (tenant.policy.settings.sessions.idleSeconds + KEPT_SECONDS) * 1000;
  return addLines(env, stashOf(call), stored, expiresAt);
}

const isReply = ({ origin, signed }: ReadPassage): boolean => origin === "assistant" && !signed;

function lookUp(
  call: CallContext,
  turns: readonly ReadPassage[],
  detector: Detector,
): Promise<StoredLine[]> | StoredLine[] {
  const replies = turns.filter(isReply);
  if (replies.length === 0) return [];
  const bucketOf = bucketsFor(call);
  const buckets = new Set<number>();
  for (const reply of replies) {
    for (const { text } of reply.scan(detector)) {
      for (const line of linesOf(text)) buckets.add(bucketOf(line.text));
    }
  }
  return findLines(call.env, stashOf(call), [...buckets]);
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
  if (passages.some((passage, index) => isTurn(passage) && !isNew(index)) || hasNoLines(stashOf(call))) return [];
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
  const bucketOf = bucketsFor(call);
  const buckets = new Set(stored.map(({ bucket }) => bucket));
  const spansByRef = new Map(stored.map(({ ref, spans }) => [ref, spans]));
  const withRestored = (segment: Segment): Segment => {
    const restored = [...linesOf(segment.text)].flatMap(({ text, start }) => {
      const json = buckets.has(bucketOf(text)) ? spansByRef.get(refOf(call.tenant.keys, "line", text)) : undefined;
      const spans: RestoredSpan[] = JSON.parse(json ?? "[]");
      return spans.map((span) => ({ ...span, start: start + span.start, end: start + span.end, confidence: 1 }));
    });
    const hidden = segment.findings.filter((finding) => !finding.public);
    return restored.length === 0
      ? segment
      : { ...segment, findings: [...mergeFindings(segment.text, hidden, restored)] };
  };
  return (passage, segments) => (isReply(passage) ? segments.map(withRestored) : segments);
}
