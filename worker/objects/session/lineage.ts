const KEY = "lineage:v1";

interface Relatives {
  parent?: string;
  forks: string[];
}

/** Which session this one was copied from, and which were copied from it. A fork holds its parent's values, so erasure follows these. */
export class Lineage {
  readonly #store: SyncKvStorage;

  constructor(store: SyncKvStorage) {
    this.#store = store;
  }

  get #relatives(): Relatives {
    return this.#store.get<Relatives>(KEY) ?? { forks: [] };
  }

  get parent(): string | undefined {
    return this.#relatives.parent;
  }

  get forks(): string[] {
    return this.#relatives.forks;
  }

  setParent(parent: string | undefined): void {
    this.#save({ ...this.#relatives, parent });
  }

  addFork(ref: string): void {
    this.#save({ ...this.#relatives, forks: [...new Set([...this.forks, ref])] });
  }

  forget(forks: readonly string[]): void {
    const left = this.forks.filter((ref) => !forks.includes(ref));
    this.#save({ parent: left.length > 0 ? this.parent : undefined, forks: left });
  }

  /** Outlasts work that empties the storage, since a fork may outlive its parent. */
  async keptThrough(work: () => Promise<void>): Promise<void> {
    const relatives = this.#relatives;
    await work();
    if (relatives.forks.length > 0) this.#save(relatives);
  }

  #save(relatives: Relatives): void {
    if (relatives.parent === undefined && relatives.forks.length === 0) this.#store.delete(KEY);
    else this.#store.put(KEY, relatives);
  }
}
