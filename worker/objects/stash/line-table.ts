import { hasTable } from "../fleet/tables.ts";

/** A line of a reply in which values were restored. It holds none of the text. */
export interface StoredLine {
  /** A short hash that is cheap to work out for every line of a conversation. */
  bucket: number;
  /** The keyed hash that decides. */
  ref: string;
  /** Where the values stand, or the ref of the session that the line came from. */
  payload: string;
}

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS restored_v1 (bucket INTEGER, ref TEXT, payload TEXT, expiresAt INTEGER, PRIMARY KEY (bucket, ref))
  WITHOUT ROWID`;

/** The table is made with its first row, so that asking leaves no database behind. */
export class LineTable {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
  }

  get exists(): boolean {
    return hasTable(this.#sql, "restored_v1");
  }

  add(lines: readonly StoredLine[], expiresAt: number): void {
    this.#sql.exec(SCHEMA);
    for (const { bucket, ref, payload } of lines) {
      this.#sql.exec("INSERT OR REPLACE INTO restored_v1 VALUES (?, ?, ?, ?)", bucket, ref, payload, expiresAt);
    }
  }

  find(buckets: readonly number[]): StoredLine[] {
    const query = "SELECT bucket, ref, payload FROM restored_v1 WHERE bucket IN (SELECT value FROM json_each(?))";
    return this.#sql.exec<{ [Key in keyof StoredLine]: StoredLine[Key] }>(query, JSON.stringify(buckets)).toArray();
  }

  /** Deletes what has expired, and says when the next of the rest will. */
  sweep(now: number): number | null {
    if (!this.exists) return null;
    this.#sql.exec("DELETE FROM restored_v1 WHERE expiresAt <= ?", now);
    return this.#sql.exec<{ first: number | null }>("SELECT min(expiresAt) AS first FROM restored_v1").one().first;
  }
}
