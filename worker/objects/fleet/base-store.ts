import type { BaseList, StoredBase } from "../../../shared/api/bases.ts";
import type { VersionView } from "../../../shared/api/policies.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import type { Env } from "../../platform/env.ts";
import { rowKey } from "../../platform/sealed-rows.ts";
import { openWithMaster, sealWithMaster } from "../../platform/secrets.ts";

/** A base's live version, as KV and the isolates have it. */
export interface PublishedBase {
  name: string;
  version: number;
  /** Goes up with every change of any base, also with a rollback, so a lagging copy never replaces a newer one. */
  revision: number;
  text: string;
}

/** The base that a tenant's policy was last checked against. */
export type BaseRef = Pick<PublishedBase, "name" | "revision">;

type Live = Omit<PublishedBase, "text"> & { updatedAt: number };
type Version = VersionView & { sealed: Uint8Array };

const LIVE = "base:v1:";
const VERSION = "base-version:v1:";

export const baseKey = (name: string): string => LIVE + name;
const versionsOf = (name: string): string => `${VERSION}${name}:`;
const membersOf = (name: string): string => `member:v1:${name}:`;

/** Every version of each base policy, sealed, and which tenants use it. A version never changes. */
export class BaseStore {
  readonly #store: SyncKvStorage;
  readonly #env: Env;

  constructor({ kv }: DurableObjectStorage, env: Env) {
    this.#store = kv;
    this.#env = env;
  }

  names(): string[] {
    return Array.from(this.#store.list<Live>({ prefix: LIVE }), ([, { name }]) => name);
  }

  list(): BaseList["bases"] {
    return this.names().map((name) => {
      const { version, updatedAt } = this.require(name);
      return { name, version, updatedAt, tenants: this.members(name).length };
    });
  }

  find(name: string): Live | undefined {
    return this.#store.get(baseKey(name));
  }

  require(name: string): Live {
    const live = this.find(name);
    if (!live) throw new Refusal("not_found", "There is no base policy of that name.");
    return live;
  }

  published(name: string): PublishedBase {
    const { version, revision } = this.require(name);
    return { name, version, revision, text: this.#open(name, version).text };
  }

  read(name: string, version = this.require(name).version): StoredBase {
    const { text, ...view } = this.#open(name, version);
    return { name, ...view, policy: JSON.parse(text) };
  }

  versions(name: string, limit?: number, before?: number): VersionView[] {
    const prefix = versionsOf(name);
    const end = before === undefined ? undefined : rowKey(prefix, before);
    const rows = this.#store.list<Version>({ prefix, end, limit, reverse: true });
    return Array.from(rows, ([, { sealed: _, ...view }]) => view);
  }

  /** Makes a policy live: a new one given as text, or a stored one given by version. */
  release(name: string, policy: string | number, author: string): void {
    const version = typeof policy === "number" ? policy : this.#versionFor(name, policy, author);
    if (version === this.find(name)?.version) return;
    const revision = (this.#store.get<number>("revision:v1") ?? 0) + 1;
    this.#store.put("revision:v1", revision);
    this.#store.put<Live>(baseKey(name), { name, version, revision, updatedAt: Date.now() });
  }

  delete(name: string): void {
    for (const { version } of this.versions(name)) {
      this.#store.delete(rowKey(versionsOf(name), version));
    }
    this.#store.delete(baseKey(name));
  }

  /** Seals every version under the current master secret. */
  reseal(name: string): void {
    for (const { version } of this.versions(name)) {
      const { text, ...view } = this.#open(name, version);
      this.#save(name, view, text);
    }
  }

  members(name: string): string[] {
    const prefix = membersOf(name);
    return Array.from(this.#store.list({ prefix }), ([key]) => key.slice(prefix.length));
  }

  isMember(name: string, tenant: string): boolean {
    return this.#store.get(membersOf(name) + tenant) !== undefined;
  }

  join(name: string, tenant: string): void {
    this.#store.put(membersOf(name) + tenant, true);
  }

  /** Takes a tenant off the list of every base but the one that it has. */
  leave(tenant: string, except?: string): void {
    for (const name of this.names()) if (name !== except) this.#store.delete(membersOf(name) + tenant);
  }

  #versionFor(name: string, text: string, author: string): number {
    const parent = this.find(name)?.version ?? 0;
    if (parent > 0 && this.#open(name, parent).text === text) return parent;
    const version = (this.versions(name, 1)[0]?.version ?? 0) + 1;
    this.#save(name, { version, parent, createdAt: Date.now(), author }, text);
    return version;
  }

  #save(name: string, view: VersionView, text: string): void {
    const key = rowKey(versionsOf(name), view.version);
    this.#store.put<Version>(key, { ...view, sealed: new Uint8Array(sealWithMaster(this.#env, "bases", key, text)) });
  }

  #open(name: string, version: number): VersionView & { text: string } {
    const key = rowKey(versionsOf(name), version);
    const stored = this.#store.get<Version>(key);
    if (!stored) throw new Refusal("not_found", `The base policy has no version ${version}.`);
    const { sealed, ...view } = stored;
    return { ...view, text: openWithMaster(this.#env, "bases", key, sealed) };
  }
}
