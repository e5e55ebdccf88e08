import { DurableObject } from "cloudflare:workers";
import { sampleOf } from "../../../shared/api/marks.ts";
import type { Mark, Review, ReviewList, ReviewQuery, Samples } from "../../../shared/api/reviews.ts";
import type { TenantKeys } from "../../../shared/base/crypto.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import { DAY_SECONDS } from "../../../shared/policy/common-schema.ts";
import type { Env } from "../../platform/env.ts";
import { logFailure } from "../../platform/failures.ts";
import { returnErrors } from "../../platform/rpc.ts";
import { loadTenant } from "../tenant/authenticate.ts";
import { type Item, type Matter, Queue, viewOf } from "./queue.ts";
import { notify } from "./webhook.ts";

export interface ReviewRequest {
  tenant: string;
  keys: TenantKeys;
  /** Names what is asked, so that asking again finds the same item. */
  topic: string;
  matter: Matter;
  lastsMs: number;
  /** A grant is used up by the call that is told of it. */
  once?: boolean;
  /** How long to wait for a ruling. */
  waitMs?: number;
  hasWebhook: boolean;
}

export type ReviewState = Pick<Review, "id" | "status">;

interface Notice {
  tenant: string;
  attempt: number;
  dueAt: number;
}

const MAX_PENDING_ITEMS = 10_000;
const MAX_MARKS = 50;
/** Settled items stay this long, for their marks to be exported. */
const KEEP_MS = 30 * DAY_SECONDS * 1000;
const NOTICE_PREFIX = "notice:";
const NOTICE_DELAYS_MS = [2000, 15_000, 60_000, 300_000, 1_800_000];
const NOTICES_AT_ONCE = 100;
const MINUTE_MS = 60_000;

/** A tenant's one queue for everything that needs a person. Only calls that need one ever reach it. */
export class ReviewObject extends DurableObject<Env> {
  static {
    returnErrors(ReviewObject);
  }

  #opened: Queue | undefined;
  readonly #waiting = new Map<string, Set<() => void>>();
  /** When each recent event of a kind was counted, and how many it stood for. */
  readonly #recent = new Map<string, { total: number; events: [at: number, count: number][] }>();

