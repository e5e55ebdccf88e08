import type { TenantKeys } from "../base/crypto.ts";
import { MAX_RECORDED_VALUES } from "../base/limits.ts";
import type { Fate, ValueGroup } from "./fate.ts";
import { RowSet } from "./vault/row-set.ts";
import type { Row, Vault } from "./vault/vault.ts";

export type ValueKind = Pick<ValueGroup, "type" | "fate">;

/** Distinct values by their type and fate, for an audit record. */
export class ValueList {
  size = 0;
  readonly #vault: Vault;
  readonly #rows = new Map<Fate, Map<string, RowSet>>();

  constructor(vault: Vault) {
    this.#vault = vault;
  }

  add(row: Row, fate: Fate): void {
    if (this.rowsOf(this.#vault.kind(row).type, fate).add(row)) this.size++;
  }

  remove(rows: ReadonlySet<Row>, fate: Fate): void {
    const byType = this.#rows.get(fate);
    for (const [type, listed] of [...(byType ?? [])]) {
      const all = [...listed];
      const kept = all.filter((row) => !rows.has(row));
      if (kept.length === all.length) continue;
      byType?.delete(type);
      this.size -= all.length;
      for (const row of kept) this.add(row, fate);
    }
  }

  /** Asking is enough to give a kind its group. */
  rowsOf(type: string, fate: Fate): RowSet {
    const byType = this.#rows.get(fate) ?? new Map<string, RowSet>();
    const rows = byType.get(type) ?? new RowSet();
    this.#rows.set(fate, byType.set(type, rows));
    return rows;
  }

  get kinds(): ValueKind[] {
    return [...this.#rows].flatMap(([fate, byType]) => Array.from(byType.keys(), (type) => ({ type, fate })));
  }

  /** Adds the refs to `values`, and says what they are. */
  write(keys: TenantKeys, values: string[], resent?: true): ValueGroup[] {
    return this.kinds.map(({ type, fate }) => {
      const before = values.length;
      for (const row of this.rowsOf(type, fate)) {
        // One more than a record holds tells it that it is cut short.
        if (values.length > MAX_RECORDED_VALUES) break;
        values.push(this.#vault.ref(row, keys));
      }
      return { type, fate, resent, count: values.length - before };
    });
  }
}
