import type { TenantKeys } from "../base/crypto.ts";
import type { EffectivePolicy } from "../policy/effective.ts";
import { toPoints, type Units } from "../policy/price.ts";
import type { Segment } from "../read/types.ts";
import type { Call, Summary, ValueChoice } from "./call.ts";
import { type Excerpt, excerptOf } from "./excerpt.ts";
import { fateFor } from "./fate.ts";
import type { Occurrence } from "./occurrences.ts";
import type { ChosenForm } from "./plan.ts";
import type { Resent } from "./resent.ts";
import { type FindingTally, Tally } from "./tally.ts";
import { ValueList } from "./value-list.ts";
import type { Row, Vault } from "./vault/vault.ts";

const MAX_EXCERPTS = 3;
const SIGNED_FIELD = "signed_reasoning";

/** What a decision tells the audit log, the caller and a reviewer. */
export class Report {
  readonly #vault: Vault;
  readonly #direction: FindingTally["direction"];
  readonly #tally = new Tally();
  readonly #counts = new Map<string, number>();
  readonly #kind: EffectivePolicy["kind"];
  readonly #found: ValueList;
  readonly #choices: Map<string, ValueChoice> | undefined;
  readonly #signed = new Set<Row>();
  #degraded = false;
  /** Of the last values that were charged. They are made only if someone is to look. */
  #excerpts: (() => Excerpt)[] = [];

  constructor(vault: Vault, { policy: { kind }, explain }: Call) {
    this.#vault = vault;
    this.#kind = kind;
    this.#direction = kind === "agent" || kind === "display" ? "reply" : "request";
    this.#found = new ValueList(vault);
    this.#choices = explain && new Map();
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
    this.#found.add(continues ? account : this.#vault.firstSpelling(row), fateFor(this.#kind, action));
    this.#degraded ||= degraded;
    if (!this.#choices) return;
    const key = `${row} ${action} ${field}`;
    const total = cost + (this.#choices.get(key)?.cost ?? 0);
    this.#choices.set(key, { text: this.#vault.text(row), type, rule, action, field, cost: total });
  }

  /** For a value that is hidden elsewhere, and leaves in signed reasoning. */
  addSigned(row: Row, isNew: boolean): void {
    this.count(row);
    this.#signed.add(row);
    if (!isNew) return;
    const { type, rule } = this.#vault.kind(row);
    this.#tally.add({ direction: this.#direction, type, rule, action: "allow", field: SIGNED_FIELD }, 1, 0);
    this.#found.add(row, "disclosed");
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

  summary(keys: TenantKeys, cost: Units, remaining: Units, resent?: Resent): Summary {
    if (this.#signed.size > 0) for (const list of [this.#found, resent?.values]) list?.remove(this.#signed, "hidden");
    const values: string[] = [];
    const groups = [...this.#found.write(keys, values), ...(resent?.values.write(keys, values, true) ?? [])];
    return {
      cost,
      remaining,
      degraded: this.#degraded,
      counts: Object.fromEntries(this.#counts),
      findings: this.#tally.rows(),
      values,
      groups,
      listedIn: resent?.listedIn.length ? resent.listedIn : undefined,
      isListing: resent?.isListing || undefined,
      choices: this.#choices && [...this.#choices.values()].map((each) => ({ ...each, cost: toPoints(each.cost) })),
    };
  }
}
