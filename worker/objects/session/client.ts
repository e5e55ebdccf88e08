import type { SessionStatus, SessionView } from "../../../shared/api/sessions.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import type { Call, Decision, Passage } from "../../../shared/decide/call.ts";
import type { Change } from "../../../shared/decide/state.ts";
import type { CallRecord } from "../../../shared/features/audit/record.ts";
import type { StatedUse } from "../../../shared/features/evidence/check-request.ts";
import type { Consents } from "../../../shared/features/evidence/consent.ts";
import type { Description } from "../../../shared/features/evidence/describe.ts";
import type { EvidenceFindings } from "../../../shared/features/evidence/screen.ts";
import type { EffectivePolicy } from "../../../shared/policy/effective.ts";
import type { Units } from "../../../shared/policy/price.ts";
import type { ReadPassage } from "../../../shared/read/passage.ts";
import type { ReplyValues } from "../../../shared/reply/values.ts";
import type { Env } from "../../platform/env.ts";
import { makeRoom } from "../../platform/memory.ts";
import type { Client } from "../../platform/rpc.ts";
import { objectOf } from "../fleet/address.ts";
import type { Stashed } from "../stash/client.ts";
import type { Tenant } from "../tenant/caller.ts";
import { settingsOf, type TenantSettings } from "../tenant/settings.ts";
import type { CheckedReply, ReplyToCheck } from "./evidence.ts";
import { type DecideAnswer, type DecideMessage, fromJson, type Json, toJson } from "./messages.ts";
import { dropMirrors, keepMirror, mirrorNamed, rememberedBy } from "./mirror.ts";
import { pack } from "./packing.ts";
import type { SessionChange, SessionObject } from "./session-object.ts";

/** What features add to a call before it is decided. */
export type Additions = StatedUse & Pick<Call, "grant" | "explain">;

export type Decided = Exclude<Decision, { kind: "incomplete" }> &
  EvidenceFindings &
  Pick<DecideAnswer, "subject" | "restarted"> & { values?: ReplyValues };

export interface PreparedPolicy {
  policy: EffectivePolicy;
  json: Json<EffectivePolicy>;
}

/** Whether the passage at an index has to be sent, because the session is not known to remember it. */
export type IsNew = (index: number) => boolean;

export interface SessionCall extends Pick<Call, "keyId" | "subject" | "attempt"> {
  policy: PreparedPolicy;
  passages: readonly ReadPassage[];
  /** Left out for a dry run. */
  record?: CallRecord;
  /** Scans the passages that are new, and says what else goes with them. */
  find(isNew: IsNew): Promise<{ scan(passage: ReadPassage, id: string): Passage; additions: Additions }>;
}

/** A message to an object may have 32 MiB. */
const MAX_MESSAGE_BYTES = 32_000_000;
const BYTES_PER_STRING = 4;
/** Parsed, and then as the tables that restore a reply. */
const BYTES_PER_ANSWER_CHAR = 3;

const LONG_ANSWER_CHARS = 2_000_000;

function readAnswer(json: Json<DecideAnswer>): DecideAnswer | Promise<DecideAnswer> {
  makeRoom(json.length * BYTES_PER_ANSWER_CHAR);
  const answer = fromJson(json);
  // The runtime holds the JSON until the code that it woke has paused, which would be after the whole body is rewritten.
  return json.length > LONG_ANSWER_CHARS ? scheduler.wait(0).then(() => answer) : answer;
}

/** The second "yes" of a conversation is another passage than the first: more may be known by then. */
function idsOf(passages: readonly ReadPassage[]): string[] {
  const times = new Map<string, number>();
  return passages.map(({ digest }) => {
    const before = times.get(digest) ?? 0;
    times.set(digest, before + 1);
    return before === 0 ? digest : `${digest}${before}`;
  });
}

/** The one way to a session's object. */
export class SessionClient {
  readonly #object: Client<SessionObject>;
  readonly #settings: TenantSettings;
  readonly #ref: string;

  constructor(env: Env, tenant: Tenant, ref: string) {
    this.#object = objectOf(env, "SESSIONS", tenant.id, ref);
    this.#settings = settingsOf(tenant);
    this.#ref = ref;
  }

