import { Buffer } from "node:buffer";
import { type AuditRecord, indexKeysOf, isChange } from "../../../shared/features/audit/entry.ts";
import type { Listings } from "../../../shared/features/audit/flows.ts";
import type { Result } from "../../../shared/features/audit/record.ts";
import { resultOf } from "../../../shared/features/audit/result.ts";
import { type Log, type Row, recordIn } from "./log.ts";

export type IndexKeys = ReturnType<typeof indexKeysOf>;

export interface RecordSearch {
  /** A record must have them all. */
  keys: IndexKeys;
  /** Of each of these it must have one. */
  anyOf?: IndexKeys[];
  result?: Result;
  /** Leaves out the calls that were made for someone else and used no evidence about this subject. */
  subject?: string;
  /** The further parts of a call's record count too. Otherwise they do only for their evidence about `subject`. */
  withParts?: boolean;
  /** Positions, both included. */
  low: number;
  high: number;
  order: "newest" | "oldest";
  limit: number;
}

export interface Found {
  rows: Row[];
  /** The position to go on from, unless there are no more. */
  next?: number;
}

export interface Placed {
  position: number;
  record: AuditRecord;
}

/** Eight shards answer one query, into the memory of one isolate. */
const PAGE_CHARS = 500_000;
/** A bound value holds 2 MB, which the terms of a page of records can pass. */
const STATEMENT_CHARS = 250_000;

/** In hex a key is one token, keeps its case, and cannot be read as query syntax. */
function termsOf(keys: IndexKeys): string {
  let terms = "";
  for (const [name, values = []] of Object.entries(keys)) {
    for (const value of [values].flat()) terms += `${name}x${Buffer.from(value).toString("hex")} `;
  }
  return terms;
}

const eitherOf = (keys: IndexKeys): string => termsOf(keys).trim().replaceAll(" ", " OR ");

/** Records of 0.1.0 and of calls under way have no result to be indexed by, so they are read to see what it is. */
const withResult = (result: Result): string =>
  `${termsOf({ result })} OR (${termsOf({ kind: "call" })} NOT ${termsOf({ ended: "1" })})`;

function passes(row: Row, { result, subject, withParts }: RecordSearch): boolean {
  if (result === undefined && subject === undefined && !row.json.includes('"part":')) return true;
  const record = recordIn(row);
  if (!record || isChange(record)) return result === undefined && subject === undefined;
  if (result && resultOf(record) !== result) return false;
  if (subject && record.evidence?.some((use) => use.subject === subject)) return true;
  return (!record.part || withParts === true) && (!subject || (record.subject ?? subject) === subject);
}

/**
 * Finds records by any mix of keys, in order of time. It is a full-text index with no content: ordinary indexes would
 * write a row for each key of each record, where this packs a whole batch into a few.
 */
export class SearchIndex {
  readonly #sql: SqlStorage;
  readonly #log: Log;

  constructor(sql: SqlStorage, log: Log) {
    this.#sql = sql;
    this.#log = log;
    sql.exec(`CREATE VIRTUAL TABLE IF NOT EXISTS search_v1
      USING fts5(terms, content='', detail=none, columnsize=0, tokenize=ascii)`);
  }

  add(records: readonly Placed[]): void {
    this.#write(null, records);
  }

  remove(records: readonly Placed[]): void {
    this.#write("delete", records);
  }

  /** One statement in rising order makes one segment of the index. */
  #write(command: "delete" | null, records: readonly Placed[]): void {
    const insert =
      "INSERT INTO search_v1 (search_v1, rowid, terms) SELECT ?, value ->> 0, value ->> 1 FROM json_each(?)";
    let rows = "";
    records
      .toSorted((a, b) => a.position - b.position)
      .forEach(({ position, record }, index) => {
        rows += `,[${position},"${termsOf(indexKeysOf(record))}"]`;
        if (rows.length < STATEMENT_CHARS && index < records.length - 1) return;
        this.#sql.exec(insert, command, `[${rows.slice(1)}]`);
        rows = "";
      });
  }

  #positions({ keys, anyOf = [], result, low, high, order, limit }: RecordSearch): number[] {
    // Numbers are bound as floats, which the index would not seek to.
    const query = `SELECT rowid FROM search_v1(?) WHERE rowid >= CAST(? AS INTEGER) AND rowid <= CAST(? AS INTEGER)
      ORDER BY rowid ${order === "newest" ? "DESC" : "ASC"} LIMIT ?`;
    const match = [termsOf(keys), ...anyOf.map(eitherOf), ...(result ? [withResult(result)] : [])]
      .map((part) => `(${part})`)
      .join(" AND ");
    return Array.from(this.#sql.exec<{ rowid: number }>(query, match, low, high, limit), ({ rowid }) => rowid);
  }

  find(search: RecordSearch): Found {
    const positions = this.#positions(search);
    const rows: Row[] = [];
    let chars = 0;
    for (const position of positions) {
      if (chars > PAGE_CHARS) return { rows, next: position };
      const row = this.#log.at(position);
      if (row && !this.#log.isReplaced(row) && passes(row, search)) rows.push(row);
      chars += row?.json.length ?? 0;
    }
    const step = search.order === "newest" ? -1 : 1;
    return { rows, next: positions.length < search.limit ? undefined : positions[search.limit - 1] + step };
  }

  /** The records that list one of these values as resent. */
  listings(refs: string[], { low, high }: Pick<RecordSearch, "low" | "high">): Listings {
    const query = `SELECT DISTINCT json ->> 'requestId' AS id FROM records_v1 WHERE json_valid(json) AND position IN
      (SELECT rowid FROM search_v1(?) WHERE rowid >= CAST(? AS INTEGER) AND rowid <= CAST(? AS INTEGER))`;
    const listings: Listings = {};
    for (const fate of ["disclosed", "hidden"] as const) {
      const found = this.#sql.exec<{ id: string }>(query, eitherOf({ [`listed${fate}`]: refs }), low, high);
      for (const { id } of found) listings[id] = [...(listings[id] ?? []), fate];
    }
    return listings;
  }

  hasRequest(request: string): boolean {
    const search = { keys: { request }, low: 0, high: Number.MAX_SAFE_INTEGER, order: "oldest", limit: 1 } as const;
    return this.#positions(search).length > 0;
  }
}
