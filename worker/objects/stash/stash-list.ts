import type { Env } from "../../platform/env.ts";
import { putInStash, type Stashed, stashObject } from "./client.ts";

const PREFIX = "stash:v1:";
const ERASED_AT_ONCE = 100;

/** The stashes that a session or subject has to erase with itself. Its owner lets one of these calls run at a time. */
export class StashList {
  readonly #kv: SyncKvStorage;
  readonly #env: Env;

  constructor({ kv }: DurableObjectStorage, env: Env) {
    this.#kv = kv;
    this.#env = env;
  }

  /** Lists it first, so that a crash leaves no stash that an erasure would miss. */
  add(stashed: Stashed): Promise<void> {
    this.#kv.put(PREFIX + stashed.stash, stashed.expiresAt);
    return putInStash(this.#env, stashed);
  }

  /** How many have not expired. */
  count(): number {
    let count = 0;
    for (const [, expiresAt] of this.#kv.list<number>({ prefix: PREFIX })) if (expiresAt > Date.now()) count++;
    return count;
  }

  async erase(): Promise<void> {
    for (;;) {
      const listed = [...this.#kv.list<number>({ prefix: PREFIX, limit: ERASED_AT_ONCE })];
      if (listed.length === 0) return;
      const kept = listed.filter(([, expiresAt]) => expiresAt > Date.now());
      await Promise.all(kept.map(([key]) => stashObject(this.#env, key.slice(PREFIX.length)).erase()));
      for (const [key] of listed) this.#kv.delete(key);
    }
  }
}
