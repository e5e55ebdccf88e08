import { Buffer } from "node:buffer";
import { partsOf } from "../../platform/sealed-rows.ts";
import { hasTable } from "../fleet/tables.ts";

export type SealedRow = [ref: string, sealed: Uint8Array];

const SCHEMA = "CREATE TABLE IF NOT EXISTS rows_v1 (ref TEXT, part INTEGER, sealed BLOB, PRIMARY KEY (ref, part))";
/** One answer stops at the row that takes it past this. */
const ANSWER_BYTES = 500_000;

/** Sealed texts by name: what restores each line of a batch, or the pieces of an upload. It is made with its first row. */
export class RowTable {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
  }

  /** Returns how many of them took the place of an earlier row. */
  put(rows: readonly SealedRow[]): number {
    this.#sql.exec(SCHEMA);
    let replaced = 0;
    for (const [ref, whole] of rows) {
      if (this.#sql.exec("DELETE FROM rows_v1 WHERE ref = ?", ref).rowsWritten > 0) replaced++;
      for (const [part, { sealed }] of partsOf(whole).entries()) {
        this.#sql.exec("INSERT INTO rows_v1 VALUES (?, ?, ?)", ref, part, sealed.buffer);
      }
    }
    return replaced;
  }

  refs(): string[] {
    if (!hasTable(this.#sql, "rows_v1")) return [];
    return Array.from(this.#sql.exec<{ ref: string }>("SELECT ref FROM rows_v1 WHERE part = 0"), ({ ref }) => ref);
  }

  remove(ref: string): void {
    if (hasTable(this.#sql, "rows_v1")) this.#sql.exec("DELETE FROM rows_v1 WHERE ref = ?", ref);
  }

  /** Answers for the first of these, and as many more as fit. */
  read(refs: readonly string[]): (Uint8Array | undefined)[] {
    if (!hasTable(this.#sql, "rows_v1")) {
      return refs.map(() => undefined);
    }
    const found: (Uint8Array | undefined)[] = [];
    for (let bytes = 0; found.length < refs.length && bytes < ANSWER_BYTES; ) {
      const query = "SELECT sealed FROM rows_v1 WHERE ref = ? ORDER BY part";
      const parts = this.#sql.exec<{ sealed: ArrayBuffer }>(query, refs[found.length]).toArray();
      // A copy, since a pooled buffer would be sent whole.
      const whole = new Uint8Array(Buffer.concat(parts.map(({ sealed }) => new Uint8Array(sealed))));
      found.push(parts.length > 0 ? whole : undefined);
      bytes += whole.length;
    }
    return found;
  }
}
