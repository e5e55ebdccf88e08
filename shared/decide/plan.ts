import type { RefusalData } from "../base/refusal.ts";
import type { Action } from "../policy/common-schema.ts";
import { shareDisclosed, type Units } from "../policy/price.ts";
import type { Origin, Segment } from "../read/types.ts";
import type { Call } from "./call.ts";
import { chooseForms } from "./choose-forms.ts";
import { hasForm } from "./forms.ts";
import { isPlaced, type Occurrence, type Placed, segmentAt } from "./occurrences.ts";
import { ladderOf, priceOf } from "./options.ts";
import { blocked, erased, notCleared, notRestorable } from "./refusals.ts";
import { RowSet } from "./vault/row-set.ts";
import type { Kind, Row, Vault } from "./vault/vault.ts";

export interface Funds {
  left: Units;
  /** So little is left that new values take their cheapest form. */
  conservative: boolean;
  /** What the recipient has already paid for a value. */
  paid(account: Row): Units;
}

/** One passage, and what it is decided with. */
export interface Planning {
  segments: readonly Segment[];
  origin: Origin;
  call: Call;
  vault: Vault;
  funds: Funds;
  fieldOf(segment: number): string;
}

/** The form that one occurrence takes. */
export interface ChosenForm {
  occurrence: Placed;
  action: Action;
  /** The first spelling of the value that it is priced as. */
  account: Row;
  /** For a recipient that has not paid for the value yet. */
  price: Units;
  cost: Units;
  /** The budget made it take less than its best form. */
  degraded: boolean;
}

/** The values of one type that have the same ladder. They stand on one rung of it, so a column has one form. */
interface Group {
  ladder: Action[];
  occurrences: Placed[];
  rung: number;
  /** The accounts that have been charged in this passage. */
  charged: RowSet;
}

/** Chooses the form of every value in one passage. */
export class Plan {
  refusal: RefusalData | undefined;
  readonly #planning: Planning;
  readonly #groups = new Map<string, Group>();
  /** Most segments have no rules of their own, and there a kind is enough to say the group. */
  readonly #groupOfKind = new Map<Kind, Group>();

