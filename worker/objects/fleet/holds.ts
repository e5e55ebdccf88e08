import { Refusal } from "../../../shared/base/refusal.ts";

/** A rollout that has died stops holding its base after this long. */
const HOLD_MS = 60_000;

export const baseIsChanging = (): Refusal =>
  new Refusal("conflict", "The base policy is being changed. Try again in a moment.", { "retry-after": "5" });

/** Which bases a rollout is checking. They are lost with a restart, which then fails the rollout. */
export class Holds {
  readonly #byBase = new Map<string, { id: string; until: number }>();

  /** A hold that has lapsed ends here, so its rollout learns that someone else has been let in. */
  requireFree(base: string): void {
    if (Date.now() < (this.#byBase.get(base)?.until ?? 0)) throw baseIsChanging();
    this.#byBase.delete(base);
  }

  take(base: string, id: string): void {
    this.#byBase.set(base, { id, until: Date.now() + HOLD_MS });
  }

  renew(base: string, id: string): void {
    if (this.#byBase.get(base)?.id !== id) {
      throw new Refusal("conflict", "The check of the tenants was interrupted, and nothing was changed. Try again.");
    }
    this.take(base, id);
  }

  drop(base: string, id: string): void {
    if (this.#byBase.get(base)?.id === id) this.#byBase.delete(base);
  }
}
