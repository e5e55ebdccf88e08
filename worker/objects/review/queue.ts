import type { Mark, Review, ReviewList, ReviewQuery } from "../../../shared/api/reviews.ts";
import { seal, type TenantKeys, unseal } from "../../../shared/base/crypto.ts";
import { type Excerpt, shown } from "../../../shared/decide/excerpt.ts";

/** What a person is asked to look at. */
export interface Matter
  extends Pick<
    Review,
    "kind" | "reason" | "requestId" | "keyId" | "session" | "subject" | "destination" | "types" | "cost"
  > {
  excerpts: Excerpt[];
}

export interface Item extends Pick<Review, "id" | "status" | "createdAt" | "expiresAt" | "ruledBy" | "earlierDenials"> {
  matter: Matter;
  marks: Mark[];
  /** How long a ruling on it holds. */
  lastsMs: number;
}

type Row = { seq: number; id: string; status: Item["status"]; expiresAt: number; sealed: ArrayBuffer };

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS items_v1 (
    seq INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, topic TEXT NOT NULL, status TEXT NOT NULL,
    expiresAt INTEGER NOT NULL, session TEXT, subject TEXT, marked INTEGER NOT NULL DEFAULT 0, sealed BLOB NOT NULL);
  CREATE INDEX IF NOT EXISTS by_topic ON items_v1 (topic);
  CREATE INDEX IF NOT EXISTS by_expiry ON items_v1 (expiresAt);
  CREATE INDEX IF NOT EXISTS pending ON items_v1 (seq, expiresAt) WHERE status = 'pending';
  CREATE INDEX IF NOT EXISTS denied ON items_v1 (topic, session) WHERE status = 'denied';
  CREATE INDEX IF NOT EXISTS marked ON items_v1 (seq) WHERE marked = 1;`;

const MARKED_PER_PAGE = 1000;

export function viewOf({ matter, lastsMs: _, ...item }: Item): Review {
  return { ...item, ...matter, excerpts: matter.excerpts.map(shown) };
}

/** The table behind a tenant's approval queue. Excerpts may hold what the detectors missed, so items are sealed. */
export class Queue {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
    sql.exec(SCHEMA);
  }

  add(keys: TenantKeys, topic: string, item: Item): void {
    const { id, status, expiresAt, matter } = item;
    const columns = "id, topic, status, expiresAt, session, subject, sealed";
    const values = [
      id,
      topic,
      status,
      expiresAt,
      matter.session ?? null,
      matter.subject ?? null,
      this.#sealed(keys, item),
    ];
    this.#sql.exec(`INSERT INTO items_v1 (${columns}) VALUES (?, ?, ?, ?, ?, ?, ?)`, ...values);
  }

  save(keys: TenantKeys, item: Item): void {
    const values = [item.status, item.expiresAt, Math.min(1, item.marks.length), this.#sealed(keys, item), item.id];
    this.#sql.exec("UPDATE items_v1 SET status = ?, expiresAt = ?, marked = ?, sealed = ? WHERE id = ?", ...values);
  }

  byId(keys: TenantKeys, id: string): Item | undefined {
    return this.#items(keys, "id = ?", id)[0];
  }

  /** The item that still speaks for a topic. */
  byTopic(keys: TenantKeys, topic: string): Item | undefined {
    return this.#items(keys, "topic = ? AND status != 'used' AND expiresAt > ?", topic, Date.now())[0];
  }

  denials(topic: string, session = ""): number {
    const query = "SELECT count(*) AS count FROM items_v1 WHERE status = 'denied' AND (topic = ? OR session = ?)";
    return this.#sql.exec<{ count: number }>(query, topic, session).one().count;
  }

  pending(): number {
    const query = "SELECT count(*) AS count FROM items_v1 WHERE status = 'pending' AND expiresAt > ?";
    return this.#sql.exec<{ count: number }>(query, Date.now()).one().count;
  }

  page(keys: TenantKeys, { status, limit, before = Number.MAX_SAFE_INTEGER }: ReviewQuery): ReviewList {
    const [filter, since] = status === "pending" ? ["status = 'pending' AND", Date.now()] : ["", 0];
    const rows = this.#rows(`${filter} seq < ? AND +expiresAt > ? ORDER BY seq DESC LIMIT ?`, before, since, limit + 1);
    const approvals = rows.slice(0, limit).map((row) => viewOf(this.#open(keys, row)));
    return { approvals, next: rows.length > limit ? rows[limit - 1].seq : undefined };
  }

  marked(keys: TenantKeys, before = Number.MAX_SAFE_INTEGER): { items: Item[]; next?: number } {
    const rows = this.#rows("marked = 1 AND seq < ? ORDER BY seq DESC LIMIT ?", before, MARKED_PER_PAGE + 1);
    const items = rows.slice(0, MARKED_PER_PAGE).map((row) => this.#open(keys, row));
    return { items, next: rows.length > MARKED_PER_PAGE ? rows[MARKED_PER_PAGE - 1].seq : undefined };
  }

  /** Makes a session's items that name no subject this one's, to be erased with them. */
  claim(session: string, subject: string): void {
    this.#sql.exec("UPDATE items_v1 SET subject = ? WHERE session = ? AND subject IS NULL", subject, session);
  }

  forget(column: "session" | "subject", refs: string[]): void {
    this.#sql.exec(`DELETE FROM items_v1 WHERE ${column} IN (SELECT value FROM json_each(?))`, JSON.stringify(refs));
  }

  /** Takes the excerpts and their marks out of some sessions' items, which can still be ruled on. */
  forgetExcerpts(keys: TenantKeys, sessions: string[]): void {
    for (const row of this.#rows("session IN (SELECT value FROM json_each(?))", JSON.stringify(sessions))) {
      const item = this.#open(keys, row);
      if (item.matter.excerpts.length > 0)
        this.save(keys, { ...item, status: row.status, marks: [], matter: { ...item.matter, excerpts: [] } });
    }
  }

  /** Deletes what expired before `time`, and returns when the oldest of the rest expires. */
  sweep(time: number): number | null {
    this.#sql.exec("DELETE FROM items_v1 WHERE expiresAt < ?", time);
    return this.#sql.exec<{ first: number | null }>("SELECT min(expiresAt) AS first FROM items_v1").one().first;
  }

  #rows(where: string, ...bound: SqlStorageValue[]): Row[] {
    return this.#sql
      .exec<Row>(`SELECT seq, id, status, expiresAt, sealed FROM items_v1 WHERE ${where}`, ...bound)
      .toArray();
  }

  #items(keys: TenantKeys, where: string, ...bound: SqlStorageValue[]): Item[] {
    return this.#rows(where, ...bound).map((row) => this.#open(keys, row));
  }

  #open(keys: TenantKeys, { id, status, expiresAt, sealed }: Row): Item {
    const lapsed = expiresAt <= Date.now() && (status === "pending" || status === "granted");
    return {
      ...JSON.parse(unseal(keys.sealing, `review ${id}`, new Uint8Array(sealed))),
      status: lapsed ? "expired" : status,
    };
  }

  #sealed(keys: TenantKeys, item: Item): ArrayBuffer {
    return new Uint8Array(seal(keys.sealing, `review ${item.id}`, JSON.stringify(item))).buffer;
  }
}
