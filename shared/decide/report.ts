import type { TenantKeys } from "../base/crypto.ts";
import { MAX_RECORDED_VALUES } from "../base/limits.ts";
import type { Units } from "../policy/price.ts";
import type { Segment } from "../read/types.ts";
import type { Summary } from "./call.ts";
import { type Excerpt, excerptOf } from "./excerpt.ts";
import type { Occurrence } from "./occurrences.ts";
import type { ChosenForm } from "./plan.ts";
import { type FindingTally, Tally } from "./tally.ts";
import { valueRef } from "./value-refs.ts";
import { RowSet } from "./vault/row-set.ts";
import type { Row, Vault } from "./vault/vault.ts";

const MAX_EXCERPTS = 3;

/** What a decision tells the audit log, the caller and a reviewer. */
export class Report {
  readonly #vault: Vault;
  readonly #direction: FindingTally["direction"];
  readonly #tally = new Tally();
  readonly #counts = new Map<string, number>();
  readonly #found = new RowSet();
  #degraded = false;
  /** Of the last values that were charged. They are made only if someone is to look. */
  #excerpts: (() => Excerpt)[] = [];

  constructor(vault: Vault, direction: FindingTally["direction"]) {
    this.#vault = vault;
    this.#direction = direction;
  }

  count(row: Row): void {
    const { type } = this.#vault.kind(row);
    this.#counts.set(type, (this.#counts.get(type) ?? 0) + 1);
  }

  add({ occurrence, action, account, cost, degraded }: ChosenForm, field: string): void {
    const { row, continues } = occurrence;
    const { type, rule } = this.#vault.kind(occurrence.account ?? row);
    if (!continues) this.count(row);
    if (!continues || cost > 0) {
      this.#tally.add({ direction: this.#direction, type, rule, action, field }, continues ? 0 : 1, cost);
    }
    // One part alone does not say whose it is, so it is recorded as itself.
    this.#found.add(continues ? account : this.#vault.firstSpelling(row));
    this.#degraded ||= degraded;
  }

  addExcerpt(focus: Occurrence, segments: readonly Segment[], all: readonly Occurrence[]): void {
    const typed = ({ start, end, row }: Occurrence): Parameters<typeof excerptOf>[2] => ({
      start,
      end,
      type: row === undefined ? "secret" : this.#vault.kind(row).type,
    });
    const excerpt = (): Excerpt => {
      const spans = all.filter(({ segment }) => segment === focus.segment).map(typed);
      return excerptOf(segments[focus.segment].text, spans, typed(focus));
    };
    this.#excerpts = [...this.#excerpts.slice(1 - MAX_EXCERPTS), excerpt];
  }

  excerpts(): Excerpt[] {
    return this.#excerpts.map((make) => make());
  }

  summary(keys: TenantKeys, cost: Units, remaining: Units): Summary {
    const vault = this.#vault;
    const values: string[] = [];
    for (const row of this.#found) {
      // One more than a record holds tells it that it is cut short.
      if (values.push(valueRef(keys, vault.kind(row).type, vault.text(row))) > MAX_RECORDED_VALUES) break;
    }
    return {
      cost,
      remaining,
      degraded: this.#degraded,
      counts: Object.fromEntries(this.#counts),
      findings: this.#tally.rows(),
      values,
    };
  }
}
