import { refOf } from "../../shared/base/crypto.ts";
import type { Call, Passage } from "../../shared/decide/call.ts";
import { settle } from "../../shared/decide/settle.ts";
import { type Change, SessionState } from "../../shared/decide/state.ts";
import type { Units } from "../../shared/policy/price.ts";
import { DECISION_BYTES_PER_FINDING, DECISION_BYTES_PER_PASSAGE, scanBytesOf } from "../../shared/read/cost.ts";
import type { ReadPassage } from "../../shared/read/passage.ts";
import type { Segment } from "../../shared/read/types.ts";
import { ReplyValues } from "../../shared/reply/values.ts";
import {
  type Additions,
  type Decided,
  type PreparedPolicy,
  type SessionCall,
  SessionClient,
} from "../objects/session/client.ts";
import { subjectStore } from "../objects/subject/client.ts";
import { settingsOf } from "../objects/tenant/settings.ts";
import { makeRoom, Reservation, SMALL_BYTES } from "../platform/memory.ts";
import type { CallContext } from "./context.ts";
import { followFork } from "./forks.ts";
import { restoredFinder, restoredLinesIn } from "./restored.ts";

/** What a call without a session has decided, in case its reply turns out to need one. */
export interface Unsaved {
  limit: Units;
  changes: Change[];
}

const NO_SESSION = new SessionState();

/** The first thing that a conversation says, which is the same on each of its turns. */
export const openingOf = (passages: readonly ReadPassage[]): string =>
  passages.find(({ origin }) => origin !== "system")?.digest ?? "";

/** Where every occurrence is charged, a retry has to be told from a second call that says the same. */
function attemptOf({ request: { headers }, tenant }: CallContext, passages: readonly ReadPassage[]): Call["attempt"] {
  const key = headers.get("idempotency-key");
  const content = passages.filter(({ origin }) => origin !== "envelope").map(({ digest }) => digest);
  const retry = key !== null || Number(headers.get("x-stainless-retry-count")) > 0;
  return { id: refOf(tenant.keys, "attempt", `${content.join()} ${key}`), retry };
}

function finderFor(
  call: CallContext,
  { policy }: PreparedPolicy,
  passages: readonly ReadPassage[],
  given: Additions,
  reservation: Reservation,
): SessionCall["find"] {
  let needed = passages.length * DECISION_BYTES_PER_PASSAGE;
  let reserved = 0;
  const detector = call.tenant.policy.detectorWithout(policy.disabled);
  const scanned = (passage: ReadPassage): Segment[] => {
    makeRoom(scanBytesOf(passage.counts.chars));
    const segments = passage.scan(detector);
    for (const { findings } of segments) needed += findings.length * DECISION_BYTES_PER_FINDING;
    if (needed > reserved + SMALL_BYTES) {
      reserved = needed;
      reservation.take(needed);
    }
    return segments;
  };
  return async (isNew) => {
    const added = call.hooks.map((hooks) => hooks.add?.(call, policy, passages, isNew));
    const withRestored = restoredFinder(
      call,
      policy.kind === "model" ? await restoredLinesIn(call, passages, isNew, detector) : [],
    );
    const scan = (passage: ReadPassage, id: string): Passage => {
      const { origin, rules, signed } = passage;
      return {
        id,
        origin,
        rules,
        signed,
        takesNote: policy.note && passage.takesNote,
        segments: withRestored(passage, scanned(passage)),
      };
    };
    return { scan, additions: Object.assign({}, ...added, given) };
  };
}

/** Finds what the passages hold and has them decided: by the session's object if there is a session, and here if not. */
export async function findAndDecide(
  call: CallContext,
  prepared: PreparedPolicy,
  passages: readonly ReadPassage[],
  given: Additions,
): Promise<Decided & { unsaved?: Unsaved }> {
  // What a body holds cannot be told from its bytes, and deciding costs more for a table of people than reading it does.
  const reservation = new Reservation(call.tenant.id);
  try {
    return await decideWith(finderFor(call, prepared, passages, given, reservation), call, prepared, passages);
  } finally {
    reservation.release();
  }
}

async function decideWith(
  find: SessionCall["find"],
  call: CallContext,
  prepared: PreparedPolicy,
  passages: readonly ReadPassage[],
): Promise<Decided & { unsaved?: Unsaved }> {
  const { env, tenant, key, session, subject, dryRun } = call;
  const { policy } = prepared;

  if (session !== undefined) {
    if (policy.history !== undefined) await followFork(call, passages, tenant.policy.detectorWithout(policy.disabled));
    const attempt = policy.chargeOccurrences && policy.kind !== "display" ? attemptOf(call, passages) : undefined;
    const record = dryRun ? undefined : { sink: policy.sink, ...call.recorder.record };
    return new SessionClient(env, tenant, session).decide({
      keyId: key.id,
      subject,
      attempt,
      policy: prepared,
      passages,
      record,
      find,
    });
  }

  const { scan, additions } = await find(() => true);
  const { grant, explain } = additions;
  const scope = `${subject ?? ""}:${openingOf(passages)}`;
  const scanned = passages.map((passage) => scan(passage, ""));
  const { decision, changes } = await settle(
    NO_SESSION,
    { keyId: key.id, policy, passages: scanned, scope, subject, inSession: false, grant, explain },
    tenant.keys,
    (ref) => subjectStore(env, settingsOf(tenant), ref, { dryRun }),
  );
  if (decision.kind === "incomplete") throw new Error("Every passage was scanned");
  if (decision.kind === "refused") return decision;
  return { ...decision, values: new ReplyValues(decision.replyValues), unsaved: { limit: policy.limit, changes } };
}
