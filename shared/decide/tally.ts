import { toPoints, type Units } from "../policy/price.ts";
import type { Fate } from "./fate.ts";

/** The findings of one type, rule, action and field. */
export interface FindingTally {
  direction: "request" | "reply";
  type: string;
  rule: string;
  action: string;
  /** The field's name, or empty where there is none or it might itself be data. */
  field: string;
  /** Added for the audit record, once it is known whether the call was sent. */
  fate?: Fate;
  count: number;
  cost: number;
}

type Kind = Omit<FindingTally, "count" | "cost">;

/** Counts findings by kind for the audit record. */
export class Tally {
  readonly #rows = new Map<string, { kind: Kind; count: number; cost: Units }>();

  add(kind: Kind, count: number, cost: Units): void {
    const key = `${kind.type} ${kind.rule} ${kind.action} ${kind.field}`;
    const row = this.#rows.get(key) ?? { kind, count: 0, cost: 0 };
    row.count += count;
    row.cost += cost;
    this.#rows.set(key, row);
  }

  rows(): FindingTally[] {
    const rows: FindingTally[] = [];
    for (const { kind, count, cost } of this.#rows.values()) {
      const { direction, type, rule, action, field } = kind;
      rows.push({ direction, type, rule, action, field, count, cost: toPoints(cost) });
    }
    return rows;
  }
}
