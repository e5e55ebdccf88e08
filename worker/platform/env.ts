/** Each namespace gets its type from the client that stands beside its object. */
export interface Env {
  POLICIES: KVNamespace;
  FLEET: DurableObjectNamespace;
  INVENTORIES: DurableObjectNamespace;
  TENANTS: DurableObjectNamespace;
  AUDIT: DurableObjectNamespace;
  SESSIONS: DurableObjectNamespace;
  SUBJECTS: DurableObjectNamespace;
  LOCKERS: DurableObjectNamespace;
  REVIEWS: DurableObjectNamespace;
  WEIR_MASTER_SECRET: string;
  /** Set only while the master secret is being rotated. */
  WEIR_PREVIOUS_MASTER_SECRET?: string;
  WEIR_ADMIN_TOKEN: string;
  /** Set by the `weir` command when it runs the Worker on this machine. */
  WEIR_LOCAL?: string;
}

export type Background = Pick<ExecutionContext, "waitUntil">;