  constructor(occurrences: readonly Occurrence[], planning: Planning) {
    this.#planning = planning;
    const { call, vault, funds, fieldOf } = planning;
    const { policy } = call;
    for (const occurrence of occurrences) {
      const { marker, segment, row } = occurrence;
      if (row !== undefined && restores(call) && vault.isErased(row))
        this.refusal ??= erased(vault.kind(row), fieldOf(segment));
      if (this.#decides(occurrence)) this.#groupOf(occurrence).occurrences.push(occurrence);
      else if (marker && policy.kind === "tool") this.refusal ??= notRestorable(marker, fieldOf(segment));
    }

    const conservative = !restores(call) && funds.conservative;
    const mayDegrade = conservative || policy.onExceed === "degrade" || policy.kind === "tool";
    const groups = [...this.#groups.values()];
    const ladders = groups.map((group) => this.#rungsOf(group, mayDegrade));
    for (const [index, { rung }] of chooseForms(ladders, conservative ? 0 : funds.left).entries()) {
      groups[index].rung = rung;
    }
  }

  /** Nothing for what stays as it is. Each occurrence must be asked about once, in order. */
  disclose(occurrence: Occurrence): ChosenForm | undefined {
    if (!this.#decides(occurrence)) return undefined;
    const group = this.#groupOf(occurrence);
    const disclosure = this.#form(occurrence, group, group.rung, group.charged);
    // A ladder may end in `block`: better no call than a coarser one.
    if (disclosure.action === "block" && !this.refusal) {
      const { call, fieldOf } = this.#planning;
      const kind = this.#kindOf(occurrence);
      const field = fieldOf(occurrence.segment);
      this.refusal = group.ladder.includes("block") ? blocked(kind, field) : notCleared(kind, field, call.policy);
    }
    return disclosure;
  }

  /** Whether the budget, and not the policy's author, has left a model with a vaguer condition. A band or a decade shows what it is. */
  mayMislead({ action, degraded, occurrence }: ChosenForm): boolean {
    if (!degraded || action !== "generalize" || this.#planning.call.policy.kind !== "model") return false;
    // A remark would swamp the vector of a short text.
    return this.#planning.origin !== "document" && this.#kindOf(occurrence).type === "health";
  }

  #decides(occurrence: Occurrence): occurrence is Placed {
    const { call, vault } = this.#planning;
    return isPlaced(occurrence) && (!occurrence.marker || (restores(call) && !vault.isErased(occurrence.row)));
  }

  #kindOf({ row, account }: Placed): Kind {
    return this.#planning.vault.kind(account ?? row);
  }

  #groupOf(occurrence: Placed): Group {
    const { segments, origin, call } = this.#planning;
    const kind = this.#kindOf(occurrence);
    const segment = segmentAt(segments, occurrence);
    const isPlain = !segment.declared && !segment.clearances;
    let group = isPlain ? this.#groupOfKind.get(kind) : undefined;
    if (group) return group;
    const ladder = ladderOf(kind, segment, origin, call);
    const key = `${kind.type} ${ladder}`;
    group = this.#groups.get(key) ?? { ladder, occurrences: [], rung: 0, charged: new RowSet() };
    this.#groups.set(key, group);
    if (isPlain) this.#groupOfKind.set(kind, group);
    return group;
  }

  /** The rungs that a group can stand on. One that some value cannot reach is passed over, unless it is the last. */
  #rungsOf(group: Group, mayDegrade: boolean): { rung: number; cost: Units }[] {
    const { ladder, occurrences } = group;
    const rungs: { rung: number; cost: Units }[] = [];
    for (const [rung, action] of ladder.entries()) {
      const isBetween = rung > 0 && rung < ladder.length - 1;
      if (isBetween && !occurrences.every(({ row }) => hasForm(action, this.#planning.vault, row))) continue;
      const charged = new RowSet();
      const add = (total: Units, each: Placed): Units => total + this.#form(each, group, rung, charged).cost;
      const cost = shareDisclosed(action) === 0 ? 0 : occurrences.reduce(add, 0);
      rungs.push({ rung, cost });
      if (cost === 0 || !mayDegrade) break;
    }
    return rungs.length > 0 ? rungs : [{ rung: 0, cost: 0 }];
  }

  #actionAt(ladder: readonly Action[], rung: number, row: Row): Action {
    const { vault, call } = this.#planning;
    if (rung < ladder.length && hasForm(ladder[rung], vault, row)) return ladder[rung];
    const fits = (action: Action): boolean => hasForm(action, vault, row);
    const nearest = ladder.slice(rung + 1).find(fits) ?? ladder.slice(0, rung).findLast(fits);
    if (nearest || call.policy.kind === "tool") return nearest ?? "block";
    return call.policy.kind === "agent" && !call.inSession ? "mask" : "pseudonymize";
  }

  #form(occurrence: Placed, { ladder }: Group, rung: number, charged: RowSet): ChosenForm {
    const { vault, call, funds } = this.#planning;
    const { row, continues } = occurrence;
    const action = this.#actionAt(ladder, rung, row);
    const account = vault.firstSpelling(occurrence.account ?? row);
    const price = priceOf(action, this.#kindOf(occurrence), call.policy);
    let cost = 0;
    if (call.policy.chargeOccurrences) cost = continues && charged.has(account) ? 0 : price;
    if (price > 0 && charged.add(account) && !call.policy.chargeOccurrences) {
      cost = Math.max(0, price - funds.paid(account));
    }
    const degraded = rung > 0 && action !== this.#actionAt(ladder, 0, row);
    return { occurrence, action, account, price, cost, degraded };
  }
}

/** Whether the placeholders in a call become values. */
export const restores = ({ policy }: Call): boolean => policy.kind === "tool" || policy.kind === "display";
