import type { TenantKeys } from "../../../shared/base/crypto.ts";
import { refOf } from "../../../shared/base/crypto.ts";
import { MAX_NAME_LENGTH } from "../../../shared/base/limits.ts";
import { sharedCache } from "../../../shared/base/memory.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import type { CompiledPolicy } from "../../../shared/policy/compile.ts";

export interface Tenant {
  id: string;
  /** Tells it from an earlier tenant with the same id. */
  generation: number;
  keys: TenantKeys;
  policy: CompiledPolicy;
  policyVersion: number;
  /** The base policy under it, with its version, like `standard@3`. */
  base?: string;
  /** Decrypted, by name. */
  credentials: ReadonlyMap<string, string>;
}

interface AgentKey {
  /** Stays the same when the key's secret is rotated, so its sessions go on. */
  id: string;
  /** The upstreams that it may call; all if left out. */
  upstreams?: string[];
  /** The purposes that it may claim; all if left out. */
  purposes?: string[];
  profile?: string;
  /** It may turn placeholders into values for display. */
  reveal?: boolean;
  callsPerMinute?: number;
}

export interface Caller {
  tenant: Tenant;
  key: AgentKey;
}

const BYTES_PER_REF = 150;
const refs = sharedCache<string, string>("lookups", (_, key) => BYTES_PER_REF + key.length);

/** A session's or subject's ref. A conversation asks for the same one with every turn. */
export function refFor({ keys }: Tenant, kind: "session" | "subject", id: string): string {
  if (id.length > MAX_NAME_LENGTH) {
    throw new Refusal("invalid_request", `A ${kind}'s id may have at most ${MAX_NAME_LENGTH} characters.`);
  }
  // The runtime reads a header as UTF-8, so `müller` and `möller` in Latin-1 would be one id.
  if (id.includes("\ufffd")) {
    throw new Refusal("invalid_request", `A ${kind}'s id is not UTF-8. Send it in UTF-8, or use an id in ASCII.`);
  }
  const key = `${keys.hashing}${kind}${id}`;
  const known = refs.get(key);
  if (known) return known;
  const ref = refOf(keys, kind, id);
  refs.set(key, ref);
  return ref;
}
