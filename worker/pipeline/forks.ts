import { sharedCache } from "../../shared/base/memory.ts";
import type { Detector } from "../../shared/detect/types.ts";
import { Digest } from "../../shared/read/digest.ts";
import type { ReadPassage } from "../../shared/read/passage.ts";
import { linesOf } from "../../shared/reply/restored-lines.ts";
import { SessionClient } from "../objects/session/client.ts";
import { refFor } from "../objects/tenant/caller.ts";
import { type CallContext, later } from "./context.ts";
import { LineIndex } from "./line-index.ts";

// An agent that forks a conversation gives it a new session id, and mostly does not say where it came from. Yet its
// signed reasoning holds the old session's placeholders, and its summary values with nothing to say what they are.
// So each call leaves marks that lead to its session, and a new session that bears one starts as a copy:
//
//     session A sends   U1 A1 U2        and marks "U1 A1 U2", and each line of A2 in which a value was restored
//     session B sends   U1 A1 U2 A2 U3  which goes on from a marked conversation
//     session C sends   a summary       which holds a marked line

/** A shorter line could be in any conversation. */
const SHORTEST_LINE = 24;
const MAX_LINES_PER_WRITE = 100;
const BYTES_PER_NAME = 200;
const CODEX_PARENT = /"forked_from_thread_id":"([\w-]{1,64})"/;

/** The conversations for which this isolate has looked. */
const followed = sharedCache<string, true>("lookups", () => BYTES_PER_NAME);

const followsForks = ({ tenant, session, dryRun }: CallContext): boolean =>
  tenant.policy.settings.sessions.followForks && session !== undefined && !dryRun;

function leaveMarks(call: CallContext, marks: string[]): void {
  const entries = marks.map((text) => ({ text, payload: call.session as string }));
  if (entries.length > 0) later(call, new LineIndex(call, "forks").add(entries));
}

/** A first reply sums nothing up, and may repeat a line of its prompt that an unrelated session holds as well. */
export const marksAllLines = (call: CallContext, passages: readonly ReadPassage[]): boolean =>
  followsForks(call) && passages.some(({ origin }) => origin === "assistant");

/** Takes the lines of a reply in which values were restored. */
export function markLines(call: CallContext, lines: readonly string[]): void {
  if (followsForks(call)) leaveMarks(call, lines.filter(isLongEnough).slice(0, MAX_LINES_PER_WRITE));
}

const isLongEnough = (line: string): boolean => line.length >= SHORTEST_LINE;

/** A hash of the conversation up to each of its passages. */
function prefixesOf(turns: readonly ReadPassage[]): string[] {
  const prefixes: string[] = [];
  for (const { digest } of turns) prefixes.push(new Digest().add(`${prefixes.at(-1)} ${digest}`).end());
  return prefixes;
}

async function parentOf(
  call: CallContext,
  turns: readonly ReadPassage[],
  detector: Detector,
): Promise<string | undefined> {
  const stated = CODEX_PARENT.exec(call.request.headers.get("x-codex-turn-metadata") ?? "")?.[1];
  if (stated) return refFor(call.tenant, "session", stated);
  // Two conversations that only open alike are not related.
  const answered = prefixesOf(turns).filter((_, index) => turns[index + 1]?.origin === "assistant");
  const segments = turns
    .filter(({ origin, signed }) => origin !== "tool" && !signed)
    .flatMap((turn) => turn.scan(detector));
  const lines = segments.flatMap(({ text }) => Array.from(linesOf(text), (line) => line.text).filter(isLongEnough));
  const marks = [...lines, ...answered];
  const index = new LineIndex(call, "forks");
  const sessionBehind = index.reader(await index.find(marks));
  return marks.map(sessionBehind).findLast((session) => session !== undefined);
}

/** Starts a new session as a copy of the one that its conversation came from, and marks the conversation. */
export async function followFork(
  call: CallContext,
  passages: readonly ReadPassage[],
  detector: Detector,
): Promise<void> {
  if (!followsForks(call)) return;
  const turns = passages.filter(({ origin }) => origin !== "system" && origin !== "envelope");
  if (turns.length === 0) return;
  const { env, tenant, session } = call;
  // An agent may first ask for a title, in the same session.
  const name = `${tenant.id} ${session} ${turns[0].digest}`;
  if (!followed.has(name)) {
    const parent = await parentOf(call, turns, detector);
    if (parent !== undefined && parent !== session)
      await new SessionClient(env, tenant, session as string).inherit(parent);
    followed.set(name, true);
  }
  leaveMarks(call, prefixesOf(turns).slice(-1));
}
