import { refOf, seal, unseal } from "../../../shared/base/crypto.ts";
import type { Env } from "../../platform/env.ts";
import type { Tenant } from "../tenant/caller.ts";
import { stashNamed, stashObject } from "./client.ts";

/** The rows of one stash. They are kept and erased with its text, which has to be put there first. */
export class Rows {
  readonly #env: Env;
  readonly #tenant: Tenant;
  readonly #stash: string;

  constructor(env: Env, tenant: Tenant, name: string) {
    this.#env = env;
    this.#tenant = tenant;
    this.#stash = stashNamed(tenant, name);
  }

  /** Returns how many of them took the place of an earlier row. */
  put(rows: readonly [name: string, text: string][]): Promise<number> {
    const { keys } = this.#tenant;
    return stashObject(this.#env, this.#stash).putRows(
      rows.map(([name, text]) => {
        const ref = refOf(keys, "row", name);
        return [ref, new Uint8Array(seal(keys.sealing, `${this.#stash} ${ref}`, text))];
      }),
    );
  }

  /** Gives the text of each, in order, and holds only a few at a time. */
  read(names: readonly string[]): AsyncGenerator<string | undefined, undefined> {
    return this.#read(names.map((name) => refOf(this.#tenant.keys, "row", name)));
  }

  async *#read(refs: string[]): AsyncGenerator<string | undefined, undefined> {
    const { keys } = this.#tenant;
    while (refs.length > 0) {
      for (const sealed of await stashObject(this.#env, this.#stash).readRows(refs)) {
        const ref = refs.shift();
        yield sealed && unseal(keys.sealing, `${this.#stash} ${ref}`, sealed);
      }
    }
  }

  async get(name: string): Promise<string | undefined> {
    return (await this.read([name]).next()).value;
  }

  async all(): Promise<string[]> {
    const texts: string[] = [];
    for await (const text of this.#read(await stashObject(this.#env, this.#stash).listRows()))
      if (text !== undefined) texts.push(text);
    return texts;
  }

  remove(name: string): Promise<void> {
    return stashObject(this.#env, this.#stash).removeRow(refOf(this.#tenant.keys, "row", name));
  }

  erase(): Promise<void> {
    return stashObject(this.#env, this.#stash).erase();
  }
}
