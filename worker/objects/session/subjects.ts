import { sharedCache } from "../../../shared/base/memory.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import type { EvidenceBook, Note } from "../../../shared/features/evidence/book.ts";
import { isUnrestricted, MAX_SUBJECTS_AT_ONCE } from "../../../shared/features/evidence/piece.ts";
import { type PieceNote, SubjectEvidence } from "../../../shared/features/evidence/piece-set.ts";
import { Digest } from "../../../shared/read/digest.ts";
import type { Env } from "../../platform/env.ts";
import { objectOf } from "../fleet/address.ts";
import { subjectObject } from "../subject/client.ts";
import { MAX_SUBJECT_BYTES, type SharedNote, YIELDS } from "../subject/evidence.ts";
import type { TenantSettings } from "../tenant/settings.ts";
import { BYTES_PER_JSON_CHAR } from "./evidence-rows.ts";

/** Which session is at work, and how. */
export interface Place {
  settings: TenantSettings;
  ref: string;
  /** It leaves nothing behind. */
  dryRun?: boolean;
}

/** What one session asks of another. Neither waits for the other's turn, so two cannot block each other. */
export interface Sibling {
  noteNewEvidence(): void;
  evidenceAbout(settings: TenantSettings, subject: string): SharedNote[];
}

const FOLLOWS_KEY = "follows:v1";
const CALLS_AT_ONCE = 100;
/** A reply about more tells each subject only of their own evidence, or its notes would grow with the square of their number. */
const MAX_SUBJECTS_TOLD_OF_ALL = 20;
const BYTES_PER_SUBJECT = 1500;

/** All of a subject's sessions in this isolate share one copy of their evidence. */
const copies = sharedCache<string, SubjectEvidence>(
  "evidence",
  ({ bytes }) => BYTES_PER_SUBJECT + bytes * BYTES_PER_JSON_CHAR,
);

export async function inBatches<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (let first = 0; first < items.length; first += CALLS_AT_ONCE)
    results.push(...(await Promise.all(items.slice(first, first + CALLS_AT_ONCE).map(work))));
  return results;
}

export function sharedNoteOf(note: PieceNote): SharedNote {
  const json = JSON.stringify({ ...note, after: undefined, subjects: undefined });
  if (note.kind === "old") return { name: new Digest().add(json).end(), json, yields: YIELDS.result };
  const { piece } = note;
  const ofRecord = piece.result || isUnrestricted(piece) ? YIELDS.result : YIELDS.never;
  return { name: piece.key, json, yields: piece.from ? YIELDS.reply : ofRecord };
}

/** A note for each of its subjects. They are made only as they are sent, since a reply may have thousands. */
function sharesOf(note: PieceNote, book: EvidenceBook): [subject: string, make: () => SharedNote][] {
  const subjects = (note.kind === "piece" && note.subjects) || [note.subject];
  if (note.kind !== "piece" || subjects.length <= MAX_SUBJECTS_TOLD_OF_ALL)
    return subjects.map((subject) => [subject, () => sharedNoteOf(note)]);
  return Array.from(
    Map.groupBy(book.originsOf(note.piece), ({ subject }) => subject),
    ([subject, own]) => [
      subject,
      () => sharedNoteOf({ ...note, subject, piece: { ...note.piece, subject, from: own.map(({ key }) => key) } }),
    ],
  );
}

/**
 * A session's dealings with the subjects of its evidence. Asking the subject on every call would slow them all, so:
 *
 *     session A   shares a piece with its subject, which names B among its own sessions
 *     session A   tells B that there is more, before its call goes on
 *     session B   reads what is new with its next call, and until then is not told again
 */
export class Subjects {
  readonly #kv: SyncKvStorage;
  readonly #env: Env;
  #follows: boolean;
  #isBehind = true;
  #dropped = 0;

  constructor({ storage }: DurableObjectState, env: Env) {
    this.#kv = storage.kv;
    this.#env = env;
    this.#follows = storage.kv.get(FOLLOWS_KEY) !== undefined;
  }

  /** Whether the session's own subject has evidence from elsewhere. */
  get follows(): boolean {
    return this.#follows;
  }

  noteNewEvidence(): void {
    this.#kv.put(FOLLOWS_KEY, true);
    this.#follows = true;
    this.#isBehind = true;
  }

