const PARENT = "parent:v1";
/** A row for each, since every conversation that uses a cache is a fork of the cache's session. */
const FORK = "fork:v1:";

/** Which session this one was copied from, and which were copied from it. A fork holds its parent's values, so erasure follows these. */
export class Lineage {
  readonly #store: SyncKvStorage;

  constructor(store: SyncKvStorage) {
    this.#store = store;
  }

  get parent(): string | undefined {
    return this.#store.get<string>(PARENT);
  }

  get forks(): string[] {
    return Array.from(this.#store.list({ prefix: FORK }), ([key]) => key.slice(FORK.length));
  }

  setParent(parent: string | undefined): void {
    if (parent === undefined) this.#store.delete(PARENT);
    else this.#store.put(PARENT, parent);
  }

  addFork(ref: string): void {
    this.#store.put(FORK + ref, true);
  }

  forget(forks: readonly string[]): void {
    for (const ref of forks) this.#store.delete(FORK + ref);
    if (this.forks.length === 0) this.setParent(undefined);
  }

  /** Outlasts work that empties the storage, since a fork may outlive its parent. */
  async keptThrough(work: () => Promise<void>): Promise<void> {
    const { parent, forks } = this;
    await work();
    for (const ref of forks) this.addFork(ref);
    if (forks.length > 0) this.setParent(parent);
  }
}
