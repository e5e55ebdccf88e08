import type { TenantKeys } from "../../shared/base/crypto.ts";
import type { CompiledPolicy } from "../../shared/policy/compile.ts";

export interface Tenant {
  id: string;
  keys: TenantKeys;
  policy: CompiledPolicy;
  policyVersion: number;
  /** Decrypted, by name. */
  credentials: ReadonlyMap<string, string>;
}

export interface AgentKey {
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
