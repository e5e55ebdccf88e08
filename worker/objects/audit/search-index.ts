import { Buffer } from "node:buffer";
import { type AuditRecord, indexKeysOf } from "../../../shared/features/audit/entry.ts";
import type { Log, Row } from "./log.ts";

export type IndexKeys = ReturnType<typeof indexKeysOf>;

export interface RecordSearch {
  /** A record must have them all. */
  keys: IndexKeys;
  /** Of each of these it must have one. */
  anyOf?: Record<string, readonly string[]>;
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

  #positions({ keys, anyOf = {}, low, high, order, limit }: RecordSearch): number[] {
    // Numbers are bound as floats, which the index would not seek to.
    const query = `SELECT rowid FROM search_v1(?) WHERE rowid >= CAST(? AS INTEGER) AND rowid <= CAST(? AS INTEGER)
      ORDER BY rowid ${order === "newest" ? "DESC" : "ASC"} LIMIT ?`;
    const choices = Object.entries(anyOf).map(([name, values]) => values.map((value) => termsOf({ [name]: value })));
    const match = [termsOf(keys), ...choices.map((terms) => terms.join("OR "))]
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
      if (row && !this.#log.isReplaced(row)) rows.push(row);
      chars += row?.json.length ?? 0;
    }
    const step = search.order === "newest" ? -1 : 1;
    return { rows, next: positions.length < search.limit ? undefined : positions[search.limit - 1] + step };
  }

  hasRequest(request: string): boolean {
    const search = { keys: { request }, low: 0, high: Number.MAX_SAFE_INTEGER, order: "oldest", limit: 1 } as const;
    return this.#positions(search).length > 0;
  }
}
