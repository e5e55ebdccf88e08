import { refOf } from "../../shared/base/crypto.ts";
import { fnv } from "../../shared/base/fnv.ts";
import { sharedCache } from "../../shared/base/memory.ts";
import { DAY_SECONDS } from "../../shared/policy/common-schema.ts";
import { stashNamed } from "../objects/stash/client.ts";
import type { StoredLine } from "../objects/stash/line-table.ts";
import { addLines, findLines, hasNoLines } from "../objects/stash/lines-client.ts";
import type { CallContext } from "./context.ts";

/** A line outlasts the session that its reply was made in by this long. */
const KEPT_SECONDS = 60 * DAY_SECONDS;
const BUCKET_BITS = 30;
const BYTES_PER_STASH = 250;

const stashes = sharedCache<string, string>("lookups", (_, name) => BYTES_PER_STASH + 2 * name.length);

/** By the subject that the request names, which is the same before and after a session has expired. */
function stashOf({ tenant, key, request }: CallContext, index: string): string {
  const name = `${index} ${key.id} ${request.headers.get("x-weir-subject") ?? ""}`;
  const own = `${tenant.keys.hashing} ${name}`;
  const stash = stashes.get(own) ?? stashNamed(tenant, name);
  stashes.set(own, stash);
  return stash;
}

/** Keeps a payload under the keyed hash of a line, for a later call by the same key and subject that holds the line. */
export class LineIndex {
  readonly #call: CallContext;
  readonly #stash: string;
  /** A start that only the tenant's key gives. */
  #seed: number | undefined;

  constructor(call: CallContext, name: "restored" | "forks") {
    this.#call = call;
    this.#stash = stashOf(call, name);
  }

  /** As far as this isolate knows without asking. */
  get isEmpty(): boolean {
    return hasNoLines(this.#stash);
  }

  add(entries: readonly { text: string; payload: string }[]): Promise<void> {
    const { env, tenant } = this.#call;
    const stored = entries.map(({ text, payload }) => ({ bucket: this.#bucket(text), ref: this.#ref(text), payload }));
    const expiresAt = Date.now() + (tenant.policy.settings.sessions.idleSeconds + KEPT_SECONDS) * 1000;
    return addLines(env, this.#stash, stored, expiresAt);
  }

  /** What may be stored for these lines. `reader` tells for certain. */
  find(lines: Iterable<string>): Promise<StoredLine[]> {
    const buckets = new Set<number>();
    for (const line of lines) buckets.add(this.#bucket(line));
    return findLines(this.#call.env, this.#stash, [...buckets]);
  }

  reader(stored: readonly StoredLine[]): (line: string) => string | undefined {
    const buckets = new Set(stored.map(({ bucket }) => bucket));
    const payloads = new Map(stored.map(({ ref, payload }) => [ref, payload]));
    return (line) => (buckets.has(this.#bucket(line)) ? payloads.get(this.#ref(line)) : undefined);
  }

  #bucket(line: string): number {
    this.#seed ??= fnv(refOf(this.#call.tenant.keys, "buckets", ""), 0);
    return fnv(line, this.#seed) >>> (32 - BUCKET_BITS);
  }

  #ref(line: string): string {
    return refOf(this.#call.tenant.keys, "line", line);
  }
}
