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
  /** Sign-in, as docs/sign-in.md describes it. wrangler gives a variable that is written as JSON already parsed. */
  WEIR_ROLES?: unknown;
  WEIR_OIDC_ISSUER?: string;
  WEIR_OIDC_CLIENT_ID?: string;
  WEIR_OIDC_CLIENT_SECRET?: string;
  WEIR_OIDC_SCOPES?: string;
  WEIR_PUBLIC_URL?: string;
  WEIR_ACCESS_TEAM?: string;
  WEIR_ACCESS_AUDIENCE?: string;
  /** Metrics and traces, as docs/telemetry.md describes them. */
  WEIR_OTLP_ENDPOINT?: string;
  WEIR_OTLP_HEADERS?: string;
  WEIR_TRACE_SHARE?: string;
  /** Set by the `weir` command when it runs the Worker on this machine. */
  WEIR_LOCAL?: string;
}

export type Background = Pick<ExecutionContext, "waitUntil">;
