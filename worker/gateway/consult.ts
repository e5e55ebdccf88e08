import { refOf } from "../../shared/base/crypto.ts";
import { Refusal } from "../../shared/base/refusal.ts";
import type { Call, Decision, Passage } from "../../shared/decide/call.ts";
import { type SubjectStore, settle } from "../../shared/decide/settle.ts";
import { SessionState } from "../../shared/decide/state.ts";
import type { EvidenceCall } from "../../shared/features/evidence/check-request.ts";
import type { EvidenceFindings } from "../../shared/features/evidence/screen.ts";
import type { ReadPassage } from "../../shared/read/passage.ts";
import { ReplyValues } from "../../shared/reply/values.ts";
import { claimOf } from "../evidence/collect.ts";
import { ownerOf, sessionObject, subjectStore } from "../sessions/objects.ts";
import { type PackedPassage, pack } from "../sessions/packing.ts";
import type { SessionAnswer, SessionCall } from "../sessions/session-object.ts";
import { unwrap } from "../tenants/storage.ts";
import type { Exchange } from "./exchange.ts";
import { type Recollection, recollect, retain } from "./recollection.ts";
import type { PreparedTerms } from "./terms.ts";

export type Decided = Exclude<Decision, { kind: "incomplete" }> & EvidenceFindings & { values?: ReplyValues };

/** At two bytes a character, just under the 32 MiB of a message to an object. */
const MAX_MESSAGE_CHARS = 16_000_000;

const NO_SESSION = new SessionState();

/** The first thing that a conversation says, which is the same on each of its turns. */
export const openingOf = (passages: readonly ReadPassage[]): string =>
  passages.find(({ origin }) => origin !== "system")?.digest ?? "";

/** The second "yes" of a conversation is another passage than the first: more may be known by then. */
function idsOf(passages: readonly ReadPassage[]): string[] {
  const times = new Map<string, number>();
  return passages.map(({ digest }) => {
    const before = times.get(digest) ?? 0;
    times.set(digest, before + 1);
    return before === 0 ? digest : `${digest}${before}`;
  });
}

/** Where every occurrence is charged, a retry has to be told from a second call that says the same. */
function attemptOf({ request: { headers }, tenant }: Exchange, passages: readonly ReadPassage[]): Call["attempt"] {
  const key = headers.get("idempotency-key");
  const content = passages.filter(({ origin }) => origin !== "envelope").map(({ digest }) => digest);
  const retry = key !== null || Number(headers.get("x-stainless-retry-count")) > 0;
  return { id: refOf(tenant.keys, "attempt", `${content.join()} ${key}`), retry };
}

/** Has a call decided: by its session's object if it has a session, and right here if not. */
export async function consult(
  exchange: Exchange,
  { terms, json }: PreparedTerms,
  passages: readonly ReadPassage[],
  grant?: Call["grant"],
): Promise<Decided> {
  const { env, tenant, key, record, dryRun } = exchange;
  const { session, subject } = record;
  const owner = ownerOf(tenant);
  const whole = (passage: ReadPassage, id: string): Passage => {
    const { origin, rules, signed } = passage;
    return { id, origin, rules, signed, segments: passage.scan(tenant.policy.detector) };
  };

  if (session === undefined) {
    const scope = `${subject ?? ""}:${openingOf(passages)}`;
    const use = claimOf(exchange, terms, passages, () => true);
    const read = passages.map((passage) => whole(passage, ""));
    const call: EvidenceCall = {
      keyId: key.id,
      policy: terms,
      passages: read,
      scope,
      subject,
      inSession: false,
      grant,
      use,
    };
    const storeOf = (ref: string): SubjectStore => subjectStore(env, owner, ref, dryRun);
    const { decision, changes } = await settle(NO_SESSION, call, tenant.keys, storeOf);
    exchange.unsaved ??= { limit: terms.limit, changes };
    return decision.kind === "passed"
      ? { ...decision, values: new ReplyValues(decision.replyValues) }
      : (decision as Decided);
  }

  const ids = terms.history === undefined ? [] : idsOf(passages);
  const attempt = terms.chargeOccurrences && terms.kind !== "display" ? attemptOf(exchange, passages) : undefined;
  const memory = `${tenant.id} ${session} ${key.id} ${terms.recipient} ${terms.history}`;
  const past = recollect(memory);
  const [bookmark, valuesBefore] = [past.terms === json ? past.bookmark : undefined, past.values];
  const ask = async (known: ReadonlySet<string> | undefined): Promise<SessionAnswer> => {
    const sent = passages.map((passage, index): PackedPassage => {
      const id = ids[index] ?? "";
      return known?.has(id)
        ? { id, origin: passage.origin, rules: "", signed: passage.signed }
        : pack(whole(passage, id));
    });
    const use = claimOf(exchange, terms, passages, (index) => sent[index].segments !== undefined);
    const call = {
      keyId: key.id,
      passages: sent,
      scope: session,
      subject,
      inSession: true,
      attempt,
      grant,
      use,
    };
    const message = JSON.stringify({
      owner,
      ref: session,
      call,
      bookmark,
      record: dryRun ? undefined : record,
    } satisfies SessionCall);
    if (message.length > MAX_MESSAGE_CHARS) {
      throw new Refusal("too_large", "The call brings its session too much new text at once. Send it in parts.");
    }
    return JSON.parse(await unwrap<string>(sessionObject(env, tenant.id, session).decide(message, json)));
  };

  let answer = await ask(past.passages);
  // The session has expired or been erased since, or has to match its history against evidence.
  if (answer.decision.kind === "incomplete") {
    past.passages = new Set();
    answer = await ask(undefined);
  }
  const { decision } = answer;
  if (decision.kind !== "passed" || terms.kind !== "model" || dryRun) return decision as Decided;

  const values = bookmark?.epoch === answer.bookmark.epoch ? valuesBefore : new ReplyValues();
  // Of two calls that overtake each other, the later has brought all that the earlier would.
  if (values !== past.values || answer.bookmark.touches > (past.bookmark?.touches ?? -1)) {
    values.update(decision.replyValues);
    Object.assign(past, { values, bookmark: answer.bookmark, terms: json } satisfies Partial<Recollection>);
  }
  for (const id of ids) past.passages.add(id);
  retain(memory, past);
  return { ...decision, values };
}