  get #queue(): Queue {
    this.#opened ??= new Queue(this.ctx.storage.sql);
    return this.#opened;
  }

  ask(request: ReviewRequest): Promise<ReviewState> {
    return this.#ask(request);
  }

  async #ask(request: ReviewRequest): Promise<ReviewState> {
    const { keys, topic, once, waitMs } = request;
    let item = this.#queue.byTopic(keys, topic) ?? (await this.#open(request));
    const { session, subject } = request.matter;
    // The same call may have been made before its session's subject was named.
    if (session && subject && !item.matter.subject) this.#queue.claim(session, subject);
    if (item.status === "pending" && waitMs) await this.#ruling(item.id, Math.min(waitMs, item.expiresAt - Date.now()));
    item = this.#find(keys, item.id);
    if (item.status === "granted" && once) this.#queue.save(keys, { ...item, status: "used" });
    return { id: item.id, status: item.status };
  }

  /** Counts events, and opens the alert that `request` describes once a minute has held more than `limit`. */
  async count(request: ReviewRequest, count: number, limit: number): Promise<void> {
    const now = Date.now();
    const recent = this.#recent.get(request.topic) ?? { total: 0, events: [] };
    this.#recent.set(request.topic, recent);
    recent.total += count;
    recent.events.push([now, count]);
    while (recent.events[0][0] <= now - MINUTE_MS) recent.total -= recent.events.shift()?.[1] ?? 0;
    if (recent.total <= limit) return;
    this.#recent.delete(request.topic);
    await this.#ask(request);
  }

  get(keys: TenantKeys, id: string): Review {
    return viewOf(this.#find(keys, id));
  }

  list(keys: TenantKeys, query: ReviewQuery): ReviewList {
    return this.#queue.page(keys, query);
  }

  rule(keys: TenantKeys, id: string, status: "granted" | "denied", ruledBy: string): Review {
    const item = this.#find(keys, id);
    if (item.status !== "pending")
      throw new Refusal("conflict", `This request is no longer pending: it is ${item.status}.`);
    const ruled = { ...item, status, ruledBy, expiresAt: Date.now() + item.lastsMs };
    this.#queue.save(keys, ruled);
    for (const wake of this.#waiting.get(id) ?? []) wake();
    return viewOf(ruled);
  }

  mark(keys: TenantKeys, id: string, mark: Mark): Review {
    const item = this.#find(keys, id);
    if (!sampleOf(mark, item.matter.excerpts))
      throw new Refusal("invalid_request", "The request has no such excerpt, or that text is not in it.");
    if (item.marks.length >= MAX_MARKS) throw new Refusal("too_large", `A request takes at most ${MAX_MARKS} marks.`);
    item.marks.push(mark);
    this.#queue.save(keys, item);
    return viewOf(item);
  }

  samples(keys: TenantKeys, before?: number): Samples {
    const samplesOf = ({ marks, matter }: Item): Samples["samples"] =>
      marks.flatMap((mark) => sampleOf(mark, matter.excerpts) ?? []);
    const { items, next } = this.#queue.marked(keys, before);
    return { samples: items.flatMap(samplesOf), next };
  }

  claim(session: string, subject: string): void {
    this.#queue.claim(session, subject);
  }

  forget(what: "session" | "subject", refs: string[]): void {
    this.#queue.forget(what, refs);
  }

  forgetExcerpts(keys: TenantKeys, sessions: string[]): void {
    this.#queue.forgetExcerpts(keys, sessions);
  }

  override async alarm(): Promise<void> {
    const { kv } = this.ctx.storage;
    const due = [...kv.list<Notice>({ prefix: NOTICE_PREFIX })].filter(([, { dueAt }]) => dueAt <= Date.now());
    await Promise.all(due.slice(0, NOTICES_AT_ONCE).map(([key, notice]) => this.#deliver(key, notice)));
    let next = (this.#queue.sweep(Date.now() - KEEP_MS) ?? Number.POSITIVE_INFINITY) + KEEP_MS + 1;
    for (const [, { dueAt }] of kv.list<Notice>({ prefix: NOTICE_PREFIX })) next = Math.min(next, dueAt);
    if (Number.isFinite(next)) await this.ctx.storage.setAlarm(next);
  }

  async #deliver(key: string, notice: Notice): Promise<void> {
    const send = async (): Promise<boolean> => {
      const tenant = await loadTenant(this.env, notice.tenant);
      const item = this.#queue.byId(tenant.keys, key.slice(NOTICE_PREFIX.length));
      return !item || notify(tenant, viewOf(item));
    };
    const done = await send().catch((error) => {
      logFailure(`the webhook of tenant ${notice.tenant} was not reached`, error);
      return false;
    });
    const delay = NOTICE_DELAYS_MS[notice.attempt];
    if (!done && delay === undefined)
      console.warn(`weir: the webhook of tenant ${notice.tenant} did not take a message`);
    if (done || delay === undefined) this.ctx.storage.kv.delete(key);
    else this.ctx.storage.kv.put(key, { ...notice, attempt: notice.attempt + 1, dueAt: Date.now() + delay });
  }

  async #open({ tenant, keys, topic, matter, lastsMs, hasWebhook }: ReviewRequest): Promise<Item> {
    if (this.#queue.pending() >= MAX_PENDING_ITEMS) {
      throw new Refusal(
        "rate_limited",
        `The approval queue is full at ${MAX_PENDING_ITEMS} requests. A reviewer has to work it off.`,
      );
    }
    const now = Date.now();
    const item: Item = {
      id: crypto.randomUUID(),
      status: "pending",
      createdAt: now,
      expiresAt: now + lastsMs,
      matter,
      marks: [],
      earlierDenials: this.#queue.denials(topic, matter.session) || undefined,
      lastsMs,
    };
    this.#queue.add(keys, topic, item);
    if (hasWebhook) this.ctx.storage.kv.put<Notice>(NOTICE_PREFIX + item.id, { tenant, attempt: 0, dueAt: now });
    if (hasWebhook || (await this.ctx.storage.getAlarm()) === null) await this.ctx.storage.setAlarm(now);
    return item;
  }

  #find(keys: TenantKeys, id: string): Item {
    const item = this.#queue.byId(keys, id);
    if (!item) throw new Refusal("not_found", "There is no such request in the approval queue.");
    return item;
  }

  #ruling(id: string, waitMs: number): Promise<void> {
    const waiting = this.#waiting.get(id) ?? new Set();
    this.#waiting.set(id, waiting);
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        waiting.delete(wake);
        if (waiting.size === 0) this.#waiting.delete(id);
        resolve();
      };
      const timer = setTimeout(wake, waitMs);
      waiting.add(wake);
    });
  }
}