  /** Puts the session on its subject's list, and reads what it does not have of their evidence. */
  async join(place: Place, subject: string): Promise<SubjectEvidence | undefined> {
    const { settings, ref, dryRun } = place;
    const name = `${settings.tenant} ${subject}`;
    // Notes that have given way at the subject's leave a copy only with the whole of it.
    if ((copies.peek(name)?.bytes ?? 0) > 1.5 * MAX_SUBJECT_BYTES) copies.delete(name);
    const before = copies.get(name);
    this.#isBehind = dryRun === true;
    const answer = await subjectObject(this.#env, settings.tenant, subject)
      .join(dryRun ? undefined : ref, settings.keys, before && { epoch: before.epoch, upTo: before.upTo })
      .catch((error) => {
        this.#isBehind = true;
        throw error;
      });
    if (!answer) {
      copies.delete(name);
      this.#follows &&= this.#isBehind;
      return undefined;
    }
    if (answer.unshared.length > 0) {
      this.#isBehind = true;
      await inBatches(answer.unshared, async (session) => {
        const notes = await this.#session(settings, session).evidenceAbout(settings, subject);
        await this.#shareWith(subject, { settings, ref: session }, notes, true);
      });
      return this.join(place, subject);
    }

    if (!dryRun && this.#kv.get(FOLLOWS_KEY) === undefined) this.#kv.put(FOLLOWS_KEY, true);
    this.#follows = true;
    const copy = before?.epoch === answer.epoch ? before : new SubjectEvidence(subject, answer.epoch);
    copy.update(answer.notes, answer.consents);
    // The cache weighs a value only when it is new to it.
    copies.delete(name);
    copies.set(name, copy);
    return copy;
  }

  /** The evidence about the session's own subject. */
  async evidenceOf(place: Place, subject: string | undefined): Promise<SubjectEvidence | undefined> {
    if (subject === undefined || !this.#follows) return undefined;
    const copy = this.#isBehind ? undefined : copies.get(`${place.settings.tenant} ${subject}`);
    return copy ?? this.join(place, subject);
  }

  /** Gives notes to their subjects, who from then on tell this session of their consents. Those so far come back. */
  share(place: Place, notes: readonly PieceNote[], book: EvidenceBook): Promise<Note[]> {
    const bySubject = new Map<string, (() => SharedNote)[]>();
    for (const note of notes) {
      // Only a new record gives an erased subject evidence again.
      const takes = (subject: string): boolean =>
        subject !== place.ref && (!book.erased.has(subject) || (note.kind === "piece" && !note.piece.from));
      for (const [subject, shared] of sharesOf(note, book))
        if (takes(subject) && !bySubject.get(subject)?.push(shared)) bySubject.set(subject, [shared]);
    }
    if (bySubject.size > MAX_SUBJECTS_AT_ONCE) {
      throw new Refusal(
        "too_large",
        `A call, or the reply to it, has evidence about at most ${MAX_SUBJECTS_AT_ONCE} subjects. Ask for fewer.`,
      );
    }
    return inBatches([...bySubject], ([subject, shared]) =>
      this.#shareWith(
        subject,
        place,
        shared.map((make) => make()),
        false,
      ),
    );
  }

  /** Has some subjects tell this session of their consents. */
  watch(place: Place, subjects: readonly string[]): Promise<Note[]> {
    return inBatches(subjects, (subject) => this.#shareWith(subject, place, [], false));
  }

  /** How many of its subjects' older pieces have given way to this session's since it was last asked. */
  takeDropped(): number {
    const dropped = this.#dropped;
    this.#dropped = 0;
    return dropped;
  }

  /** After the session's storage has been deleted. */
  reset(): void {
    this.#follows = false;
    this.#isBehind = true;
  }

  async #shareWith(subject: string, { settings, ref }: Place, notes: SharedNote[], isAll: boolean): Promise<Note> {
    const object = subjectObject(this.#env, settings.tenant, subject);
    const { consents, untold, upTo, dropped } = await object.addEvidence(settings.keys, ref, notes, isAll);
    this.#dropped += dropped;
    await inBatches(untold, (session) => this.#session(settings, session).noteNewEvidence());
    if (untold.length > 0) await object.noteTold(untold, upTo);
    return { kind: "consents", subject, ...consents, at: Date.now() };
  }

  #session({ tenant }: TenantSettings, ref: string): ReturnType<typeof objectOf<Sibling>> {
    return objectOf<Sibling>(this.#env, "SESSIONS", tenant, ref);
  }
}