  /**
   * Has the session decide a call. Sending the whole conversation there, and the whole vault back, would make each turn
   * cost as much as all before it. So this isolate's mirror notes what each side already has:
   *
   *     turn 1   sends  A                       gets  A's rewrite,   values 1-2, bookmark 2
   *     turn 2   sends  id(A) B C, bookmark 2   gets  all rewrites,  value 3,    bookmark 3
   *
   * The mirror is only a guess. A session that does not know id(A), having expired, answers "incomplete" and is sent
   * everything. A bookmark from another epoch gets every value.
   */
  async decide(call: SessionCall): Promise<Decided> {
    const { policy, json } = call.policy;
    const ids = policy.history === undefined ? [] : idsOf(call.passages);
    const name = `${this.#settings.tenant} ${this.#ref} ${call.keyId} ${policy.recipient} ${policy.history}`;
    const mirror = mirrorNamed(name);
    const { bookmark, advance } = mirror.follow(json);

    let remembered = rememberedBy(name);
    let answer = await this.#ask(call, ids, remembered, bookmark);
    if (answer.decision.kind === "incomplete") {
      remembered = new Set();
      answer = await this.#ask(call, ids, new Set(), bookmark);
    }
    const { decision, subject, restarted } = answer;
    if (decision.kind === "incomplete") throw new Error("The session was sent every passage");
    if (decision.kind !== "passed" || policy.kind !== "model" || !call.record)
      return { ...decision, subject, restarted };

    const values = advance(answer.bookmark, decision.replyValues);
    for (const id of ids) remembered.add(id);
    keepMirror(name, mirror, remembered);
    return { ...decision, subject, restarted, values };
  }

  async #ask(
    { keyId, subject, attempt, policy, passages, record, find }: SessionCall,
    ids: readonly string[],
    remembered: ReadonlySet<string>,
    bookmark: DecideMessage["bookmark"],
  ): Promise<DecideAnswer> {
    const isNew = passages.map((_, index) => !remembered.has(ids[index]));
    const { scan, additions } = await find((index) => isNew[index]);
    const { grant, explain, ...use } = additions;
    const { packed, strings } = pack(
      passages.map((passage, index) => {
        const id = ids[index] ?? "";
        return isNew[index] ? scan(passage, id) : { id, origin: passage.origin, rules: "", signed: passage.signed };
      }),
    );
    const call = { keyId, passages: packed, scope: this.#ref, subject, inSession: true, attempt, grant, explain, use };
    const message = toJson<DecideMessage>({ settings: this.#settings, ref: this.#ref, call, bookmark, record });
    if (
      strings.reduce((bytes, { length }) => bytes + BYTES_PER_STRING + 2 * length, 2 * message.length) >
      MAX_MESSAGE_BYTES
    ) {
      throw new Refusal("too_large", "The call brings its session too much new text at once. Send it in parts.");
    }
    // Not awaited, so that the message is garbage while the session works.
    return this.#object.decide(message, strings, policy.json).then(readAnswer);
  }

  adopt(limit: Units, changes: Change[]): Promise<void> {
    return this.#object.adopt(this.#settings, this.#ref, limit, changes);
  }

  /** Starts the session as a copy of another, unless it has values or has spent something. Says whether it is such a copy. */
  inherit(parent: string): Promise<boolean> {
    return this.#object.inherit(this.#settings, this.#ref, parent);
  }

  /** Counts as a use of the session. There is no answer if it holds neither values nor evidence. */
  keepOpen(): Promise<{ subject?: string; scope?: string } | undefined> {
    return this.#object.keepOpen(this.#settings);
  }

  view(): Promise<SessionView | undefined> {
    return this.#object.view(this.#settings);
  }

  amend(change: SessionChange): Promise<void> {
    return this.#object.amend(change);
  }

  stash(stashed: Stashed): Promise<void> {
    return this.#object.stash(stashed);
  }

  status(lastCallAt: number): Promise<SessionStatus> {
    return this.#object.status(lastCallAt);
  }

  /** Returns its forks, or nothing if it is not a fork of the `parent` given. */
  erase(parent?: string): Promise<string[] | undefined> {
    return this.#object.erase(parent);
  }

  forgetForks(forks: string[]): Promise<void> {
    return this.#object.forgetForks(forks);
  }

  /** Erases the session if it is this subject's, and returns its forks. */
  eraseAsOwn(subject: string): Promise<string[]> {
    return this.#object.eraseAsOwn({ tenant: this.#settings.tenant, subject, ref: this.#ref });
  }

  async eraseEvidence(subject: string): Promise<void> {
    await this.#object.eraseEvidence(this.#settings, this.#ref, subject);
    dropMirrors(`${this.#settings.tenant} ${this.#ref} `);
  }

  listEvidence(): Promise<Description[]> {
    return this.#object.listEvidence(this.#settings);
  }

  updateConsents(subject: string, consents: Consents): Promise<void> {
    return this.#object.updateConsents(this.#settings, subject, consents);
  }

  checkReply(reply: ReplyToCheck): Promise<CheckedReply> {
    return this.#object.checkReply(this.#settings, this.#ref, reply);
  }
}
